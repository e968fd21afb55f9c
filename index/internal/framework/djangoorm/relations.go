package djangoorm

import (
	"cmp"
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/lang/python"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/graph"
)

// relation is a field as one model has it, which may be by inheritance.
type relation struct {
	model, field graph.Symbol
	*traits
}

// names returns what a relation is called at its other end: as an attribute, and in queries.
func (r relation) names(e *link.Evaluator) (accessor, query string) {
	own := strings.ToLower(r.model.Name())
	accessor = r.relatedName()
	if accessor == "" {
		if text, given := option(e, r.model, "default_related_name"); given {
			accessor = cmp.Or(text, computed)
		}
	}
	query = cmp.Or(r.relatedQueryName(), accessor, own)
	if accessor == "" && r.kind() == oneToOne {
		accessor = own
	} else if accessor == "" {
		accessor = own + "_set"
	}
	if strings.Contains(accessor, "%") || strings.Contains(query, "%") {
		filled := strings.NewReplacer("%(class)s", own, "%(model_name)s", own, "%(app_label)s", strings.ToLower(appLabel(e, r.model)))
		accessor, query = filled.Replace(accessor), filled.Replace(query)
	}
	return accessor, query
}

// reaches reports whether the rows of a model can be at the other end.
func (r relation) reaches(e *link.Evaluator, model *link.Value) bool {
	target := r.target()
	if isBuiltinUser(target) {
		return isBuiltinUser(model)
	}
	return slices.ContainsFunc(e.Lineage(model), func(class *link.Value) bool { return class.Is(link.Class) && class.Symbol == target.Symbol })
}

// candidates returns the relations that may give some model a name.
func candidates(e *link.Evaluator, name string) (all []relation) {
	add := func(model, field graph.Symbol) {
		if t := traitsOf(valueOf(e, field)); t != nil && t.kind() != plainField && t.kind() != virtual {
			all = append(all, relation{model, field, t})
		}
	}
	addModels := func(name string) {
		for _, model := range modelsNamed(e, name) {
			for _, field := range e.Fields(model) {
				add(model.Symbol, field)
			}
		}
	}
	for _, tagged := range slices.Concat(e.Tagged(python.RelatedTag(name)), e.Tagged(python.ComputedRelatedTag)) {
		field := tagged.Symbol
		if field.Name() == "default_related_name" {
			addModels(field.Parent().Parent().Name())
		} else {
			add(field.Parent(), field)
		}
	}
	// A pattern in an abstract base is filled in by each of its subclasses.
	for _, r := range all {
		for _, pattern := range []string{r.relatedName(), r.relatedQueryName()} {
			_, after, isPattern := strings.Cut(pattern, "%(class)s")
			for stem, fits := strings.CutSuffix(name, after); isPattern && fits && stem != ""; stem = stem[1:] {
				addModels(stem)
			}
		}
	}
	addModels(strings.TrimSuffix(name, "_set"))
	return all
}

// reverse finds the relation that gives a model a name. If one only may, it is found without a field.
func reverse(e *link.Evaluator, model *link.Value, name string, inQuery bool) (_ relation, found bool) {
	for _, r := range candidates(e, name) {
		if r.target() != nil && !r.reaches(e, model) {
			continue
		}
		given, query := r.names(e)
		if inQuery {
			given = query
		}
		if given == name && r.target() != nil {
			return r, true
		}
		found = found || given == name || given == computed && r.target() != nil
	}
	return relation{}, found
}

func reverseAccessor(e *link.Evaluator, model *link.Value, name string) (link.Meaning, bool) {
	switch r, found := reverse(e, model, name, false); {
	case !r.field.Exists():
		return link.Meaning{}, found
	case r.kind() == oneToOne:
		return link.Meaning{Decl: r.field, Value: rowOfClass(r.model)}, true
	default:
		return link.Meaning{Decl: r.field, Value: relatedRows(e, rowOfClass(r.model))}, true
	}
}

func reverseQuery(e *link.Evaluator, model *link.Value, name string) (link.Meaning, bool) {
	r, found := reverse(e, model, name, true)
	if !r.field.Exists() {
		return link.Meaning{}, found
	}
	return link.Meaning{Decl: r.field, Value: rowOfClass(r.model)}, true
}
