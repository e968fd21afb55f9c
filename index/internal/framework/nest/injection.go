package nest

import (
	"slices"

	"github.com/faultline/faultline/index/internal/lang/typescript"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// linkInjected links this.field.method() to that method of each class that is provided under the field's token.
// The field's type may be only an interface, which such a class need not name.
func linkInjected(l *link.FileLinker, c link.Call) {
	f := l.Source.Facts
	method := &f.Exprs[f.Exprs[c.Site].B]
	if method.Kind != facts.Member || f.Exprs[method.B].Kind != facts.Member || f.Exprs[f.Exprs[method.B].B].Kind != facts.This {
		return
	}
	field := l.Resolve(l.Source, method.Operand()).Decl
	if !field.Exists() || field.Decl().Kind != facts.Field || !isInjectable(l.Evaluator, field.Parent()) {
		return
	}
	for _, provided := range providedFor(l.Evaluator, tokenOf(l.Evaluator, field), 0) {
		target := l.Member(provided, f.Name(facts.NameID(method.A))).Decl
		if !c.Callee.Is(link.Function) || c.Callee.Symbol != target {
			l.Edge(target, c.Site, graph.Calls, graph.Implicit|graph.Unchecked)
		}
	}
}

func isInjectable(e *link.Evaluator, class graph.Symbol) bool {
	return slices.ContainsFunc(e.Lineage(e.Declared(class)), func(base *link.Value) bool { return nameOf(base) != "" })
}

// token is an expression that names something in the container.
type token struct {
	source *graph.Source
	id     facts.ExprID
}

// tokenOf returns the one that a field's decorator gives, or else its type.
func tokenOf(e *link.Evaluator, field graph.Symbol) token {
	f := e.Read(field)
	list, annotation := field.Decl().Decorators, field.Decl().Type
	if declarer := f.Stmts[field.Decl().Stmt].Owner; declarer != field.Index {
		for _, param := range f.ParamsOf(declarer) {
			if param.Name == field.Decl().Name {
				list, annotation = param.Decorators, param.Type
			}
		}
	}
	for _, id := range f.List(list) {
		if f.Exprs[id].Kind == facts.Call && nameOf(e.DecoratorHead(field.Source, facts.ExprID(id))) == "Inject" {
			return token{field.Source, f.Argument(facts.ExprID(id), 0, "")}
		}
	}
	return token{field.Source, annotation}
}

func (t token) name() string { return t.source.Facts.Name(t.source.Facts.NameOf(t.id)) }

// text returns the string that a token is or stands for, or "".
func (t token) text(e *link.Evaluator) string {
	source, id := e.Written(t.source, t.id)
	return source.Facts.Literal(id)
}

func (t token) is(e *link.Evaluator, other token) bool {
	if text := t.text(e); text != "" {
		return text == other.text(e)
	}
	decl := e.Resolve(t.source, t.id).Decl
	return decl.Exists() && decl == e.Resolve(other.source, other.id).Decl
}

// maxAliases bounds the tokens that stand for others.
const maxAliases = 4

// providedFor returns the instances that any module provides under a token.
func providedFor(e *link.Evaluator, t token, depth int) (all []*link.Value) {
	if t.name() == "" || depth > maxAliases {
		return nil
	}
	for _, name := range slices.Compact([]string{t.name(), t.text(e)}) {
		for _, tagged := range e.Tagged(typescript.ProviderTag(name)) {
			holder := tagged.Symbol
			if holder.Source.Kind != graph.Code {
				continue
			}
			if holder.Index == facts.Module {
				e.Consult(holder.Source)
			}
			f := e.Read(holder)
			for id, end := f.ExprsUnder(holder.Decl().Stmt); id < end; id++ {
				if offered := f.Entry(id, "provide"); offered != 0 && t.is(e, token{holder.Source, offered}) {
					all = append(all, provides(e, holder.Source, id, depth)...)
				}
			}
		}
	}
	return all
}

func provides(e *link.Evaluator, source *graph.Source, provider facts.ExprID, depth int) []*link.Value {
	value := func(key string) *link.Value {
		if source.Facts.Exprs[provider].Kind == facts.Object {
			return e.Member(e.Eval(source, provider), key).Value
		}
		return e.Eval(source, source.Facts.Entry(provider, key))
	}
	instances := link.UnionOf(e.AsType(value("useClass")), e.AsType(value("useExisting")), value("useValue"), link.Awaited(e.Result(value("useFactory"))))
	return append(slices.Collect(instances.Alternatives), providedFor(e, token{source, source.Facts.Entry(provider, "useExisting")}, depth+1)...)
}
