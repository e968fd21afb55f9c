package python

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/faultline/faultline/index/internal/lang"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
)

var (
	str     = link.ForeignOf("builtins.str")
	number  = link.ForeignOf("builtins.int")
	boolean = link.ForeignOf("builtins.bool")

	builtins = func() map[string]*link.Value {
		values := map[string]*link.Value{}
		for name := range builtinNames {
			values[name] = &link.Value{Kind: link.External, Text: "builtins." + name}
		}
		return values
	}()
)

// factories return instances of the standard library's own classes, though
// their names do not show it.
var factories = lang.Words(`builtins.open builtins.bytes builtins.bytearray builtins.float builtins.object
	logging.getLogger re.compile re.match re.search re.fullmatch uuid.uuid4 hashlib.md5 hashlib.sha1 hashlib.sha256 hmac.new
	datetime.datetime datetime.date datetime.time datetime.timedelta datetime.datetime.now datetime.datetime.utcnow
	datetime.datetime.fromisoformat datetime.datetime.fromtimestamp datetime.datetime.strptime datetime.date.today
	urllib.parse.urlparse urllib.parse.urlsplit base64.b64encode base64.b64decode sqlite3.connect socket.socket`)

var (
	textFunctions = lang.Words("builtins.str builtins.repr builtins.format json.dumps os.getenv os.environ.get os.path.join re.sub")
	textMethods   = lang.Words(`capitalize casefold center decode encode expandtabs format format_map join ljust lower lstrip
		removeprefix removesuffix replace rjust rstrip strip swapcase title translate upper zfill`)
	splitMethods = lang.Words("split rsplit splitlines partition rpartition")
)

func callStandard(c link.Call) *link.Value {
	if receiver, name := c.Method(); receiver != nil {
		return callBuiltinMethod(c, receiver, name)
	}
	if !c.Callee.Is(link.External) {
		return nil
	}
	switch library, name := c.Callee.Origin(); {
	case factories[c.Callee.Text]:
		return link.ForeignOf(c.Callee.Text)
	case textFunctions[c.Callee.Text]:
		return str
	case library == "builtins":
		return callBuiltin(c, name)
	case library == "typing", library == "typing_extensions":
		return callTyping(c, name)
	}
	switch c.Callee.Text {
	case "copy.copy", "copy.deepcopy", "dataclasses.replace", "asyncio.create_task", "asyncio.ensure_future", "asyncio.wait_for":
		return c.Value(0, "")
	case "asyncio.run":
		if v := c.Value(0, ""); v.Is(link.Awaitable) {
			return v.Of
		}
	case "contextlib.closing", "contextlib.aclosing", "contextlib.nullcontext":
		return link.Wrap(link.Context, c.Value(0, ""))
	case "collections.deque", "itertools.islice", "itertools.cycle", "random.sample":
		return link.Wrap(link.Collection, c.Element(c.Value(0, "")))
	case "itertools.chain":
		return link.Wrap(link.Collection, link.UnionOf(elements(c)...))
	case "random.choice":
		return c.Element(c.Value(0, ""))
	case "collections.defaultdict":
		return link.MappingOf(nil, c.AsType(c.Value(0, "")))
	case "collections.OrderedDict":
		return link.MappingOf(nil, nil)
	}
	return nil
}

func callBuiltin(c link.Call, name string) *link.Value {
	switch name {
	case "super":
		return c.SuperAt(c.Source, c.Site)
	case "type":
		if len(c.Args()) == 1 {
			return link.ClassOf(c.Value(0, ""))
		}
	case "int", "len":
		return number
	case "bool", "isinstance":
		return boolean
	case "list", "set", "frozenset", "tuple", "sorted", "reversed", "iter", "aiter":
		return link.Wrap(link.Collection, c.Element(c.Value(0, "")))
	case "filter":
		return link.Wrap(link.Collection, c.Element(c.Value(1, "")))
	case "map":
		return link.Wrap(link.Collection, c.Result(c.Value(0, "")))
	case "range":
		return link.Wrap(link.Collection, number)
	case "enumerate":
		return link.Wrap(link.Collection, link.TupleOf(number, c.Element(c.Value(0, ""))))
	case "zip":
		return link.Wrap(link.Collection, link.TupleOf(elements(c)...))
	case "next", "anext":
		return c.Element(c.Value(0, ""))
	case "min", "max":
		if c.Arg(1, "") == 0 {
			return c.Element(c.Value(0, ""))
		}
		return link.UnionOf(c.Value(0, ""), c.Value(1, ""))
	case "dict":
		if v := c.Value(0, ""); v.Is(link.Mapping) {
			return v
		}
		return link.MappingOf(nil, nil)
	case "getattr":
		if name := c.Literal(1, ""); name != "" {
			return link.UnionOf(c.Member(c.Value(0, ""), name).Value)
		}
	case "staticmethod", "classmethod":
		return c.Value(0, "").With(decorators["builtins."+name])
	}
	return nil
}

