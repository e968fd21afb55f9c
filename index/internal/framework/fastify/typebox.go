package fastify

import (
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/index/internal/replay"
)

// optionalMark is the key by which Optional tells the object around it.
const optionalMark = "~optional"

// typeBox returns the JSON Schema that one of TypeBox's functions makes.
func typeBox(callee *link.Value, c *replay.Call) replay.Value {
	library, name := callee.Origin()
	if !strings.Contains(library, "typebox") {
		return nil
	}
	first := c.Arg(0, "")
	switch name {
	case "String", "Number", "Integer", "Boolean", "Null":
		return with(first, "type", strings.ToLower(name))
	case "Array":
		return with(with(c.Arg(1, ""), "type", "array"), "items", first)
	case "Object":
		var required []replay.Value
		for _, pair := range replay.Pairs(first) {
			if entry := replay.Items(pair); c.Option(entry[1], optionalMark) != true {
				required = append(required, entry[0])
			}
		}
		return with(with(with(nil, "type", "object"), "properties", first), "required", replay.ListOf(required...))
	case "Optional":
		return with(first, optionalMark, true)
	case "Partial":
		return with(first, "required", replay.ListOf())
	case "Pick", "Omit":
		named := constants(replay.Items(c.Arg(1, "")))
		kept := slices.DeleteFunc(replay.Pairs(c.Option(first, "properties")), func(pair replay.Value) bool {
			return slices.Contains(named, any(replay.Text(replay.Items(pair)[0]))) == (name == "Omit")
		})
		return with(first, "properties", replay.DictOf(kept...))
	case "Literal":
		return with(nil, "const", first)
	case "Union":
		return with(nil, "anyOf", first)
	case "Intersect", "Composite":
		return with(nil, "allOf", first)
	}
	return nil
}

func with(object replay.Value, key string, value replay.Value) replay.Value {
	return replay.DictOf(append(replay.Pairs(object), replay.ListOf(key, value))...)
}
