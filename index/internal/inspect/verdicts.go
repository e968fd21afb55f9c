package inspect

import (
	"slices"
	"strconv"

	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/shape"
)

// Allows says how a value serves a use.
func (in *Inspector) Allows(s shape.Shape, use shape.Use) shape.Verdict {
	switch own, known := in.Types[s.Name]; {
	case use.Op == shape.Await && in.Promises:
		return shape.Fits
	case s.Kind == shape.Plain:
		return in.plainAllows(s, use)
	case s.Kind == shape.Object:
		return in.objectAllows(s, use)
	case !known:
		return shape.Unsure
	case use.Op == shape.Seek:
		return min(in.hasItem(s, shape.Use{Op: shape.Index, Key: use.Key}), shape.Risky)
	case use.Op == shape.Member:
		return in.hasMember(s, own, use.Key)
	case own.Risks&use.Op != 0 && own.Allows&use.Op == 0:
		return shape.Risky
	case own.Allows&use.Op == 0:
		return shape.Fails
	case use.Peer != nil:
		return in.combines(s, use)
	}
	return in.hasItem(s, use)
}

func (in *Inspector) plainAllows(s shape.Shape, use shape.Use) shape.Verdict {
	waits := use.Op == shape.Await || use.Op == shape.Member && in.Promises && in.Types[in.Usual[shape.Awaitable]].Members[use.Key]
	switch {
	case waits && s.Closed && !in.Promises: // where awaitables do not nest, it may have been one all along
		return shape.Fails
	case waits, use.Op == shape.Call:
		return shape.Risky
	}
	return shape.Unsure
}

func (in *Inspector) hasMember(s shape.Shape, own Type, name string) shape.Verdict {
	switch {
	case own.Members[name], in.Evaluator.Language().Universal(name) && s.Kind != shape.Nothing, own.Allows&shape.Member != 0 && slices.Contains(s.Keys, name):
		return shape.Fits
	case own.Members == nil && s.Kind != shape.Nothing, own.Allows&shape.Member != 0 && !s.Closed:
		return shape.Unsure
	}
	return shape.Fails
}

func (in *Inspector) hasItem(s shape.Shape, use shape.Use) shape.Verdict {
	position, err := strconv.Atoi(use.Key)
	switch {
	case s.Kind == shape.Iterator && in.Pointers:
		return verdictOf(use.Count <= len(s.Items))
	case use.Key == "":
	case s.Kind == shape.Mapping && use.Op == shape.Index && s.Closed && !slices.Contains(s.Keys, use.Key):
		return shape.Fails
	case s.Kind == shape.Mapping:
	case err != nil && !in.Structural: // a sequence has no names
		return shape.Fails
	case s.Kind != shape.Tuple || len(s.Items) == 0 || in.Pointers:
	case s.Closed && (use.Count > 0 && use.Count != len(s.Items) || position >= len(s.Items) || position < -len(s.Items)):
		return shape.Fails
	case position >= len(s.Items):
		return shape.Risky
	}
	return shape.Fits
}

// combines judges an operator by its other operand.
func (in *Inspector) combines(s shape.Shape, use shape.Use) shape.Verdict {
	scalar := func(s shape.Shape) bool { return s.Kind == shape.Text || s.Kind == shape.Number }
	if in.Pointers && use.Peer.Has(shape.Nothing) && !use.Peer.Has(shape.Object) {
		return verdictOf(!scalar(s) && s.Kind != shape.Boolean)
	}
	if len(use.Peer) != 1 || !scalar(use.Peer[0]) || use.Op == shape.Repeat || use.Op == shape.Add && in.Structural || s.Kind == shape.Nothing {
		return shape.Fits
	}
	switch verdict := in.fits(s, use.Peer[0]); {
	case verdict != shape.Fails:
		return shape.Fits
	case use.Op == shape.Compare && !in.Compiled:
		return shape.Risky
	}
	return shape.Fails
}

