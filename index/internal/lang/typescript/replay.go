package typescript

import (
	"path"
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/index/internal/replay"
	"github.com/faultline/faultline/internal/facts"
)

// Replay is what set-up code uses of the language itself.
var Replay = replay.Framework{Call: replayCall}

func replayCall(callee *link.Value, c *replay.Call) replay.Value {
	switch global(callee) {
	case formAs, formPromise, formTypeOf, "Object.freeze", "Promise.resolve":
		return c.Arg(0, "")
	case "String":
		return c.Text(0, "")
	case "Object.assign":
		return assigned(c.Rest(0))
	case "Object.entries":
		return replay.ListOf(replay.Pairs(c.Arg(0, ""))...)
	case "Object.keys":
		return column(c.Arg(0, ""), 0)
	case "Object.values":
		return column(c.Arg(0, ""), 1)
	}
	if library, name := callee.Origin(); library == "path" && (name == "join" || name == "resolve" && len(c.Rest(0)) > 1) {
		var parts []string
		for _, part := range c.Rest(0) {
			parts = append(parts, replay.Text(part))
		}
		return path.Join(parts...)
	}
	return nil
}

// BeginsWithPath reports whether the first argument of a call is a string or a regular expression, whatever its text.
func BeginsWithPath(c *replay.Call) bool {
	switch first := c.Arg(0, "").(type) {
	case string:
		return true
	case *link.Value:
		return strings.HasPrefix(global(first), "process.env.")
	}
	source, site := c.Site()
	id := source.Facts.Argument(site, 0, "")
	if x := &source.Facts.Exprs[id]; x.Kind == facts.Opaque && x.A != 0 {
		return true
	}
	return slices.ContainsFunc(slices.Collect(c.Eval(source, id).Alternatives), func(v *link.Value) bool { return v.Is(link.Foreign) && v.Text == str.Text })
}

// Asserted returns the type that an expression is cast to, or none.
func Asserted(f *facts.File, id facts.ExprID) facts.ExprID { return operandOf(f, id, formAs, 1) }

// Aliased returns the type that the value of a type alias names, or none.
func Aliased(f *facts.File, id facts.ExprID) facts.ExprID { return operandOf(f, id, formAlias, 0) }

func operandOf(f *facts.File, id facts.ExprID, form string, position int) facts.ExprID {
	if x := &f.Exprs[id]; x.Kind == facts.Call && f.Exprs[x.B].Kind == facts.Form && f.Name(facts.NameID(f.Exprs[x.B].A)) == form {
		return f.Argument(id, position, "")
	}
	return 0
}

// assigned merges objects that are written out. Any other target is the result itself.
func assigned(objects []replay.Value) replay.Value {
	if len(objects) == 0 {
		return nil
	}
	if target := objects[0]; replay.IsUnknown(target) || replay.Making(target) != nil || replay.IsFunction(target) || len(replay.Routers(target)) > 0 {
		return target
	}
	var pairs []replay.Value
	for _, object := range objects {
		pairs = append(pairs, replay.Pairs(object)...)
	}
	return replay.DictOf(pairs...)
}

func column(object replay.Value, position int) replay.Value {
	var items []replay.Value
	for _, pair := range replay.Pairs(object) {
		items = append(items, replay.Items(pair)[position])
	}
	return replay.ListOf(items...)
}
