package typescript

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/faultline/faultline/index/internal/lang"
	"github.com/faultline/faultline/internal/syntax"
)

// A function that serves requests is a declaration of its own wherever it is
// written, or all the routes of one set-up function would reach the same code.
// Only the text tells which those are, but a mistake costs no more than a symbol.

var (
	registrars = lang.Words("get post put patch delete head options all use on route param ws openapi addHook createHandlers")
	// commonMethods are as often those of an emitter or a promise.
	commonMethods = lang.Words("on all")
	holders       = map[syntax.Kind]bool{
		kWrapper: true, kAs: true, kSatisfies: true, kTernary: true, kArray: true, kArguments: true, kPair: true, kObject: true, kCall: true,
	}
	// The usual names of a handler's first parameter, and of its second.
	requestNames  = lang.Words("req request c ctx context")
	responseNames = lang.Words("res resp response reply rep next")
)

// maxWrappers bounds the nodes between a handler and the call that registers it.
const maxWrappers = 10

// registeredAs returns a name for a function that serves requests, and otherwise "".
// It may be behind wrappers, in a list or among options.
func (x *extractor) registeredAs(function syntax.Node) string {
	t := x.Tree
	first, second := x.firstParameters(function)
	sure := responseNames[second] && (first == "" || requestNames[first])
	likely := sure || requestNames[first] || first == "" && x.has(function, tAsync)
	var key, wrapper, path string
	for n, steps := x.parent(function), 0; steps < maxWrappers && holders[t.Kind(n)]; n, steps = x.parent(n), steps+1 {
		switch t.Kind(n) {
		case kPair:
			key = cmp.Or(key, x.Name(x.name(t.Child(n, fKey))))
		case kObject:
			path = cmp.Or(path, x.pathOption(n))
		case kCall:
			verb, registers := x.registrar(n)
			if visitors[verb] || t.Start(function) < t.Start(t.Child(n, fArguments)) {
				return ""
			}
			if !registers {
				wrapper, path = cmp.Or(wrapper, verb), cmp.Or(path, x.label(x.firstArgument(n)))
				continue
			}
			path = cmp.Or(x.pathArgument(n), path)
			if sure || key == "handler" || key == "" && strings.HasPrefix(path, "/") || likely && (first != "" || !commonMethods[verb]) {
				return verb + "(" + path + ")"
			}
		}
	}
	// Outside a function, a variable or a field stands for it.
	if holder := cmp.Or(key, wrapper); x.function != nil && holder != "" && (sure || key == "handler" && strings.HasPrefix(path, "/")) {
		return holder + "(" + path + ")"
	}
	return ""
}

// firstParameters returns their names, without the underscore that marks one as unused.
func (x *extractor) firstParameters(function syntax.Node) (first, second string) {
	x.eachParameter(function, func(position int, p parameter) {
		if position > 1 || x.Tree.Kind(p.pattern) != kIdentifier {
			return
		}
		if name := string(bytes.TrimLeft(x.Tree.Text(p.pattern), "_")); position == 0 {
			first = name
		} else {
			second = name
		}
	})
	return first, second
}

func (x *extractor) parent(n syntax.Node) syntax.Node {
	for above := n - 1; above > syntax.Root; above-- {
		if x.Tree.After(above) > n {
			return above
		}
	}
	return syntax.Root
}

// registrar returns the name of what a call is of, and whether a router has such a method.
func (x *extractor) registrar(call syntax.Node) (verb string, registers bool) {
	t := x.Tree
	switch callee := t.Child(call, fCallee); t.Kind(callee) {
	case kIdentifier:
		return string(t.Text(callee)), false
	case kMember:
		verb = string(t.Text(t.Child(callee, fProperty)))
		return verb, registrars[verb]
	case kSubscript:
		return "route", true
	}
	return "", false
}

// pathArgument returns the path that a call is given, or the name that holds it.
func (x *extractor) pathArgument(call syntax.Node) string {
	t := x.Tree
	first, second := x.firstArgument(call), t.NamedChild(t.Child(call, fArguments), 1)
	if path := x.label(second); strings.HasPrefix(path, "/") {
		return path // after its methods
	}
	if kind := t.Kind(first); second != syntax.None && (kind == kIdentifier || kind == kMember) {
		if text := t.Text(first); len(text) <= longestName && !bytes.ContainsAny(text, " \t\n(") {
			return string(text)
		}
	}
	return x.label(first)
}

func (x *extractor) pathOption(object syntax.Node) string {
	for c := range x.Tree.NamedChildren(object) {
		if key := x.Tree.Child(c, fKey); x.Is(key, "url") || x.Is(key, "path") {
			return x.label(x.Tree.Child(c, fValue))
		}
	}
	return ""
}
