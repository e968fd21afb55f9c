package structtags

import (
	"reflect"
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// Site returns where the tag of a field is written, or none.
func Site(field graph.Symbol) facts.ExprID { return mark(field, facts.String) }

func isPointer(field graph.Symbol) bool { return mark(field, facts.Nothing) != 0 }

func mark(field graph.Symbol, kind facts.ExprKind) facts.ExprID {
	for _, id := range field.Source.Facts.List(field.Decl().Decorators) {
		if field.Source.Facts.Exprs[id].Kind == kind {
			return facts.ExprID(id)
		}
	}
	return 0
}

// Lookup returns what the tag of a field has under a key.
func Lookup(field graph.Symbol, key string) (string, bool) {
	tag := field.Source.Facts.Literal(Site(field))
	if strings.Contains(tag, `:\"`) { // it is written between double quotes
		tag = strings.ReplaceAll(tag, `\"`, `"`)
	}
	return reflect.StructTag(tag).Lookup(key)
}

// Get is Lookup where an empty value is as good as none.
func Get(field graph.Symbol, key string) string {
	value, _ := Lookup(field, key)
	return value
}

// IsEmbedded reports whether a field has only a type.
func IsEmbedded(field graph.Symbol) bool {
	return slices.Contains(field.Source.Facts.List(field.Parent().Decl().Bases), int32(field.Decl().Type))
}

// Fields returns those that a struct lists itself, or that the struct which it
// is defined as does. Other types have none. Their facts may be read.
func Fields(e *link.Evaluator, v *link.Value) []graph.Symbol {
	all := e.Fields(v)
	for _, class := range e.Lineage(v) {
		inherited := func(field graph.Symbol) bool { return !class.Is(link.Class) || field.Parent() != class.Symbol }
		if own := slices.DeleteFunc(slices.Clone(all), inherited); len(own) > 0 {
			slices.SortFunc(own, graph.Symbol.Compare)
			return own
		}
	}
	return nil
}