func (in *Inspector) objectAllows(s shape.Shape, use shape.Use) shape.Verdict {
	instance := &link.Value{Kind: link.Instance, Symbol: s.Class}
	if use.Op == shape.Member {
		if in.Lacks(instance, use.Key) {
			return shape.Fails
		}
		return shape.Fits
	}
	methods, needed := in.Methods[use.Op]
	for _, class := range in.Lineage(instance) {
		lacks := func(method string) bool {
			if class.Is(link.Class) {
				return !in.Own(class, method).Exists() && class.Symbol.Decl().Form != facts.Enum
			}
			return in.externallyLacks(class, method)
		}
		if !needed || slices.ContainsFunc(methods, func(method string) bool { return !lacks(method) }) {
			return shape.Unsure
		}
	}
	return shape.Fails
}

func (in *Inspector) externallyLacks(base *link.Value, method string) bool {
	return base != nil && slices.ContainsFunc(in.rules, func(r Rules) bool { return r.Lacks != nil && r.Lacks(base, method) })
}

// Fits says how a value serves where one of some types is declared.
func (in *Inspector) Fits(s shape.Shape, declared shape.Any) shape.Verdict {
	best := shape.Fails
	for _, wanted := range declared {
		best = min(best, in.fits(s, wanted))
	}
	return best
}

func (in *Inspector) fits(s, wanted shape.Shape) shape.Verdict {
	lazy := shape.Any{s}.IsLazy()
	switch {
	case s.Kind <= shape.Plain || wanted.Kind <= shape.Plain, s.Kind == shape.Nothing && in.Pointers:
		return shape.Unsure
	case s.Kind == shape.Nothing || wanted.Kind == shape.Nothing:
		return verdictOf(s.Kind == wanted.Kind)
	case s.Kind == shape.Object && wanted.Kind == shape.Object:
		return in.standsFor(s.Class, wanted.Class)
	case s.Kind == shape.Foreign || wanted.Kind == shape.Foreign:
		if s.Name == wanted.Name {
			return shape.Fits
		} else if other := min(s.Kind, wanted.Kind); other < shape.Object && !(in.Pointers && s.Constant) {
			return shape.Risky
		}
		return shape.Unsure
	case s.Kind == shape.Object:
		return max(shape.Unsure, verdictOf(!in.isBare(s) || in.Structural && wanted.Kind == shape.Mapping))
	case wanted.Kind == shape.Object:
		return max(shape.Unsure, verdictOf(!in.isBare(wanted) && !lazy || in.Structural && (!lazy || len(in.Required(wanted.Class)) == 0)))
	}
	return in.fitsBuiltin(s, wanted)
}

func (in *Inspector) fitsBuiltin(s, wanted shape.Shape) shape.Verdict {
	sequence := func(s shape.Shape) bool { return s.Kind == shape.List || s.Kind == shape.Tuple }
	switch {
	case s.Kind == shape.Boolean && wanted.Kind == shape.Number && !in.Compiled:
		return shape.Fits
	case s.Resized(wanted), s.Kind != wanted.Kind && !(sequence(s) && sequence(wanted)):
		return shape.Fails
	case s.Kind == shape.Number && in.Pointers && !s.Constant && !wanted.Constant:
		return verdictOf(s.Name == wanted.Name)
	case s.Kind == shape.Mapping || s.Kind != wanted.Kind:
		return shape.Fits
	}
	worst := shape.Fits
	for i := range min(len(s.Items), len(wanted.Items)) {
		for _, item := range s.Item(i).Without(shape.Nothing) {
			worst = max(worst, in.Fits(item, wanted.Item(i)))
		}
	}
	return worst
}

// isBare reports whether an object is nothing but what the workspace declares of it.
func (in *Inspector) isBare(s shape.Shape) bool {
	lineage := in.Lineage(&link.Value{Kind: link.Instance, Symbol: s.Class})
	form := s.Class.Decl().Form
	return form != facts.Enum && (form != facts.Interface || in.Structural) &&
		!slices.ContainsFunc(lineage, func(base *link.Value) bool { return !base.Is(link.Class) && !base.Has(link.Decorates) })
}

func verdictOf(fits bool) shape.Verdict {
	if fits {
		return shape.Fits
	}
	return shape.Fails
}
