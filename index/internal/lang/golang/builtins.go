package golang

import (
	"go/token"
	"slices"
	"strconv"
	"strings"

	"github.com/faultline/faultline/index/internal/lang"
	"github.com/faultline/faultline/index/internal/link"
)

var standardLibrary = link.Library{Call: callStandard, Member: standardMember, Element: standardElement, Type: standardType, Supplies: standardBase}

const builtinPrefix = "builtin."

// Error is a value of the type error.
var Error = link.ForeignOf("builtin.error")

var (
	str     = link.ForeignOf("builtin.string")
	number  = link.ForeignOf("builtin.int")
	boolean = link.ForeignOf("builtin.bool")
	// outside is a value of some type that is not the workspace's. As a library
	// cannot name those, that is all it can return unless it is generic.
	outside = link.ForeignOf("?")

	builtins = func() map[string]*link.Value {
		values := map[string]*link.Value{}
		for name := range lang.Words(`any append bool byte cap clear close comparable complex complex128 complex64 copy delete error float32
			float64 imag int int16 int32 int64 int8 len make max min new panic print println real recover rune string uint uint16 uint32
			uint64 uint8 uintptr`) {
			values[name] = &link.Value{Kind: link.External, Text: builtinPrefix + name}
		}
		return values
	}()
)

func standardType(e *link.Evaluator, form *link.Value, subscripts []*link.Value) (*link.Value, bool) {
	types := &link.Value{Args: e.AsTypes(subscripts)}
	switch form.Text {
	case "builtin.any", "builtin.comparable":
		return nil, true
	case formSlice:
		return link.Wrap(link.Collection, types.Arg(0)), true
	case formMap:
		return link.MappingOf(types.Arg(0), types.Arg(1)), true
	case formResults:
		return link.TupleOf(types.Args...), true
	case formFunc:
		return link.New(link.Value{Kind: link.Lambda, Of: types.Arg(0), Args: types.Args[1:]}), true
	}
	return nil, false
}

func standardElement(_ *link.Evaluator, v *link.Value) *link.Value {
	switch {
	case v.Is(link.Foreign) && (v.Text == formChannel || v.Text == "iter.Seq"):
		return v.Arg(0)
	case isOutside(v):
		return outside
	}
	return nil
}

func isOutside(v *link.Value) bool {
	return v.Is(link.Foreign) && len(v.Args) == 0 || v.Is(link.External) || v.Is(link.Method) && isOutside(v.Of)
}

// standardMember goes on through the fields of a library's values.
func standardMember(_ *link.Evaluator, v *link.Value, name string) *link.Value {
	if v.Is(link.Method) && (v.Of.Is(link.Instance) || isOutside(v)) {
		return link.New(link.Value{Kind: link.Method, Text: name, Of: outside})
	}
	return nil
}

// embedded lists the members of what is most often embedded from outside.
var embedded = map[string]map[string]bool{
	"builtin.error":   lang.Words("Error"),
	"context.Context": lang.Words("Deadline Done Err Value"),
	"fmt.Stringer":    lang.Words("String"),
	"io.Closer":       lang.Words("Close"),
	"io.ReadCloser":   lang.Words("Read Close"),
	"io.Reader":       lang.Words("Read"),
	"io.WriteCloser":  lang.Words("Write Close"),
	"io.Writer":       lang.Words("Write"),
	"sync.Mutex":      lang.Words("Lock TryLock Unlock"),
	"sync.Once":       lang.Words("Do"),
	"sync.RWMutex":    lang.Words("Lock TryLock Unlock RLock TryRLock RUnlock RLocker"),
	"sync.WaitGroup":  lang.Words("Add Done Go Wait"),
}

func standardBase(base *link.Value, name string) (supplies, known bool) {
	if members := embedded[base.Text]; members != nil {
		return members[name], true
	}
	return false, !token.IsExported(name) || !base.Is(link.Foreign) || strings.HasPrefix(base.Text, builtinPrefix) || base.Text == formChannel
}

func callStandard(c link.Call) *link.Value {
	switch receiver, name := c.Method(); {
	case receiver.Is(link.Foreign) && receiver.Text == "sync/atomic.Pointer" && (name == "Load" || name == "Swap"):
		return receiver.Arg(0)
	case receiver.Is(link.Instance), isOutside(receiver), c.Callee.Is(link.Foreign):
		return outside
	case !c.Callee.Is(link.External):
		return nil
	}
	if v, ok := callForm(c); ok {
		return v
	}
	if name, ok := strings.CutPrefix(c.Callee.Text, builtinPrefix); ok {
		return callBuiltin(c, name)
	}
	if v, ok := callGeneric(c); ok {
		return v
	}
	if c.TypeArg(0) != nil {
		return nil
	}
	return outside
}