// elements returns the item of each positional argument.
func elements(c link.Call) (items []*link.Value) {
	for i := 0; c.Arg(i, "") != 0; i++ {
		items = append(items, c.Element(c.Value(i, "")))
	}
	return items
}

func callBuiltinMethod(c link.Call, receiver *link.Value, name string) *link.Value {
	switch {
	case receiver.Is(link.Collection):
		switch name {
		case "pop", "popleft":
			return c.Element(receiver)
		case "copy", "union", "difference", "intersection":
			return receiver
		}
	case receiver.Is(link.Mapping):
		switch name {
		case "get", "pop", "setdefault":
			// A default tells nothing of the values that are there.
			return link.Entry(receiver, c.Literal(0, "")).Map(func(v *link.Value) *link.Value { return link.UnionOf(v, c.Value(1, "")) })
		case "keys":
			return link.Wrap(link.Collection, receiver.Arg(0))
		case "values":
			return link.Wrap(link.Collection, receiver.Arg(1))
		case "items":
			return link.Wrap(link.Collection, link.TupleOf(receiver.Args...))
		case "copy":
			return receiver
		}
	case name == "enter_context", name == "enter_async_context":
		return c.Entered(c.Value(0, ""), name != "enter_context")
	case receiver.Text == str.Text && textMethods[name]:
		return str
	case receiver.Text == str.Text && splitMethods[name]:
		return link.Wrap(link.Collection, str)
	}
	return nil
}

// constructExternal goes by the convention that only classes are capitalised.
// It can make a call external, and never makes an edge.
func constructExternal(c link.Call) *link.Value {
	_, name := c.Callee.Origin()
	if first, _ := utf8.DecodeRuneInString(name); c.Callee.Is(link.External) && unicode.IsUpper(first) {
		return link.ForeignOf(c.Callee.Text)
	}
	return nil
}

func standardMember(_ *link.Evaluator, receiver *link.Value, name string) *link.Value {
	switch name {
	case "__class__":
		return link.ClassOf(receiver)
	case "__name__", "__qualname__":
		return str
	}
	return nil
}

func standardElement(e *link.Evaluator, v *link.Value) *link.Value {
	if v.Is(link.Class) && e.Inherits(v, isEnum) {
		return e.AsType(v)
	}
	return nil
}

// decorators leave the arguments of a function alone.
var decorators = map[string]link.Traits{
	"builtins.staticmethod":          link.Static,
	"builtins.classmethod":           link.ClassMethod,
	"contextlib.contextmanager":      link.Manager,
	"contextlib.asynccontextmanager": link.Manager,
}

var transparentDecorators = lang.Words(`abc.abstractmethod functools.wraps functools.cache functools.lru_cache atexit.register
	typing.final typing.override typing.no_type_check typing_extensions.final typing_extensions.override
	typing_extensions.deprecated warnings.deprecated`)

func standardDecorator(_ *link.Evaluator, decorator *link.Value) (link.Traits, bool) {
	if !decorator.Is(link.External) {
		return 0, false
	}
	if _, name := decorator.Origin(); strings.HasSuffix(name, "property") {
		return link.Property, true
	}
	traits, known := decorators[decorator.Text]
	return traits, known || transparentDecorators[decorator.Text]
}

// isPlainField reports whether a class body declares a field that is not private.
func isPlainField(f *facts.File, id facts.DeclID) bool {
	d := &f.Decls[id]
	return d.Kind == facts.Field && f.Stmts[d.Stmt].Owner == id && !strings.HasPrefix(f.Name(d.Name), "_")
}
