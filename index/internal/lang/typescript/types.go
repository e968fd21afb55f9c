package typescript

import (
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/syntax"
)

// typeStatement walks an interface, or an alias of a type.
func (x *extractor) typeStatement(whole, n syntax.Node) {
	t := x.Tree
	name, body := t.Child(n, fName), x.unwrap(max(t.Child(n, fBody), t.Child(n, fValue)))
	if name == syntax.None {
		return
	}
	x.Apart[whole] = true
	d := facts.Decl{Kind: facts.Class, Form: facts.Interface, Name: x.name(name), Pos: t.Start(name), Span: x.Span(whole)}
	if t.Kind(body) == kObjectType && !x.isDictionary(body) || t.Kind(n) == kInterface {
		id := x.Declare(d, x.upTo(whole, body), func(id facts.DeclID) { x.scoped(func() { x.interfaceBody(id, n, body) }) })
		x.defineType(d.Name, x.DeclaredDef(id))
		return
	}
	def := facts.Def{Name: d.Name}
	d.Kind, d.BodyHash = facts.Variable, x.hash(body)
	def.Decl = x.Declare(d, d.Span, func(facts.DeclID) {
		x.scoped(func() {
			operands := []facts.ExprID{0}
			for _, variable := range x.List(x.typeParameters(t.Child(n, fTypeParameters))) {
				operands = append(operands, facts.ExprID(variable))
			}
			operands[0] = x.typeExpr(body)
			def.Value = x.Operate(formAlias, n, operands...)
		})
	})
	x.defineType(d.Name, x.addDef(def))
}

func (x *extractor) interfaceBody(id facts.DeclID, n, body syntax.Node) {
	t := x.Tree
	defer x.notExporting()()
	typeParams, extends, mark := x.typeParameters(t.Child(n, fTypeParameters)), t.ChildOfKind(n, kExtendsTypes), len(x.Operands)
	for base := range t.NamedChildren(extends) {
		x.Push(x.typeExpr(base))
	}
	x.pushIndexSignature(body)
	bases := x.PopList(mark)
	x.Decls[id].TypeParams, x.Decls[id].Bases, x.Decls[id].HeaderHash = typeParams, bases, x.hash(extends)
	x.members(id, body)
}

func (x *extractor) isDictionary(objectType syntax.Node) bool {
	return x.has(objectType, kIndexSignature) && x.Tree.NamedChild(objectType, 1) == syntax.None
}

// pushIndexSignature adds the base that gives a type its other members, if it has one.
func (x *extractor) pushIndexSignature(body syntax.Node) {
	t := x.Tree
	index := t.ChildOfKind(body, kIndexSignature)
	if index == syntax.None {
		return
	}
	x.scoped(func() {
		if mapped := t.ChildOfKind(index, kMapped); mapped != syntax.None {
			x.typeExpr(t.Child(mapped, fType))
			x.local(t.Child(mapped, fName), facts.Def{})
		}
		x.Push(x.Compose("Record", index, x.Leaf(facts.Form, index, x.Word("string")), x.typeExpr(t.Child(index, fType))))
	})
}

// typeExpr walks a type, and returns none only for None.
func (x *extractor) typeExpr(n syntax.Node) facts.ExprID {
	t := x.Tree
	switch n = x.unwrap(n); t.Kind(n) {
	case syntax.Dropped:
		return 0
	case kTypeName, kIdentifier:
		return x.inType(x.Use(t.Start(n), x.name(n)))
	case kMember:
		return x.inType(x.typePath(n))
	case kGenericType:
		return x.withTypeArguments(x.typeExpr(t.Child(n, fName)), n)
	case kPredefined:
		return x.Leaf(facts.Form, n, x.name(n))
	case kString, kNumber, kBoolean:
		return x.Leaf(facts.Form, n, x.Word("literal"))
	case kNothing:
		return x.Leaf(facts.Nothing, n, 0)
	case kArrayType:
		return x.Compose("Array", n, x.typeExpr(t.NamedChild(n, 0)))
	case kTupleType:
		return x.Compose(formTuple, n, x.typeList(nil, n, syntax.Dropped)...)
	case kUnionType:
		return x.Compose(formUnion, n, x.typeList(nil, n, kUnionType)...)
	case kIntersectionType:
		return x.Compose(formIntersection, n, x.typeList(nil, n, kIntersectionType)...)
	case kFunctionType, kConstructorType:
		return x.functionType(n)
	case kObjectType:
		return x.objectType(n)
	case kTypeQuery:
		return x.Operate(formTypeOf, n, x.typePath(t.NamedChild(n, 0)))
	case kLookupType:
		object, key := x.typeExpr(t.NamedChild(n, 0)), x.unwrap(t.NamedChild(n, 1))
		if t.Kind(key) == kString {
			return x.Operate(formLookup, n, object, x.expr(key))
		}
		return x.Operate(formLookup, n, object, x.typeExpr(key))
	case kParameter, kOptionalParameter: // a labelled item of a tuple
		return x.typeExpr(t.Child(n, fType))
	case kPredicate:
		return x.predicate(n, syntax.None)
	case kInfer:
		x.local(t.NamedChild(n, 0), facts.Def{})
	default:
		x.scoped(func() { x.typeList(nil, n, syntax.Dropped) })
	}
	return x.Leaf(facts.Opaque, n, 0)
}

