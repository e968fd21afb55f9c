package exercise

import (
	"slices"

	"github.com/faultline/faultline/index/internal/replay"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// maxFixtures bounds those that ask for one another.
const maxFixtures = 8

// scene returns a run of a function that only a test runner is seen to call.
func (a *attempt) scene(function graph.Symbol, self replay.Value) replay.Scene {
	outermost := a.depth == 0
	return a.program.SceneOf(function, self, nil, func(parameter int) replay.Value {
		var fixture graph.Symbol
		var values []replay.Value
		if a.rules.Given != nil {
			fixture, values = a.rules.Given(a.program, function, parameter)
		}
		switch {
		case fixture.Exists():
			return a.within(fixture, self, slices.Concat(fixture.Source.Facts.List(fixture.Decl().Yields), fixture.Source.Facts.List(fixture.Decl().Returns))...)
		case len(values) > 0:
			a.runs = max(a.runs, len(values))
			return values[a.run%len(values)]
		}
		a.readsArgument = a.readsArgument || outermost
		return nil
	})
}

// within returns what any of some expressions is in a run of another function.
func (a *attempt) within(function graph.Symbol, self replay.Value, ids ...int32) replay.Value {
	if a.depth == maxFixtures {
		return nil
	}
	a.depth++
	defer func() { a.depth-- }()
	if function.Decl().Kind != facts.Method {
		self = nil
	}
	scene := a.scene(function, self)
	var values []replay.Value
	for _, id := range ids {
		values = append(values, scene.Value(facts.ExprID(id)))
	}
	return replay.Either(values...)
}

// instance returns the receiver of the method that makes a call. A field is what that method
// last stored in it, or else what is known of all that set-up code does, or else the class's.
func (a *attempt) instance(class graph.Symbol, at call) replay.Value {
	return a.program.Instance(class, func(self replay.Value, holder graph.Symbol, b *facts.Binding) replay.Value {
		a.readsSelf = true
		f := holder.Source.Facts
		stores := []int32{int32(b.Assigned)}
		if d := &f.Defs[b.Assigned]; d.Kind == facts.Merged {
			stores = f.List(facts.ListID(d.Of))
		}
		var values []replay.Value
		for _, id := range slices.Backward(stores) {
			d := &f.Defs[id]
			if d.Value == 0 {
				continue
			}
			method := call{holder.Source, d.Value}.runner()
			if isOwn := method == at.runner(); isOwn && d.Value < at.site {
				return a.within(method, self, int32(d.Value))
			} else if isOwn || method.IsTest() {
				continue
			}
			if v := a.within(method, self, int32(d.Value)); v != nil {
				values = append(values, v)
			}
		}
		if len(values) == 0 {
			return a.program.Declaration(holder.Source.Symbol(b.Decl))
		}
		if known := slices.DeleteFunc(slices.Clone(values), replay.IsUnknown); len(known) > 0 {
			values = known
		}
		return replay.Either(values...)
	})
}
