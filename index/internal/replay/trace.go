package replay

import (
	"slices"

	"github.com/faultline/faultline/internal/facts"
)

// Probe is a value of a describer's own, such as a request or a schema, that knows its members.
// It must be comparable.
type Probe interface{ Member(name string) Value }

// tracedDepth is how many calls deep a Tracer goes.
const tracedDepth = 10

// Tracer returns a new Program with more rules. Watch, which may be nil, is shown
// each call, member and index in the functions that are handed a Probe.
func (p *Program) Tracer(watch func(*Call), more ...Framework) *Program {
	tracer := New(p.Evaluator, slices.Concat(more, p.frameworks))
	tracer.watch, tracer.callDepth = watch, maxCallDepth-tracedDepth
	return tracer
}

func (p *Program) trace(fr *frame, c *Call) {
	if !slices.ContainsFunc(c.Rest(0), holdsProbe) {
		return
	}
	for id := fr.first; id < fr.end && p.steps < maxSteps; id++ {
		if kind := fr.source.Facts.Exprs[id].Kind; kind == facts.Call || kind == facts.Member || kind == facts.Index {
			p.watch(p.newCall(fr, id))
		}
	}
}

func holdsProbe(v Value) bool {
	d, isDict := v.(*dict)
	_, isProbe := v.(Probe)
	return isProbe || isDict && d.rest != nil
}

// Value returns that of another expression of the file, as the run that makes the call sees it.
func (c *Call) Value(id facts.ExprID) Value { return c.eval(c.frame, id) }

// DictOf returns a dictionary of what Pairs gives.
func DictOf(pairs ...Value) Value {
	d := new(dict)
	for _, pair := range pairs {
		d.keys, d.values = append(d.keys, item(pair, 0)), append(d.values, func() Value { return item(pair, 1) })
	}
	return d
}
