package replay

import (
	"slices"
	"strconv"
	"strings"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// Value is nil if it is unknown, and otherwise a string, a bool, a *link.Value for a
// module, class or external name, or one of the types below.
type Value any

// Hole stands for the part of a string that is unknown.
const Hole = graph.Hole

// None is null, and an argument or option that is absent.
var None Value = none{}

// Native is a function that a framework's rules supply.
type Native func(*Call) Value

type (
	none   struct{}
	number string // as it is written
	list   struct{ items []lazy }
	dict   struct {
		keys   []Value
		values []lazy
		rest   Probe // that is spread into it
	}
	// choice is any of several values, one from each arm of a condition.
	choice struct{ values []Value }
	// closure is a function or a lambda, with the frame that it was written in.
	closure struct {
		function graph.Symbol
		lambda   facts.ExprID
		frame    *frame
		self     Value
	}
	// product is a function, or something unknown, with the call that made it.
	// A handler is often that of a wrapper.
	product struct {
		call           *Call
		callee, result Value
	}
	// above is an object as the bases of one of its classes see it.
	above struct {
		object *Object
		class  graph.Symbol
	}
)

// code tells one function or lambda from another.
type code struct {
	source *graph.Source
	region region
}

func (c *closure) code() code { return code{c.frame.source, c.region()} }

func (c *closure) region() region {
	if c.lambda != 0 {
		return lambdaRegion(c.frame.source.Facts, c.lambda)
	}
	return statementRegion(c.frame.source.Facts, c.function.Decl().Stmt)
}

func (c *closure) results() int {
	if c.lambda != 0 {
		return 1
	}
	return int(c.function.Decl().Results) - 1
}

// IsUnknown reports whether nothing is known of v, but perhaps the call that made it.
func IsUnknown(v Value) bool {
	if made, ok := v.(*product); ok {
		return IsUnknown(made.result)
	}
	return v == nil
}

// IsFunction reports whether v is surely a function of the workspace.
func IsFunction(v Value) bool {
	if made, ok := v.(*product); ok {
		return IsFunction(made.result)
	}
	_, ok := v.(*closure)
	return ok
}

// Arity returns the number of parameters of a function, and otherwise zero.
func Arity(v Value) int {
	switch v := v.(type) {
	case *product:
		return Arity(v.result)
	case *closure:
		if v.lambda == 0 {
			return len(v.function.Params())
		}
		_, params := v.frame.source.Facts.Callback(v.lambda)
		return len(params)
	}
	return 0
}

// IsList reports whether v is a list whose items are known.
func IsList(v Value) bool {
	_, ok := v.(*list)
	return ok
}

// get returns the last value of a key, or nil.
func (d *dict) get(key string) lazy {
	for i, k := range slices.Backward(d.keys) {
		if text, ok := k.(string); ok && text == key {
			return d.values[i]
		}
	}
	return nil
}

// dictOf returns the entries of a dictionary or of an object that is written out, or nil.
func dictOf(v Value) *dict {
	object, ok := v.(*Object)
	if !ok || object.program == nil || object.program.nesting >= maxNesting {
		d, _ := v.(*dict)
		return d
	}
	object.program.nesting++ // two objects may be spread into each other
	defer func() { object.program.nesting-- }()
	d, class := new(dict), object.Class.Symbol
	bindings := slices.Clone(class.Source.Facts.BindingsOf(class.Index))
	slices.SortFunc(bindings, func(a, b facts.Binding) int { return int(a.Def - b.Def) })
	for _, base := range slices.Backward(class.Source.Facts.List(class.Decl().Bases)) {
		if spread := dictOf(object.program.eval(object.frames[class], facts.ExprID(base))); spread != nil {
			d.keys, d.values = append(d.keys, spread.keys...), append(d.values, spread.values...)
		}
	}
	for _, b := range bindings {
		name := class.Source.Facts.Name(b.Name)
		d.keys, d.values = append(d.keys, name), append(d.values, func() Value { return object.program.Member(object, name) })
	}
	return d
}

// Pairs returns each key or position of v with its item, as a list. An unknown v has one unknown pair.
func Pairs(v Value) (pairs []Value) {
	if d := dictOf(v); d != nil {
		for i, key := range d.keys {
			pairs = append(pairs, &list{[]lazy{known(key), d.values[i]}})
		}
		return pairs
	}
	for i, item := range Items(v) {
		pairs = append(pairs, ListOf(number(strconv.Itoa(i)), item))
	}
	return pairs
}

// Flatten returns the items of the lists among values, however deep, and the others as they are.
func Flatten(values []Value) (flat []Value) {
	var add func(values []Value, depth int)
	add = func(values []Value, depth int) {
		for _, v := range values {
			if IsList(v) && depth < maxCallDepth {
				add(Items(v), depth+1)
			} else {
				flat = append(flat, v)
			}
		}
	}
	add(values, 0)
	return flat
}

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

// Alternatives returns what v may be, one from each arm of a condition.
func Alternatives(v Value) []Value {
	if c, ok := v.(*choice); ok {
		return c.values
	}
	return []Value{v}
}

// Either returns any one of values. Strings that disagree are unknown.
func Either(values ...Value) Value {
	var all []Value
	unknown := false
	for _, v := range values {
		for _, alternative := range Alternatives(v) {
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
		return None
	case len(all) == 0, slices.ContainsFunc(all, isString) && (unknown || len(all) > 1):
		return nil
	case len(all) == 1:
		return all[0]
	}
	return &choice{all}
}

func isProduct(v Value) bool {
	_, ok := v.(*product)
	return ok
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
	for _, alternative := range Alternatives(v) {
		switch v := alternative.(type) {
		case *list:
			for _, item := range v.items {
				items = append(items, item())
			}
		case *dict:
			items = append(items, v.keys...)
		case none:
		case *product:
			items = append(items, v)
		default:
			items = append(items, nil)
		}
	}
	return items
}

// ListOf returns a list of items.
func ListOf(items ...Value) Value { return listOf(items...) }

func listOf(items ...Value) *list {
	l := new(list)
	for _, item := range items {
		l.items = append(l.items, known(item))
	}
	return l
}

// Routers returns the routers that v may be.
func Routers(v Value) (routers []*Router) {
	for _, alternative := range Alternatives(v) {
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
		return slices.ContainsFunc(l.items[:min(len(l.items), maxWrapped)], func(item lazy) bool { return len(Routers(item())) > 0 })
	}
	object, isObject := v.(*Object)
	return len(Routers(v)) > 0 || isObject && object.setsUp
}
