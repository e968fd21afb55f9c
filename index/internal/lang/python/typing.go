package python

import (
	"strings"

	"github.com/faultline/faultline/index/internal/lang"
	"github.com/faultline/faultline/index/internal/link"
)

var (
	typingLibraries = lang.Words("builtins typing typing_extensions collections contextlib dataclasses asyncio queue")

	collectionTypes = lang.Words(`list set frozenset deque sequence mutablesequence iterable iterator collection generator
		asynciterable asynciterator asyncgenerator abstractset mutableset reversible keysview valuesview`)
	mappingTypes = lang.Words("dict mapping mutablemapping defaultdict ordereddict chainmap userdict")
	// qualifiers say something about a type and leave it as it is.
	qualifiers = lang.Words("annotated classvar final required notrequired readonly initvar")
)

// typingForm reads the generic types of the standard library. Their names
// differ between modules only in case.
func typingForm(e *link.Evaluator, form *link.Value, subscripts []*link.Value) (*link.Value, bool) {
	library, name := form.Origin()
	if !typingLibraries[library] {
		return nil, false
	}
	arg := func(i int) *link.Value {
		if i < 0 || i >= len(subscripts) {
			return nil
		}
		return e.AsType(subscripts[i])
	}
	switch name = strings.ToLower(name); name {
	case "callable":
		return link.Wrap(link.Lambda, arg(1)), true
	case "any", "literal", "typealias", "noreturn", "never", "typeguard", "typeis":
		return nil, true
	case "optional":
		return link.Optional(arg(0)), true
	case "union":
		return link.UnionOf(e.AsTypes(subscripts)...), true
	case "self":
		return link.SelfType, true
	case "type":
		return link.ClassOf(arg(0)), len(subscripts) > 0
	case "tuple":
		if len(subscripts) == 0 || subscripts[len(subscripts)-1].Is(link.Ellipsis) {
			return link.Wrap(link.Collection, arg(0)), true
		}
		return link.TupleOf(e.AsTypes(subscripts)...), true
	case "awaitable", "coroutine", "task", "future":
		return link.Wrap(link.Awaitable, arg(len(subscripts)-1)), true
	case "contextmanager", "asynccontextmanager", "abstractcontextmanager", "abstractasynccontextmanager":
		return link.Wrap(link.Context, arg(0)), len(subscripts) > 0
	}
	switch {
	case qualifiers[name]:
		return arg(0), true
	case collectionTypes[name]:
		return link.Wrap(link.Collection, arg(0)), true
	case mappingTypes[name]:
		return link.MappingOf(arg(0), arg(1)), true
	}
	return nil, false
}

func callTyping(c link.Call, name string) *link.Value {
	switch name {
	case "TypeVar":
		return link.New(link.Value{Kind: link.TypeVar, Text: c.Literal(0, "name"), Of: c.AsType(c.Value(-1, "bound"))})
	case "NewType":
		return link.Wrap(link.Type, c.AsType(c.Value(1, "tp")))
	case "cast":
		return c.AsType(c.Value(0, "typ"))
	}
	return nil
}
