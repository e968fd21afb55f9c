package python

import (
	"github.com/faultline/faultline/index/internal/inspect"
	"github.com/faultline/faultline/index/internal/lang"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/shape"
)

var (
	resultKinds = map[string]shape.Kind{
		"str": shape.Text, "repr": shape.Text, "int": shape.Number, "float": shape.Number, "len": shape.Number, "bool": shape.Boolean,
		"list": shape.List, "sorted": shape.List, "set": shape.Set, "frozenset": shape.Set, "tuple": shape.Tuple, "dict": shape.Mapping,
		"map": shape.Iterator, "filter": shape.Iterator, "zip": shape.Iterator, "enumerate": shape.Iterator, "iter": shape.Iterator, "reversed": shape.Iterator,
	}
	coroutines = lang.Words("sleep to_thread wait wait_for")
	futures    = lang.Words("create_task ensure_future gather run_in_executor shield wrap_future")
	// seekers give None for what they do not find. Only a Warning can come of their names.
	seekers = lang.Words("first afirst last one_or_none scalar_one_or_none fetchone find_one")
)

func resultShape(in *inspect.Inspector, c link.Call) shape.Any {
	mayBeNone := shape.Anything.Or(in.Of(shape.Nothing))
	library, name := c.Callee.Origin()
	switch receiver, method := c.Method(); {
	case library == "builtins" && name == "dict" && c.Arg(0, "") == 0:
		return in.Keywords(c)
	case library == "builtins" && resultKinds[name] != 0:
		return in.Of(resultKinds[name])
	case library == "builtins" && name == "next" && c.Arg(1, "") != 0:
		return shape.Anything.Or(in.Value(c.Source, c.Arg(1, "")))
	case library == "asyncio" && coroutines[name]:
		return in.Of(shape.Awaitable)
	case library == "asyncio" && futures[name], method == "run_in_executor":
		return in.Named("future")
	case library == "itertools" && name != "tee":
		return in.Of(shape.Iterator)
	case library == "json" && name == "dumps", receiver.Is(link.Foreign) && receiver.Text == str.Text && textMethods[method] && method != "encode":
		return in.Of(shape.Text)
	case seekers[method], library == "re" && (name == "match" || name == "search" || name == "fullmatch"), library == "os" && name == "getenv" && len(c.Args()) == 1:
		return mayBeNone
	case method == "get" && receiver.Is(link.Mapping) && len(c.Args()) == 1:
		return mayBeNone
	}
	return nil
}

// consumers says what the standard library does with a first argument.
var consumers = map[string]shape.Op{
	"builtins.len": shape.Measure, "builtins.reversed": shape.Reverse, "random.choice": shape.Measure, "random.shuffle": shape.Measure, "random.sample": shape.Measure,
	"builtins.next": shape.Advance, "builtins.bool": shape.Test, "builtins.str": shape.Format, "builtins.print": shape.Format,
	"builtins.round": shape.Compute, "builtins.abs": shape.Compute, "builtins.int": shape.Add, "builtins.float": shape.Add, "builtins.range": shape.Compute,
	"json.dumps": shape.Serialise, "json.dump": shape.Serialise, "asyncio.run": shape.Await, "asyncio.create_task": shape.Await,
	"asyncio.ensure_future": shape.Await, "asyncio.wait_for": shape.Await, "asyncio.gather": shape.Await, "asyncio.shield": shape.Await,
}

var (
	iterators        = lang.Words("all any enumerate frozenset iter list set sorted sum tuple")
	iteratingMethods = lang.Words("extend join union intersection difference writelines")
	awaitingMethods  = lang.Words("run_until_complete create_task")
	inspectors       = lang.Words("isinstance hasattr type id callable getattr")
)

func needs(c link.Call, position int) (shape.Op, bool) {
	library, name := c.Callee.Origin()
	switch receiver, method := c.Method(); {
	case position == 0 && awaitingMethods[method]:
		return shape.Await, true
	case position == 0 && iteratingMethods[method] && (receiver.Is(link.Collection) || receiver.Is(link.Foreign) && receiver.Text == str.Text):
		return shape.Iterate, true
	case !c.Callee.Is(link.External) || position < 0:
		return 0, false
	case library == "builtins" && inspectors[name], library == "inspect":
		return 0, true
	case library == "builtins" && (position == 0 && iterators[name] || name == "zip" || position > 0 && (name == "map" || name == "filter")),
		library == "builtins" && (name == "min" || name == "max") && c.Arg(1, "") == 0, library == "itertools" && (name == "chain" || name == "islice" && position == 0):
		return shape.Iterate, true
	}
	op, known := consumers[c.Callee.Text]
	return op, known && (position == 0 || name == "gather" || name == "print")
}

func visitor(c link.Call, position int, keyword string) (op shape.Op, collects bool) {
	library, name := c.Callee.Origin()
	switch _, method := c.Method(); {
	case keyword == "key" && (method == "sort" || library == "builtins"):
		return shape.Compute, false
	case library == "builtins" && name == "filter" && position == 0:
		return shape.Test, false
	}
	return 0, false
}
