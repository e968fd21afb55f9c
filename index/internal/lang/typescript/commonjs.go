package typescript

import (
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/syntax"
)

func (x *extractor) isRequire(n syntax.Node) bool {
	t := x.Tree
	return t.Kind(n) == kCall && x.Is(t.Child(n, fCallee), "require") && t.Kind(t.NamedChild(t.Child(n, fArguments), 0)) == kString
}

// require walks a call of it that takes a member, or if that is none, all that the module exports.
func (x *extractor) require(call syntax.Node, member facts.NameID, at syntax.Node) facts.ExprID {
	t := x.Tree
	source := t.NamedChild(t.Child(call, fArguments), 0)
	if at == source {
		x.PopCall(x.identifier(t.Child(call, fCallee)), len(x.Operands))
	}
	return x.addImport(at, facts.Import{Module: x.name(source), Member: member, Whole: member == 0})
}

// requires binds a name or a pattern to a call of require, as an import would.
func (x *extractor) requires(pattern, call syntax.Node) {
	t := x.Tree
	whole := x.expr(call)
	if t.Kind(pattern) == kIdentifier {
		x.define(x.variable(pattern, false), facts.Def{Kind: facts.Imported, Value: whole})
		return
	}
	for c := range t.NamedChildren(pattern) {
		key, local := c, c
		if t.Kind(c) == kPair {
			key, local = t.Child(c, fKey), t.Child(c, fValue)
		}
		switch {
		case t.Kind(local) == kIdentifier && x.isName(key):
			x.define(x.variable(local, false), facts.Def{Kind: facts.Imported, Value: x.require(call, x.name(key), key)})
		case t.Kind(c) == kPair:
			x.destructure(local, facts.Def{Value: x.keyed(whole, key)}, x.local)
		default:
			x.eachName(c, func(name syntax.Node) { x.local(name, facts.Def{}) })
		}
	}
}

// ownExports stands for module.exports, as the module that imports itself.
func (x *extractor) ownExports(n syntax.Node) facts.ExprID {
	return x.addImport(n, facts.Import{Whole: true})
}

func (x *extractor) isOwnExports(n syntax.Node) bool {
	return x.Is(n, "module.exports") || x.Is(n, "exports") && !x.Scopes.Knows(x.name(n))
}

// escapingExports is ownExports where code gets hold of them, and so may add any name.
func (x *extractor) escapingExports(n syntax.Node) facts.ExprID {
	x.Decls[facts.Module].Flags |= facts.Dynamic
	return x.ownExports(n)
}

// exportKey returns the name in exports.name or exports["name"], or None.
func (x *extractor) exportKey(target syntax.Node) syntax.Node {
	t := x.Tree
	if !x.isOwnExports(t.Child(target, fObject)) {
		return syntax.None
	}
	if index := t.Child(target, fIndex); t.Kind(index) == kString && x.isName(index) {
		return index
	}
	return t.Child(target, fProperty)
}

// commonExport walks an assignment if it is an export of CommonJS.
func (x *extractor) commonExport(whole, n syntax.Node) bool {
	t := x.Tree
	target, value := t.Child(n, fLeft), x.unwrap(t.Child(n, fRight))
	for t.Kind(value) == kAssignment && (x.Is(t.Child(value, fLeft), "exports") || x.Is(t.Child(value, fLeft), "module.exports")) {
		if x.Is(target, "exports") {
			target = t.Child(value, fLeft)
		}
		value = x.unwrap(t.Child(value, fRight))
	}
	switch {
	case x.function != nil || value == syntax.None:
		return false
	case x.Is(target, "module.exports") && t.Kind(value) != kObject:
		x.exportValue(whole, syntax.None, x.Word(wholeExport), value)
		if name := t.Child(value, fName); t.Kind(value) == kIdentifier || x.isFunction(value) && name != syntax.None {
			x.wholeName = string(t.Text(max(value, name)))
		}
		return true
	case x.Is(target, "module.exports"):
		x.Govern(x.Open(facts.Simple, x.upTo(whole, value)), func() { x.exportMembers(value) })
	case x.exportKey(target) != syntax.None:
		x.exportChain(whole, x.exportKey(target), value)
	default:
		return false
	}
	x.commonJS = true
	return true
}

// pastExports returns the value in "module.exports = value", and whether it was so assigned.
func (x *extractor) pastExports(n syntax.Node) (value syntax.Node, exported bool) {
	t := x.Tree
	for value = n; t.Kind(value) == kAssignment && x.isOwnExports(t.Child(value, fLeft)); value = x.unwrap(t.Child(value, fRight)) {
		exported = exported || x.Is(t.Child(value, fLeft), "module.exports")
	}
	// Code goes on to add names to an object or a function through the variable.
	if !exported || t.Kind(value) != kCall && t.Kind(value) != kNew {
		return n, false
	}
	return value, true
}

// exportName exports a variable in place of the module.
func (x *extractor) exportName(name syntax.Node, span facts.Span) {
	x.Open(facts.Simple, span)
	x.exportAlias(x.Word(wholeExport), name)
	x.Decls[facts.Module].Flags |= facts.Dynamic
}

// exportChain exports a value under key, and under each name of exports.a = exports.b = value.
func (x *extractor) exportChain(whole, key, value syntax.Node) {
	t := x.Tree
	var others []syntax.Node
	for t.Kind(value) == kAssignment && x.exportKey(t.Child(value, fLeft)) != syntax.None {
		others, value = append(others, x.exportKey(t.Child(value, fLeft))), x.unwrap(t.Child(value, fRight))
	}
	if x.Is(value, "void 0") { // compilers announce the names that they assign later
		return
	}
	x.exportValue(whole, key, x.name(key), value)
	def := x.Bindings[len(x.Bindings)-1].Def
	if x.wholeName != "" {
		x.Bind(facts.Module, x.Word(attachedName(x.wholeName, x.Name(x.name(key)))), def)
	}
	for _, other := range others {
		x.Bind(x.holder, x.name(other), def)
	}
}

func (x *extractor) exportMembers(object syntax.Node) {
	t := x.Tree
	for c := range t.NamedChildren(object) {
		key, value := t.Child(c, fKey), x.unwrap(t.Child(c, fValue))
		switch t.Kind(c) {
		case kIdentifier:
			key, value = c, c
		case kMethod:
			key, value = t.Child(c, fName), c
		}
		if x.isName(key) && value != syntax.None {
			x.exportValue(c, key, x.name(key), value)
			continue
		}
		x.Open(facts.Simple, x.Span(c))
		if spread := t.NamedChild(c, 0); t.Kind(c) == kSpread && x.isRequire(spread) {
			x.Imports[x.Exprs[x.expr(spread)].A].Wildcard = true
		} else {
			x.operands(c)
			x.Decls[facts.Module].Flags |= facts.Dynamic
		}
	}
}
