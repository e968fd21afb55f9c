package prisma

import (
	"strings"

	schema "github.com/faultline/faultline/index/internal/lang/prisma"
	"github.com/faultline/faultline/index/internal/lang/typescript"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// uses links what one file says about models.
type uses struct {
	typescript.Keys
	seen map[use]bool
}

// use is a word that was linked. Several queries may share the object that it is in.
type use struct {
	link.Word
	model graph.Symbol
}

func linkFile(l *link.FileLinker) {
	if l.Source.Language == schema.Name {
		storeModels(l)
		return
	}
	if !schema.Present(l.Layout()) {
		return
	}
	u := uses{Keys: typescript.Keys{FileLinker: l, Skips: isChecked}, seen: map[use]bool{}}
	f := l.Source.Facts
	for i := range f.Exprs {
		switch id := facts.ExprID(i); f.Exprs[id].Kind {
		case facts.Member:
			for receiver := range l.Eval(l.Source, f.Exprs[id].Operand()).Alternatives {
				u.member(id, receiver)
			}
		case facts.Call:
			for callee := range l.Eval(l.Source, f.Exprs[id].Operand()).Alternatives {
				u.call(link.Call{Evaluator: l.Evaluator, Source: l.Source, Site: id, Callee: callee})
			}
		}
	}
	u.Typed(u.typed)
}

// isChecked reports whether the keys of a value are linked where it is written, or are a row's.
func isChecked(v *link.Value) bool {
	for alternative := range itemOf(link.Awaited(v)).Alternatives {
		if _, ok := inputOf(alternative); ok || isModel(alternative) {
			return true
		}
	}
	return false
}

func (u *uses) member(site facts.ExprID, receiver *link.Value) {
	w := u.WordAt(site)
	if in, ok := inputOf(receiver); ok && in.isField(u.Evaluator, w.Name) && u.Source.Facts.Exprs[site].Flags&facts.Called == 0 {
		u.word(in.of, w, in.shape.edge(), true)
	} else if is(receiver, link.External, schema.NamespaceForm) && receiver.Args != nil {
		if model, _ := splitGenerated(w.Name); model != "" {
			u.UseQueried(receiver.Arg(0), link.WordIn(site, 0, model), graph.References, true)
		}
	} else if module := schemaOf(u.Evaluator, receiver); module != nil && !strings.HasPrefix(w.Name, "$") && !u.Member(receiver, w.Name).Decl.Exists() {
		w.Name = schema.Delegate(w.Name)
		u.UseQueried(module, w, graph.References, true)
	}
}

func (u *uses) call(c link.Call) {
	switch receiver, method := c.Method(); {
	case is(c.Callee, link.Foreign, validator):
		u.typed(u.At(c.Arg(0, "")), c.Callee.Arg(0))
	case is(receiver, link.Foreign, delegate):
		if op, ok := operations[method]; ok {
			u.UseModel(receiver.Arg(0).Symbol, c.Site, op.kind, op.flags)
			u.input(u.At(c.Arg(0, "")), input{shape: op.takes, of: receiver.Arg(0)})
		}
	case method == "$extends" && schemaOf(u.Evaluator, receiver) != nil:
		u.extension(u.At(c.Arg(0, "")), schemaOf(u.Evaluator, receiver))
	case receiver.Is(link.Awaitable) && isModel(receiver.Of):
		u.word(receiver.Of, u.WordAt(u.Source.Facts.Exprs[c.Site].Operand()), graph.Reads, true)
		u.input(u.At(c.Arg(0, "")), input{shape: selection, of: receiver.Of}.under(u.Evaluator, method))
	}
}

// extension links the fields that computed ones need, in {result: {model: {field: {needs}}}}.
func (u *uses) extension(p typescript.Place, module *link.Value) {
	u.Each(u.Under(p, "result"), func(model typescript.Key) {
		if row := rowOf(u.Member(module, schema.Delegate(model.Name)).Value); row != nil {
			u.Each(model.Value, func(field typescript.Key) { u.input(u.Under(field.Value, "needs"), input{shape: selection, of: row}) })
		}
	})
}

// typed looks for inputs in what is written for any type.
func (u *uses) typed(p typescript.Place, expected *link.Value) {
	for v := range itemOf(expected).Alternatives {
		if in, ok := inputOf(v); ok {
			in.partial = v.Has(link.Loose) || expected.Is(link.Union) && itemOf(expected) != v
			u.input(p, in)
		} else if v.Is(link.Mapping) || v.Is(link.Instance) && v.Symbol.Decl().Form == facts.Interface && !isModel(v) {
			u.Each(p, func(key typescript.Key) {
				if key.Value.ID != 0 && !key.Value.Held {
					u.typed(key.Value, u.Member(v, key.Name).Value)
				}
			})
		}
	}
}

func (u *uses) input(p typescript.Place, in input) {
	if in.shape == "" || p.ID == 0 {
		return
	}
	if in.shape == names || in.shape == choice {
		u.Strings(p, func(w link.Word) { u.word(in.of, w, graph.Reads, true) })
	}
	if in.shape == newRow && !in.partial {
		u.Fills(p, in.of.Symbol)
	}
	u.Each(p, func(key typescript.Key) {
		if in.isField(u.Evaluator, key.Name) {
			u.word(in.of, key.Word, in.shape.edge(), !key.Doubtful)
		}
		inner := in.under(u.Evaluator, key.Name)
		switch {
		case key.Value.ID == 0:
		case in.shape == nested && (inner.shape == newRow || inner.shape == creation || key.Name == "connectOrCreate" || key.Name == "upsert"):
			u.UseModel(in.of.Symbol, key.Site, graph.Writes, graph.Creates)
		case in.shape == nested && (strings.HasPrefix(key.Name, "update") || strings.HasPrefix(key.Name, "delete")):
			u.UseModel(in.of.Symbol, key.Site, graph.Writes, 0)
		case in.shape == selection && inner.shape == query:
			u.UseModel(inner.of.Symbol, key.Site, graph.Reads, 0)
		}
		u.input(key.Value, inner)
	})
}

func (u *uses) word(model *link.Value, w link.Word, kind graph.EdgeKind, fails bool) {
	if at := (use{w, model.Symbol}); !u.seen[at] {
		u.seen[at] = true
		u.UseWord(model, w, kind, fails)
	}
}