// callForm does the operations that the extractor leaves to the rules.
func callForm(c link.Call) (*link.Value, bool) {
	switch c.Callee.Text {
	case formArithmetic:
		return commonType(c), true
	case formTypeParam:
		position, _ := strconv.Atoi(c.Literal(1, ""))
		if lineage := c.Lineage(c.Value(0, "")); lineage != nil {
			return lineage[0].Arg(position), true
		}
		return nil, true
	case formAs:
		return c.AsType(c.Value(1, "")), true
	case formAlias:
		// An alias of a class is that class, so that its literals have fields.
		if named := c.Value(0, ""); named.Is(link.Class) {
			return named, true
		}
		var params []*link.Value
		for i := 1; i < len(c.Args()); i++ {
			params = append(params, c.Value(i, ""))
		}
		return link.Generic(c.AsType(c.Value(0, "")), params), true
	case formElement:
		return link.Wrap(link.Type, ranged(c, c.AsType(c.Value(0, ""))).Arg(1)), true
	case formKey:
		return link.Wrap(link.Type, ranged(c, c.AsType(c.Value(0, ""))).Arg(0)), true
	case formRange:
		return ranged(c, c.Value(0, "")), true
	}
	return nil, false
}

// commonType returns that of operands which share one, but for untyped constants.
func commonType(c link.Call) (v *link.Value) {
	for i := range c.Args() {
		if v = c.Value(i, ""); !v.Is(link.Nothing) && (!v.Is(link.Foreign) || !strings.HasPrefix(v.Text, builtinPrefix)) {
			break
		}
	}
	return v
}

// ranged returns the tuple of what a range over v gives.
func ranged(c link.Call, v *link.Value) *link.Value {
	if v.Is(link.TypeVar) {
		v = v.Of
	}
	for _, base := range c.Lineage(v) {
		if base.Is(link.Foreign) && strings.HasPrefix(base.Text, builtinPrefix) && strings.Contains(base.Text, "int") {
			return link.TupleOf(v)
		} else if base.Is(link.Foreign) && (base.Text == formChannel || strings.HasPrefix(base.Text, "iter.")) {
			return link.TupleOf(base.Args...)
		}
	}
	switch v = c.Container(v); {
	case v.Is(link.Collection):
		return link.TupleOf(number, v.Of)
	case v.Is(link.Mapping), v.Is(link.Foreign) && len(v.Args) > 0:
		return link.TupleOf(v.Args...)
	case isOutside(v):
		return link.TupleOf(outside, outside)
	}
	// An iterator takes a function, whose parameters are the items.
	if yield := c.Expected(v, 0, nil); yield.Is(link.Lambda) {
		return link.TupleOf(yield.Args...)
	}
	return nil
}

func callBuiltin(c link.Call, name string) *link.Value {
	switch first := c.Value(0, ""); name {
	case "new":
		if first.Is(link.Class) || first.Is(link.Type) || first.Is(link.External) || first.Is(link.TypeVar) && !first.Symbol.Exists() {
			return c.AsType(first)
		}
		return first
	case "make":
		return c.AsType(first)
	case "append":
		return first
	case "min", "max":
		return commonType(c)
	case "len", "cap", "copy":
		return number
	}
	return c.AsType(c.Callee)
}

var sameSlice = lang.Words("AppendSeq Clone Clip Compact CompactFunc Concat Delete DeleteFunc Grow Insert Repeat Replace")

// callGeneric knows the standard library's generic functions. Of other libraries'
// it can only suspect them, where they are given something of the workspace's in a container.
func callGeneric(c link.Call) (*link.Value, bool) {
	switch c.Callee.Text {
	case "cmp.Or":
		return commonType(c), true
	case "iter.Pull", "iter.Pull2":
		if items := ranged(c, c.Value(0, "")); items != nil {
			return link.TupleOf(link.Wrap(link.Lambda, link.TupleOf(append(slices.Clone(items.Args), boolean)...)), outside), true
		}
		return nil, true
	case "errors.AsType", "reflect.TypeAssert":
		return link.TupleOf(c.TypeArg(0), boolean), true
	case "sync.OnceValue", "sync.OnceValues":
		return link.Wrap(link.Lambda, c.Result(c.Value(0, ""))), true
	}
	library, name := c.Callee.Origin()
	if library != "slices" && library != "maps" {
		return nil, !isStandard(c.Callee.Text) && slices.ContainsFunc([]int{0, 1}, func(i int) bool {
			v := c.Value(i, "")
			return v.Is(link.Collection) && v.Of.Is(link.Instance) || v.Is(link.Mapping) && v.Arg(1).Is(link.Instance)
		})
	}
	first := c.Value(0, "")
	items := ranged(c, first)
	switch {
	case sameSlice[name]:
		return first, true
	case name == "All", name == "Backward":
		return link.ForeignOf("iter.Seq2", items.Arg(0), items.Arg(1)), true
	case name == "Chunk":
		return link.ForeignOf("iter.Seq", first), true
	case name == "Keys":
		return link.ForeignOf("iter.Seq", items.Arg(0)), true
	case name == "Values":
		return link.ForeignOf("iter.Seq", items.Arg(1)), true
	case name == "Collect" && library == "maps":
		return link.MappingOf(items.Arg(0), items.Arg(1)), true
	case name == "Collect", strings.HasPrefix(name, "Sorted"):
		return link.Wrap(link.Collection, items.Arg(0)), true
	case strings.HasPrefix(name, "Min"), strings.HasPrefix(name, "Max"):
		return items.Arg(1), true
	}
	return nil, false
}
