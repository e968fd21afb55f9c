package typescript

import (
	"cmp"
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/lang"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// An object that is not written out has the keys of its class, its interface or its Zod schema.

// mirrored returns the word of such a key, at the site where the whole object is used.
func (p Place) mirrored(name string) link.Word {
	return link.Word{Name: name, Site: cmp.Or(p.through, p.origin, p.ID)}
}

// typed visits the fields that the class or interface of a value declares.
func (k *Keys) typed(p Place, s search) {
	v := k.Eval(p.Source, p.ID)
	if v.Is(link.Collection) {
		v = v.Of
	}
	if v = v.Map(func(v *link.Value) *link.Value { return v }); !v.Is(link.Instance) || v.Symbol.Decl().Form == facts.Record {
		return
	}
	// A type that is made from another may leave out any of its fields.
	derived := v.Has(link.Loose) || slices.ContainsFunc(k.Lineage(v), func(base *link.Value) bool {
		return base.Has(link.Loose) || !base.Is(link.Class) && !base.Has(link.Decorates)
	})
	for _, field := range k.Fields(v) {
		key := Key{Word: p.mirrored(field.Name()), Doubtful: derived}
		if field.Decl().Flags&facts.Optional == 0 {
			key.Via = field // only what is always there must have a column
		}
		if field.Decl().Flags&facts.Static == 0 {
			s.visit(key)
		}
	}
}

func annotationOf(f *facts.File, def *facts.Def) facts.ExprID {
	if def.Kind == facts.Parameter {
		return f.ParamsOf(f.Stmts[def.Stmt].Owner)[def.Of].Type
	}
	return def.Type
}

// inferred visits the keys of a type such as z.infer<typeof Schema>.
func (k *Keys) inferred(p Place, annotation facts.ExprID, s search) {
	source, id := k.Written(p.Source, annotation)
	f := source.Facts
	x := &f.Exprs[cmp.Or(Aliased(f, id), id)]
	if x.Kind != facts.Index || f.Exprs[x.A].Kind != facts.Tuple || !isZod(k.Eval(source, x.Operand())) {
		return
	}
	for _, arg := range f.Parts(&f.Exprs[x.A]) {
		if formOf(f, facts.ExprID(arg)) == formTypeOf {
			k.parsed(p, source, f.Argument(facts.ExprID(arg), 0, ""), s)
		}
	}
}

func isZod(v *link.Value) bool {
	library, _ := v.Origin()
	return library == "zod" || strings.HasPrefix(library, "zod/")
}

// parsed visits the keys of what a schema gives.
func (k *Keys) parsed(p Place, source *graph.Source, schema facts.ExprID, s search) {
	for _, name := range k.shape(source, schema, 0) {
		s.visit(Key{Word: p.mirrored(name)})
	}
}

// receiverOf returns what a method is called on, or none.
func receiverOf(f *facts.File, call facts.ExprID) facts.ExprID {
	if x := &f.Exprs[call]; x.Kind == facts.Call && f.Exprs[x.B].Kind == facts.Member {
		return f.Exprs[x.B].Operand()
	}
	return 0
}

var (
	objectSchemas = lang.Words("object strictObject looseObject")
	sameShape     = lang.Words("partial required strict strip passthrough refine superRefine describe meta readonly optional array")
)

// shape returns the keys that a schema of an object is known to have.
func (k *Keys) shape(source *graph.Source, id facts.ExprID, depth int) []string {
	source, id = k.Written(source, id)
	f := source.Facts
	if f.Exprs[id].Kind != facts.Call || depth > deepestKey {
		return nil
	}
	method, first := f.Name(f.NameOf(id)), f.Argument(id, 0, "")
	if objectSchemas[method] && isZod(k.Eval(source, f.Exprs[id].Operand())) {
		return k.ownKeys(source, first)
	}
	switch names := k.shape(source, receiverOf(f, id), depth+1); {
	case names == nil, sameShape[method]:
		return names
	case method == "extend":
		return append(names, k.ownKeys(source, first)...)
	case method == "merge":
		return append(names, k.shape(source, first, depth+1)...)
	case method == "pick", method == "omit":
		if listed := k.ownKeys(source, first); listed != nil {
			return slices.DeleteFunc(names, func(name string) bool { return slices.Contains(listed, name) == (method == "omit") })
		}
	}
	return nil
}

func (k *Keys) ownKeys(source *graph.Source, object facts.ExprID) (names []string) {
	source, object = k.Written(source, object)
	f := source.Facts
	eachEntry(f, object, func(key, _ facts.ExprID) { names = append(names, f.Name(f.NameOf(key))) })
	return names
}
