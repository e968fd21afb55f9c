package sqlalchemy

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/lang/python"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// relationship returns what one holds.
func relationship(c link.Call) *link.Value {
	return related(c, c.AsType(targetOf(c)), c.Arg(1, "secondary") != 0)
}

// related returns one row or many, by the options of a call. Which it is
// depends on the foreign keys, so it may be either unless they say.
func related(options link.Call, one *link.Value, many bool) *link.Value {
	switch {
	case one == nil:
		return nil
	case options.Literal(-1, "lazy") == "dynamic":
		return rows(query, one)
	case options.Literal(-1, "uselist") == "False":
		return one
	case options.Literal(-1, "uselist") == "True", many:
		return link.Wrap(link.Collection, one)
	}
	return link.UnionOf(one, link.Wrap(link.Collection, one))
}

// targetOf returns the class that a relationship names, or nil.
func targetOf(c link.Call) *link.Value {
	f, id := c.Source.Facts, c.Arg(0, "argument")
	if f.Exprs[id].Kind == facts.Lambda {
		id = f.Exprs[id].Operand()
	}
	// A member is not evaluated, as it could be the back reference that is being looked for.
	if f.Exprs[id].Kind == facts.Name {
		if target := c.Eval(c.Source, id); target.Is(link.Class) {
			return target
		}
		return nil
	}
	name := f.Name(f.NameOf(id))
	return registered(c, name[strings.LastIndexByte(name, '.')+1:])
}

// registered returns the model of a name, as SQLAlchemy's registry would: the
// only one, or else the one in the same file. Migrations and tests have registries of their own.
func registered(c link.Call, name string) (model *link.Value) {
	count := 0
	for _, class := range c.Tagged(name) {
		switch source := class.Symbol.Source; {
		case !canHaveTable(c.Evaluator, class):
		case source == c.Source:
			return class
		case !isMigration(c.Evaluator, source) && (source.Kind == graph.Code || c.Source.Kind != graph.Code):
			model = class
			count++
		}
	}
	if count != 1 {
		return nil
	}
	return model
}

// isMigration asks for Alembic's mark by name, so that the answer is kept up to date.
func isMigration(e *link.Evaluator, source *graph.Source) bool {
	return e.Member(&link.Value{Kind: link.Module, Symbol: source.Symbol(facts.Module)}, "down_revision").Decl.Exists() || link.IsMigration(source)
}

// backReference finds the attribute that another model's relationship gives v.
func backReference(e *link.Evaluator, v *link.Value, name string) (link.Meaning, bool) {
	if !isMapped(e, v) {
		return link.Meaning{}, false
	}
	for _, class := range e.Tagged(python.BackReferenceTag(name)) {
		f, source := e.Read(class.Symbol), class.Symbol.Source
		for _, b := range f.BindingsOf(class.Symbol.Index) {
			made := declaration(e, source.Symbol(b.Decl))
			if f.Exprs[made].Kind != facts.Call {
				continue
			}
			c := link.Call{Evaluator: e, Source: source, Site: made}
			if given, options := backReferenceOf(c); given == name && extends(e, v, targetOf(c)) {
				value := related(options, e.AsType(class), c.Arg(1, "secondary") != 0)
				return link.Meaning{Value: value, Decl: source.Symbol(b.Decl)}, true
			}
		}
	}
	return link.Meaning{}, false
}

// backReferenceOf returns the name that a relationship gives its other end, and the call that has its options.
func backReferenceOf(c link.Call) (name string, options link.Call) {
	given := c.Arg(-1, "backref")
	if options = c; c.Source.Facts.Exprs[given].Kind == facts.Call {
		options.Site = given
		return options.Literal(0, "name"), options
	}
	options.Site = 0 // it has none
	return c.Source.Facts.Literal(given), options
}

func extends(e *link.Evaluator, v, class *link.Value) bool {
	return class != nil && slices.ContainsFunc(e.Lineage(v), func(base *link.Value) bool { return base.Is(link.Class) && base.Symbol == class.Symbol })
}

// linkRelationship links the names in its strings.
func linkRelationship(l *link.FileLinker, c link.Call) {
	f := l.Source.Facts
	target := cmp.Or(targetOf(c), annotatedTarget(l, c.Site))
	if name, _ := backReferenceOf(c); name != "" && targetOf(c) == nil {
		l.Role(l.Source.Symbol(f.Owner(c.Site)), graph.Supplier, name)
	}
	if other := c.Arg(-1, "back_populates"); target != nil && f.Exprs[other].Kind == facts.String {
		l.UseMember(target, other, graph.References, true)
	}
	if secondary := c.Arg(1, "secondary"); f.Exprs[secondary].Kind == facts.String {
		nameTable(l, l.WordAt(secondary))
	}
	for _, option := range [...]string{"order_by", "primaryjoin", "secondaryjoin", "foreign_keys", "remote_side"} {
		for _, given := range items(f, cmp.Or(c.Arg(-1, option), f.Entry(c.Arg(-1, "sa_relationship_kwargs"), option))) {
			linkPaths(l, c, given)
		}
	}
}

// annotatedTarget returns the model in the annotation of the field that a call is given to, or nil.
func annotatedTarget(l *link.FileLinker, site facts.ExprID) *link.Value {
	f := l.Source.Facts
	held := l.Annotation(l.Source, f.Decls[f.Owner(site)].Type)
	for model := range link.UnionOf(held, l.Element(held), held.Arg(1)).Alternatives {
		if isMapped(l.Evaluator, model) {
			return model
		}
	}
	return nil
}

// path matches Model.attribute or table.c.column, and also quoted text so as to pass over it.
var path = regexp.MustCompile(`'[^']*'|"[^"]*"|(\w+)(\.c)?\.(\w+)`)

// linkPaths links a string of Python, which SQLAlchemy evaluates among its models and tables.
func linkPaths(l *link.FileLinker, c link.Call, site facts.ExprID) {
	f := l.Source.Facts
	if x := &f.Exprs[site]; x.Kind == facts.Template {
		for _, part := range f.Parts(x) {
			linkPaths(l, c, facts.ExprID(part))
		}
	}
	text := f.Literal(site)
	for _, at := range path.FindAllStringSubmatchIndex(text, -1) {
		if at[2] < 0 {
			continue
		}
		owner, word := text[at[2]:at[3]], link.WordIn(site, at[6], text[at[6]:at[7]])
		if at[4] >= 0 {
			l.UseColumn(owner, word, graph.References)
		} else if model := registered(c, owner); model != nil {
			l.UseQueried(model, word, graph.References, true)
		}
	}
}
