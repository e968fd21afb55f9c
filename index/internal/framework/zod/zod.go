// Package zod reads Zod's schemas, by replaying the calls that build them.
package zod

import (
	"strings"

	"github.com/faultline/faultline/index/internal/describe"
	"github.com/faultline/faultline/index/internal/framework"
	"github.com/faultline/faultline/index/internal/lang"
	"github.com/faultline/faultline/index/internal/lang/typescript"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/index/internal/replay"
	"github.com/faultline/faultline/internal/endpoint"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// Rules describe a schema's expression, and the type that is inferred from one.
var Rules = framework.Rules{Describe: describe.Rules{Schema: declared}}

// Values returns the rules by which a Tracer builds schemas. Routes are found
// without them, as a schema is then only code that its middleware runs.
func Values(r *describe.Reader) replay.Framework {
	return replay.Framework{Call: func(callee *link.Value, c *replay.Call) replay.Value {
		if name := nameOf(callee); name != "" {
			return build(r, name, c).madeBy(c)
		}
		return nil
	}}
}

// Of returns what a value describes, or nil if it is no schema.
func Of(v replay.Value) *endpoint.Schema {
	if s, ok := replay.Alternatives(v)[0].(*schema); ok {
		return &s.Schema
	}
	return nil
}

var parsers = lang.Words("parse safeParse parseAsync safeParseAsync spa")

// Parses returns the schema that a call checks its first argument against, or nil.
func Parses(c *replay.Call) *endpoint.Schema {
	source, site := c.Site()
	f := source.Facts
	if callee := &f.Exprs[f.Exprs[site].B]; callee.Kind == facts.Member && parsers[f.Name(facts.NameID(callee.A))] {
		return Of(c.Value(callee.Operand()))
	}
	return nil
}

func nameOf(v *link.Value) string {
	library, name := v.Origin()
	if library == "zod" || strings.HasPrefix(library, "zod/") || strings.Contains(library, "zod") && strings.Contains(v.Text, ".z.") {
		return name
	}
	return ""
}

var inferences = lang.Words("infer input output TypeOf")

func declared(r *describe.Reader, source *graph.Source, id facts.ExprID) *endpoint.Schema {
	source, id = r.Written(source, id)
	f := source.Facts
	switch x := &f.Exprs[id]; {
	case typescript.Aliased(f, id) != 0:
		return r.Declared(source, typescript.Aliased(f, id))
	case x.Kind == facts.Index && x.Flags&facts.InType != 0 && inferences[nameOf(r.Eval(source, x.Operand()))]:
		if id = facts.ExprID(x.A); f.Exprs[id].Kind == facts.Tuple && len(f.Parts(&f.Exprs[id])) > 0 {
			id = facts.ExprID(f.Parts(&f.Exprs[id])[0])
		}
	case !f.IsCall(id):
		return nil
	}
	return Of(r.Constants.Tracer(nil, Values(r)).At(source, id))
}
