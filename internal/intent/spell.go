package intent

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

const spellDepth = 8

func spellAfter(prefix string, source *graph.Source, id facts.ExprID) string {
	if id == 0 {
		return ""
	}
	return prefix + spell(source, id, spellDepth)
}

func spellAll(source *graph.Source, ids []int32, depth int) string {
	parts := make([]string, len(ids))
	for i, id := range ids {
		parts[i] = spell(source, facts.ExprID(id), depth)
	}
	return strings.Join(parts, ", ")
}

// spell writes an expression in one way for all languages. What it cannot write is "…".
func spell(source *graph.Source, id facts.ExprID, depth int) string {
	if depth == 0 {
		return "…"
	}
	f := source.Facts
	x := &f.Exprs[id]
	name := func() string { return f.Name(facts.NameID(x.A)) }
	a := func() string { return spell(source, facts.ExprID(x.A), depth-1) }
	b := func() string { return spell(source, x.Operand(), depth-1) }
	parts := func() string { return spellAll(source, f.Parts(x), depth-1) }
	switch x.Kind {
	case facts.Name, facts.Number, facts.Boolean:
		return name()
	case facts.String:
		return strconv.Quote(name())
	case facts.Nothing:
		return cmp.Or(map[string]string{"python": "None", "go": "nil"}[source.Language], "null")
	case facts.Member:
		return b() + "." + name()
	case facts.Keyword:
		return name() + "=" + b()
	case facts.Form:
		if x.B == 0 {
			return name()
		}
		return name() + " " + b()
	case facts.Call:
		return b() + "(" + parts() + ")"
	case facts.Index:
		return applied(b(), strings.TrimSuffix(strings.TrimPrefix(a(), "("), ")"))
	case facts.List:
		return "[" + parts() + "]"
	case facts.Tuple, facts.Either:
		return "(" + parts() + ")"
	case facts.Set, facts.Dict:
		return "{" + parts() + "}"
	case facts.Pair:
		return a() + ": " + b()
	case facts.Union:
		return spell(source, facts.ExprID(x.A), depth) + " | " + b()
	case facts.Object:
		var fields []string
		for _, binding := range f.BindingsOf(facts.DeclID(x.A)) {
			fields = append(fields, f.Name(binding.Name))
		}
		return "{" + strings.Join(fields, ", ") + "}"
	}
	return "…"
}

// applied writes a type with its arguments, and Go's own as Go does.
func applied(base, arguments string) string {
	switch key, value, isPair := strings.Cut(arguments, ", "); {
	case base == "(results)":
		return "(" + arguments + ")"
	case base == "[]":
		return base + arguments
	case base == "map" && isPair:
		return "map[" + key + "]" + value
	}
	return base + "[" + arguments + "]"
}
