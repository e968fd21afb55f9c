package replay

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/graph"
)

// Value is nil if it is unknown, and otherwise a string, a *link.Value for a
// module, class or external name, or one of the types below.
type Value any

// Hole stands for the part of a string that is unknown.
const Hole = "{?}"

// Native is a function that a framework's rules supply.
type Native func(*Call) Value

// Object is an instance of a class.
type Object struct {
	Class *link.Value // the Instance or Foreign that it is to the linker
	// Made is the call that made it, if that was seen.
	Made   *Call
	router *Router
	setsUp bool // a method of its class registers routes
	fields map[string]lazy
}

type (
	none   struct{}
	number string // as it is written
	list   struct{ items []lazy }
	dict   struct {
		keys   []Value
		values []lazy
	}
	// choice is any of several values, one from each arm of a condition.
	choice  struct{ values []Value }
	closure struct {
		function graph.Symbol
		frame    *frame
		self     Value
	}
	// above is an object as the bases of one of its classes see it.
	above struct {
		object *Object
		class  graph.Symbol
	}
)

// lazy is a value that is worked out when it is first needed.
type lazy func() Value

func known(v Value) lazy { return func() Value { return v } }

// once also ends a value that depends on itself.
func once(work func() Value) lazy {
	var started bool
	var v Value
	return func() Value {
		if !started {
			started = true
			v = work()
		}
		return v
	}
}

func alternatives(v Value) []Value {
	if c, ok := v.(*choice); ok {
		return c.values
	}
	return []Value{v}
}

// either returns any one of values. Strings that disagree are unknown.
func either(values ...Value) Value {
	var all []Value
	unknown := false
	for _, v := range values {
		for _, alternative := range alternatives(v) {
			switch alternative.(type) {
			case nil:
				unknown = true
			case none:
			case Native:
				all = append(all, alternative)
			default:
				if !slices.Contains(all, alternative) {
					all = append(all, alternative)
				}
			}
		}
	}
	switch {
	case len(all) == 0 && !unknown && len(values) > 0:
		return none{}
	case len(all) == 0, slices.ContainsFunc(all, isString) && (unknown || len(all) > 1):
		return nil
	case len(all) == 1:
		return all[0]
	}
	return &choice{all}
}

func isString(v Value) bool {
	_, ok := v.(string)
	return ok
}

// Text returns a string, which is a hole if v is not one.
func Text(v Value) string {
	switch v := v.(type) {
	case string:
		return v
	case number:
		return string(v)
	}
	return Hole
}

func concatenate(a, b string) string {
	if strings.HasSuffix(a, Hole) {
		b = strings.TrimPrefix(b, Hole)
	}
	return a + b
}

// Items returns what a loop over v sees. An unknown v has one unknown item.
func Items(v Value) (items []Value) {
	for _, alternative := range alternatives(v) {
		switch v := alternative.(type) {
		case *list:
			for _, item := range v.items {
				items = append(items, item())
			}
		case *dict:
			items = append(items, v.keys...)
		case none:
		default:
			items = append(items, nil)
		}
	}
	return items
}

func listOf(items ...Value) *list {
	l := new(list)
	for _, item := range items {
		l.items = append(l.items, known(item))
	}
	return l
}

// Routers returns the routers that v may be.
func Routers(v Value) (routers []*Router) {
	for _, alternative := range alternatives(v) {
		if a, ok := alternative.(above); ok {
			alternative = a.object
		}
		if object, ok := alternative.(*Object); ok && object.router != nil {
			routers = append(routers, object.router)
		}
	}
	return routers
}

func holdsRouter(v Value) bool {
	if l, ok := v.(*list); ok {
		return slices.ContainsFunc(l.items, func(item lazy) bool { return len(Routers(item())) > 0 })
	}
	object, isObject := v.(*Object)
	return len(Routers(v)) > 0 || isObject && object.setsUp
}

// builtinMember returns the methods of strings and collections that set-up code uses.
func builtinMember(receiver Value, name string) Value {
	switch v := receiver.(type) {
	case string:
		return stringMember(v, name)
	case *list:
		switch name {
		case "append":
			return Native(func(c *Call) Value {
				v.items = append(v.items, known(c.Arg(0, "")))
				return none{}
			})
		case "extend":
			return Native(func(c *Call) Value {
				v.items = append(v.items, listOf(Items(c.Arg(0, ""))...).items...)
				return none{}
			})
		}
	case *dict:
		switch name {
		case "keys":
			return returning(v)
		case "values":
			return returning(&list{v.values})
		case "items":
			pairs := new(list)
			for i, key := range v.keys {
				pairs.items = append(pairs.items, known(&list{[]lazy{known(key), v.values[i]}}))
			}
			return returning(pairs)
		}
	}
	return nil
}

func returning(v Value) Native { return func(*Call) Value { return v } }

func stringMember(s, name string) Value {
	switch name {
	case "value": // of a member of an enumeration
		return s
	case "format":
		return Native(func(c *Call) Value { return format(s, c) })
	case "lower":
		return returning(strings.ToLower(s))
	case "upper":
		return returning(strings.ToUpper(s))
	}
	trim := trimmers[name]
	if trim == nil {
		return nil
	}
	return Native(func(c *Call) Value {
		if what, ok := c.Arg(0, "").(string); ok {
			return trim(s, what)
		}
		return nil
	})
}

var field = regexp.MustCompile(`\{\{|\}\}|\{[^{}]*\}`)

func format(template string, c *Call) string {
	next := 0
	return field.ReplaceAllStringFunc(template, func(match string) string {
		name := match[1 : len(match)-1]
		position, err := strconv.Atoi(name)
		switch {
		case match == "{{", match == "}}":
			return match[:1]
		case match == Hole:
			return match
		case name == "":
			position, next = next, next+1
		case err != nil:
			position = -1
		}
		return Text(c.Arg(position, name))
	})
}

var trimmers = map[string]func(s, what string) string{
	"strip": strings.Trim, "lstrip": strings.TrimLeft, "rstrip": strings.TrimRight,
	"removeprefix": strings.TrimPrefix, "removesuffix": strings.TrimSuffix,
}
