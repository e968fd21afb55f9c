package typeorm

import (
	"cmp"
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/lang"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

var (
	joins   = lang.Words("leftJoin innerJoin leftJoinAndSelect innerJoinAndSelect")
	mapping = lang.Words("leftJoinAndMapOne leftJoinAndMapMany innerJoinAndMapOne innerJoinAndMapMany loadRelationCountAndMap loadRelationIdAndMap")
	// These name the entity that a builder is about.
	targets = lang.Words("from addFrom update into")
	filters = lang.Words("where andWhere orWhere")
	clauses = lang.Words("select addSelect having andHaving orHaving orderBy addOrderBy groupBy addGroupBy distinctOn")
	writes  = lang.Words("update delete softDelete restore insert set values")
)

// aliases has the entity of each name in a query, which is nil if it is not known.
type aliases map[string]*link.Value

// add leaves unknown a name that is given to two entities, as by subqueries.
func (a aliases) add(name string, entity *link.Value) {
	if old, taken := a[name]; !entity.Is(link.Instance) || taken && (old == nil || old.Symbol != entity.Symbol) {
		entity = nil
	}
	if name != "" {
		a[name] = entity
	}
}

func (a aliases) addThoseOf(b *link.Value) {
	for i := 1; b.Arg(i) != nil; i++ {
		a.add(b.Args[i].Text, b.Args[i].Of)
	}
}

func withAlias(b *link.Value, name string, entity *link.Value) *link.Value {
	if name == "" || entity == nil {
		return b
	}
	return link.ForeignOf(builder, append(slices.Clip(b.Args), link.New(link.Value{Kind: link.Foreign, Text: name, Of: entity}))...)
}

// step is a call of a builder's method.
type step struct {
	link.Call
	method string
}

// joined returns the position of what a step joins or selects from, which its alias follows.
func (s step) joined() (position int, ok bool) {
	if mapping[s.method] {
		return 1, true
	}
	return 0, joins[s.method] || targets[s.method]
}

// introduces returns the alias that a step declares, if any, and its entity.
func (s step) introduces(known aliases) (name string, entity *link.Value) {
	position, ok := s.joined()
	if !ok {
		return "", nil
	}
	name = textOf(s.Evaluator, s.Source, s.Arg(position+1, ""))
	if class := s.Value(position, ""); class.Is(link.Class) {
		return name, s.AsType(class)
	}
	parent, path, _ := strings.Cut(textOf(s.Evaluator, s.Source, s.Arg(position, "")), ".")
	entity = known[parent]
	for attribute := range strings.SplitSeq(path, ".") {
		entity = inner(s.Evaluator, s.Member(entity, attribute).Decl)
	}
	return name, entity
}

// built returns the builder after one of its methods. It carries its aliases, for the functions that it is returned to.
func (q query) built() *link.Value {
	s := step{q.Call, q.method}
	if finishes[q.method] {
		return nil
	} else if _, ok := s.joined(); !ok {
		return q.from
	}
	known := aliases{}
	known.addThoseOf(q.from)
	name, entity := s.introduces(known)
	if q.entity == nil && targets[q.method] {
		return withAlias(link.ForeignOf(builder, entity), name, entity)
	}
	return withAlias(q.from, name, entity)
}

// statement is all the steps of one builder in a file. A step may use an alias
// that a later one declares, and one in a callback sees those around it.
type statement struct {
	l       *link.FileLinker
	steps   []step
	aliases aliases
	entity  *link.Value
	writes  bool
}

func linkFile(l *link.FileLinker) {
	f := l.Source.Facts
	if slices.ContainsFunc(f.Imports, func(i facts.Import) bool { return optionTypes[f.Name(i.Member)] }) {
		linkDeclaredOptions(l)
	}
	var all []*statement
	byOrigin := map[origin]*statement{}
	for id := range facts.ExprID(len(f.Exprs)) {
		if x := &f.Exprs[id]; x.Kind != facts.Call || f.Exprs[x.B].Kind != facts.Member {
			if x.Kind == facts.Index && f.Exprs[x.A].Kind == facts.Either {
				linkChoice(l, x)
			}
			continue
		}
		s := step{link.Call{Evaluator: l.Evaluator, Source: l.Source, Site: id}, f.Name(f.NameOf(id))}
		if _, joins := s.joined(); !joins && !filters[s.method] && !clauses[s.method] && !writes[s.method] && s.method != "createQueryBuilder" && s.method != "setFindOptions" {
			continue
		}
		from, made := originOf(l, id, 0)
		if made == nil {
			continue
		}
		if byOrigin[from] == nil {
			byOrigin[from] = &statement{l: l, aliases: aliases{}, entity: made.Arg(0)}
			byOrigin[from].aliases.addThoseOf(made)
			all = append(all, byOrigin[from])
		}
		byOrigin[from].add(s)
	}
	for _, s := range all {
		s.link()
	}
}

// origin is the expression that makes a builder, or the parameter that holds one.
type origin struct {
	made facts.ExprID
	held facts.DefID
}

// longestChain bounds the steps and names on the way to an origin.
const longestChain = 200

// originOf also returns the builder as it is there, or nil if the expression is none.
func originOf(l *link.FileLinker, id facts.ExprID, depth int) (origin, *link.Value) {
	f := l.Source.Facts
	here, earlier := origin{made: id}, facts.ExprID(0)
	switch x := &f.Exprs[id]; {
	case x.Kind == facts.Await:
		earlier = x.Operand()
	case x.Kind == facts.Call && f.Exprs[x.B].Kind == facts.Member:
		if name := f.Name(f.NameOf(id)); finishes[name] || findsOne[name] || findsMany[name] || counts[name] {
			return origin{}, nil
		}
		earlier = f.Exprs[x.B].Operand()
	case x.Kind == facts.Name && x.Def() != 0:
		here = origin{held: firstDef(f, x.Def())}
		earlier = f.Defs[here.held].Value
	case x.Kind == facts.Given && x.B != 0:
		earlier = stepAround(l, x.Operand())
	}
	if earlier != 0 && depth < longestChain {
		if from, made := originOf(l, earlier, depth+1); made != nil {
			return from, made
		}
	}
	if v := l.Eval(l.Source, id).Map(func(v *link.Value) *link.Value { return v }); v.Is(link.Foreign) && v.Text == builder {
		return here, v
	}
	return origin{}, nil
}

func firstDef(f *facts.File, id facts.DefID) facts.DefID {
	for {
		earlier := id
		if d := &f.Defs[id]; d.Kind == facts.Narrowed {
			earlier = facts.DefID(d.Of)
		} else if d.Kind == facts.Merged {
			earlier = facts.DefID(slices.Min(f.List(facts.ListID(d.Of))))
		}
		if earlier >= id {
			return id
		}
		id = earlier
	}
}

// stepAround returns the call that is given a callback, by itself or in brackets.
func stepAround(l *link.FileLinker, call facts.ExprID) facts.ExprID {
	f := l.Source.Facts
	if f.Exprs[call].Kind != facts.Call {
		return 0
	}
	if !strings.HasSuffix(nameOf(l.Eval(l.Source, f.Exprs[call].Operand())), "Brackets") {
		return call
	}
	for id := call + 1; int(id) < len(f.Exprs); id++ {
		if f.Exprs[id].Kind == facts.Call && f.Argument(id, 0, "") == call {
			return id
		}
	}
	return 0
}

func (s *statement) add(next step) {
	s.steps, s.writes = append(s.steps, next), s.writes || writes[next.method]
	name, entity := next.introduces(s.aliases)
	if s.aliases.add(name, entity); targets[next.method] && (s.entity == nil || s.writes) {
		s.entity = cmp.Or(entity, s.entity)
	}
}

func (s *statement) link() {
	for _, step := range s.steps {
		first := step.Arg(0, "")
		if position, ok := step.joined(); ok {
			s.join(step, position)
		}
		switch {
		case filters[step.method], clauses[step.method]:
			s.clause(first, filters[step.method])
		case !s.entity.Is(link.Instance):
		case step.method == "setFindOptions":
			reader(s.l).options(s.entity, first)
		case step.method == "createQueryBuilder" && !s.writes:
			s.l.UseModel(s.entity.Symbol, step.Site, graph.Reads, 0)
		case step.method == "insert":
			s.l.UseModel(s.entity.Symbol, step.Site, graph.Writes, graph.Creates)
		case writes[step.method]:
			s.l.UseModel(s.entity.Symbol, step.Site, graph.Writes, 0)
			walker{l: s.l, access: graph.Writes, fails: true, strict: step.method == "values", plain: step.method == "values"}.keys(s.entity, first)
		}
	}
}

func (s *statement) join(step step, position int) {
	f, what := s.l.Source.Facts, step.Arg(position, "")
	if alias, path, _ := strings.Cut(f.Literal(what), "."); s.aliases[alias] != nil && path != "" {
		reader(s.l).path(s.aliases[alias], link.WordIn(what, len(alias)+1, path))
	}
	if _, entity := step.introduces(s.aliases); entity.Is(link.Instance) && !s.writes {
		s.l.UseModel(entity.Symbol, step.Site, graph.Reads, 0)
	}
	s.clause(step.Arg(position+2, ""), false)
}
