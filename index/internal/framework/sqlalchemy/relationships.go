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
	if f.Exprs[id].Kind != facts.String {
		if target := c.Eval(c.Source, id); target.Is(link.Class) {
			return target
		}
		return nil
	}
	name := f.Name(f.NameOf(id))
	return registered(c, name[strings.LastIndexByte(name, '.')+1:])
}

// registered returns the model of a name, as SQLAlchemy's registry would: the one in the same
// file, or else the only one. Migrations, tests and other projects have registries of their own.
func registered(c link.Call, name string) *link.Value {
	var models []*link.Value
	for _, class := range c.Tagged(name) {
		switch source := class.Symbol.Source; {
		case !isMapped(c.Evaluator, class):
		case source == c.Source:
			return class
		case !isMigration(c.Evaluator, source) && (source.Kind == graph.Code || c.Source.Kind != graph.Code):
			models = append(models, class)
		}
	}
	if models = python.InProjectOf(c.Layout(), c.Source.Path, models); len(models) != 1 {
		return nil
	}
	return models[0]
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
	for _, hasOptions := range [...]bool{false, true} {
		for _, tagged := range e.Tagged(python.BackReferenceTag(name, hasOptions)) {
			forward, class := tagged.Symbol, e.Declared(tagged.Symbol.Parent())
			if !extends(e, v, modelIn(e, e.Member(class, forward.Name()).Value)) {
				continue
			}
			// The class is read only for options, or each edit of it would link all users again.
			options := link.Call{Evaluator: e, Source: forward.Source}
			if hasOptions {
				options = optionsOf(e, forward)
			}
			return link.Meaning{Value: related(options, e.AsType(class), false), Decl: forward}, true
		}
	}
	return link.Meaning{}, false
}

// optionsOf returns the call of backref in a relationship, or a call without arguments.
func optionsOf(e *link.Evaluator, forward graph.Symbol) link.Call {
	if made, maker := callAt(e, forward.Source, declaration(e, forward)); maker != "" {
		if options, maker := callAt(e, made.Source, made.Arg(-1, "backref")); maker != "" {
			return options
		}
	}
	return link.Call{Evaluator: e, Source: forward.Source}
}

func extends(e *link.Evaluator, v, class *link.Value) bool {
	return class != nil && slices.ContainsFunc(e.Lineage(v), func(base *link.Value) bool { return base.Is(link.Class) && base.Symbol == class.Symbol })
}

// linkRelationship links the names in its strings.
func linkRelationship(l *link.FileLinker, c link.Call) {
	f := l.Source.Facts
	holder := l.Source.Symbol(f.Owner(c.Site))
	target := cmp.Or(targetOf(c), modelIn(l.Evaluator, l.Annotation(l.Source, holder.Decl().Type)))
	if given := c.Arg(-1, "backref"); given != 0 && target == nil {
		if f.Exprs[given].Kind == facts.Call {
			given = f.Argument(given, 0, "name")
		}
		l.Role(holder, graph.Supplier, f.Literal(given))
	}
	if other := c.Arg(-1, "back_populates"); target != nil && f.Exprs[other].Kind == facts.String {
		l.UseMember(target, other, graph.References, true)
	}
	if secondary := c.Arg(1, "secondary"); f.Exprs[secondary].Kind == facts.String {
		nameTable(l, l.WordAt(secondary))
	}
	for _, option := range [...]string{"order_by", "primaryjoin", "secondaryjoin", "foreign_keys", "remote_side"} {
		for _, given := range f.Items(cmp.Or(c.Arg(-1, option), f.Entry(c.Arg(-1, "sa_relationship_kwargs"), option))) {
			linkPaths(l, c, given)
		}
	}
}

// modelIn returns the model of which a relationship holds one row or many, or nil.
func modelIn(e *link.Evaluator, held *link.Value) *link.Value {
	for model := range link.UnionOf(held, e.Element(held)).Alternatives {
		if isMapped(e, model) {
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