// typePath walks a dotted name in a type. There import() is the module itself,
// and React needs no import.
func (x *extractor) typePath(n syntax.Node) facts.ExprID {
	t := x.Tree
	switch source := t.NamedChild(t.Child(n, fArguments), 0); {
	case t.Kind(t.Child(n, fCallee)) == kImportKeyword && t.Kind(source) == kString:
		return x.addImport(source, facts.Import{Module: x.name(source)})
	case t.Kind(n) == kMember && t.NamedChild(n, 1) != syntax.None:
		name := t.NamedChild(n, 1)
		return x.Named(facts.Member, name, x.name(name), x.typePath(t.NamedChild(n, 0)))
	case x.Is(n, "React") && !x.Scopes.Knows(x.name(n)):
		return x.Leaf(facts.Form, n, x.Word("react"))
	}
	return x.expr(n)
}

// predicate walks the result of a type guard or an assertion. Only one about the
// receiver or the first parameter is kept.
func (x *extractor) predicate(n, firstParameter syntax.Node) facts.ExprID {
	t := x.Tree
	predicate := n
	for predicate < t.After(n)-1 && t.Child(predicate, fType) == syntax.None {
		predicate++
	}
	proven, subject := x.typeExpr(t.Child(predicate, fType)), t.Child(predicate, fName)
	if proven != 0 && (x.Is(subject, "this") || x.Is(subject, string(t.Text(firstParameter)))) {
		return x.Compose(formGuard, n, proven)
	}
	return x.Leaf(facts.Form, n, x.Word("boolean"))
}

// resultType walks the annotation of a function's result.
func (x *extractor) resultType(function, annotation syntax.Node) facts.ExprID {
	t := x.Tree
	if t.Kind(annotation) == kPredicate {
		return x.predicate(annotation, t.Child(t.NamedChild(t.Child(function, fParameters), 0), fPattern))
	}
	return x.typeExpr(annotation)
}

func (x *extractor) inType(id facts.ExprID) facts.ExprID {
	x.Exprs[id].Flags |= facts.InType
	return id
}

// typeList appends the types in n, flattening those of the kind same.
func (x *extractor) typeList(types []facts.ExprID, n syntax.Node, same syntax.Kind) []facts.ExprID {
	for c := range x.Tree.NamedChildren(n) {
		if x.Tree.Kind(c) == same {
			types = x.typeList(types, c, same)
		} else {
			types = append(types, x.typeExpr(c))
		}
	}
	return types
}

// withTypeArguments gives generic those that n has, if any.
func (x *extractor) withTypeArguments(generic facts.ExprID, n syntax.Node) facts.ExprID {
	if args := x.Tree.Child(n, fTypeArguments); args != syntax.None && generic != 0 {
		return x.Instantiate(generic, args, x.typeList(nil, args, syntax.Dropped)...)
	}
	return generic
}

// functionType walks anything that has parameters and a result, as a type.
func (x *extractor) functionType(n syntax.Node) (id facts.ExprID) {
	t := x.Tree
	x.scoped(func() {
		x.typeParameters(t.Child(n, fTypeParameters))
		types := []facts.ExprID{0}
		x.eachParameter(n, func(_ int, p parameter) { types = append(types, x.typeExpr(p.annotation)) })
		types[0] = x.resultType(n, max(t.Child(n, fResult), t.Child(n, fType)))
		id = x.Compose(formFunction, n, types...)
	})
	return id
}

// objectType walks a type that is written in place. Its members have no statements.
func (x *extractor) objectType(n syntax.Node) facts.ExprID {
	t, mark := x.Tree, len(x.Operands)
	if x.pushIndexSignature(n); x.isDictionary(n) {
		dictionary := x.Operands[mark]
		x.Operands = x.Operands[:mark]
		return dictionary
	}
	id := x.nameless(facts.Interface, n)
	for c := range t.NamedChildren(n) {
		name := t.Child(c, fName)
		if t.Kind(c) == kCallSignature {
			x.Push(x.functionType(c))
		}
		if t.Kind(c) != kField && t.Kind(c) != kMethod || !x.isName(name) {
			continue
		}
		def := facts.Def{Name: x.name(name), Decl: x.bareDecl(facts.Field, name, x.Span(c))}
		if t.Kind(c) == kMethod {
			def.Type = x.functionType(c)
		} else {
			def.Type = x.typeExpr(t.Child(c, fType))
		}
		field := &x.Decls[def.Decl]
		if field.Parent, field.Type, field.TypeHash = id, def.Type, x.hash(c); x.has(c, tQuestion) {
			field.Flags = facts.Optional
		}
		x.Bind(id, def.Name, x.AddDef(def))
	}
	x.Decls[id].Bases = x.PopList(mark)
	return x.inType(x.Mention(id))
}
