package pydantic

import (
	"slices"

	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// given returns the keys of a dictionary, or the fields of a schema, that a row is filled from.
func given(l *link.FileLinker, id facts.ExprID) (keys []Key) {
	schema := soleInstance(l.Eval(l.Source, id))
	if !l.Inherits(schema, isModel) {
		return Keys(l, id)
	}
	for _, field := range fieldsOf(l.Evaluator, schema) {
		keys = append(keys, Key{link.Word{Name: field.Name(), Site: id, Via: field.Symbol}, true})
	}
	return keys
}

// fill links the keys that a SQLModel's row is made from. It ignores those that it
// does not know, so one is proven to fail only if these are all, and leave a column without a value.
func fill(l *link.FileLinker, model *link.Value, keys []Key, all bool) {
	fields := fieldsOf(l.Evaluator, model)
	lacks := all && !reshapes(l.Evaluator, model) && slices.ContainsFunc(fields, func(field member) bool {
		return !field.hasDefault && !field.nullable && !field.refers && !isAssigned(l.Source.Facts, field.Name()) &&
			!slices.ContainsFunc(keys, func(key Key) bool { return key.Name == field.Name() || key.Name == field.alias })
	})
	for _, key := range keys {
		if !slices.ContainsFunc(fields, func(field member) bool { return field.alias == key.Name && field.Name() != key.Name }) {
			l.UseWord(model, key.Word, graph.Writes, lacks)
		}
	}
}

// isWhole reports whether Keys knows all the keys of an argument.
func isWhole(l *link.FileLinker, id facts.ExprID) bool {
	f := l.Source.Facts
	switch x := &f.Exprs[id]; x.Kind {
	case facts.Keyword:
		return true
	case facts.Pair:
		return f.Exprs[x.A].Kind == facts.String
	case facts.SpreadKeywords:
		return isWhole(l, x.Operand())
	case facts.Dict:
		return areWhole(l, f.Parts(x))
	case facts.Call:
		return f.Exprs[x.B].Kind == facts.Member && len(Keys(l, id)) > 0
	}
	return id == 0
}

func areWhole(l *link.FileLinker, parts []int32) bool {
	return !slices.ContainsFunc(parts, func(id int32) bool { return !isWhole(l, facts.ExprID(id)) })
}
