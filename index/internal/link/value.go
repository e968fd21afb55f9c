package link

import (
	"slices"
	"strings"

	"github.com/faultline/faultline/internal/fingerprint"
	"github.com/faultline/faultline/internal/graph"
)

// Kind says what a value is, and so which of its fields are set.
type Kind uint8

// The kinds of value. What is unknown is a nil *Value.
const (
	Unknown Kind = iota

	Package  // the files in the folder Text that name the package Args[0].Text
	Module   // Symbol, unless it is only a folder; Text is the folder of a package, and Args its parts elsewhere
	Function // Symbol; Of is the receiver that it was reached through, and Args[0] the result that a decorator gives it
	Class    // Symbol, with the type arguments Args
	Instance // of the class Symbol, with the type arguments Args
	Super    // the receiver Of, seen past the class Symbol

	External // something outside the workspace, with the qualified name Text
	Foreign  // an instance of the external class Text, with the type arguments Args
	Method   // the member Text that Of has from outside the workspace

	Collection // of the items Of
	Mapping    // from Args[0] to Args[1]; Text may list its keys, and Of their values
	Tuple      // of Args
	Awaitable  // that gives Of
	Context    // a context manager that gives Of
	Lambda     // that returns Of, and may be known to take Args

	Type    // a type expression whose values are Of, with the type variables Args
	TypeVar // named Text and bounded by Of; or the argument for a parameter of Symbol
	Dual    // a name that is the value Args[0] and the type Args[1]
	Union   // any of Args
	Nothing
	Ellipsis
	Missing // an imported name that is proven not to exist
)

// Traits qualify a value.
type Traits uint32

// The traits of a value.
const (
	Static      Traits = 1 << iota // a function that takes no receiver
	ClassMethod                    // a function whose receiver is the class
	Property                       // a function that runs when it is read
	Yields                         // a generator
	Manager                        // a generator that a decorator makes a context manager
	Forwards                       // a wrapper that passes its arguments on untouched
	Awaits                         // such a wrapper that is asynchronous
	Reshaped                       // a function whose callers may get another result than it gives, or a wrapper that makes it so
	Loose                          // a function whose arguments something may alter, or a record whose fields need not all be given
	Bound                          // a function whose receiver is already given
	Indirect                       // it came as an argument, a result or an item, not by its name
	Exact                          // an instance of this very class
	Self                           // the receiver of the method that mentions it
	Unchecked                      // a function whose parameters are not those that its callers see
	Overloaded                     // a function that has several signatures
	Decorates                      // in a lineage, a decorator and not a base
	Required                       // an external module that a manifest says is one
	Underlies                      // in a lineage, a base that gives its fields and not its methods
	Open                           // a record that may have fields of which nothing is known, or a lineage or a table of stars that is cut short
	Fixture                        // a function that a test runner calls for those who name it as a parameter
	generic                        // it mentions Self or a type variable
)

// Value is what an expression is known to be. Values are never modified.
type Value struct {
	Kind   Kind
	weight uint16 // the number of values within it
	Traits Traits
	Symbol graph.Symbol
	Text   string
	Of     *Value
	Args   []*Value

	stars map[string]starred // set only to remember a module's
}

// Past these bounds the parts of a value are dropped, which keeps recursive
// types finite.
const (
	maxWeight       = 256
	maxAlternatives = 8
)

var (
	nothing  = &Value{Kind: Nothing}
	ellipsis = &Value{Kind: Ellipsis}
	missing  = &Value{Kind: Missing}
)

// New returns a value that has parts.
func New(v Value) *Value {
	weight := 0
	v.Traits &^= generic
	count := func(part *Value) {
		if weight++; part != nil {
			weight += int(part.weight)
			v.Traits |= part.Traits & generic
		}
	}
	if v.Of != nil {
		count(v.Of)
	}
	for _, arg := range v.Args {
		count(arg)
	}
	if weight > maxWeight {
		if v.Kind == Union || v.Kind == Tuple || v.Kind == Super || v.Kind == Mapping || v.Kind == Dual {
			return nil
		}
		v.Of, v.Args, weight = nil, nil, 0
	}
	if v.Kind == TypeVar || v.Traits&Self != 0 {
		v.Traits |= generic
	}
	// A bound does not grow as its variable is passed around.
	if v.weight = uint16(weight); v.Kind == TypeVar {
		v.weight /= 8
	}
	return &v
}

// Wrap returns a value of a kind that has only the part Of.
func Wrap(kind Kind, of *Value) *Value { return New(Value{Kind: kind, Of: of}) }

// MappingOf returns a mapping from keys to values.
func MappingOf(key, value *Value) *Value {
	return New(Value{Kind: Mapping, Args: []*Value{key, value}})
}

// TupleOf returns a tuple of items.
func TupleOf(items ...*Value) *Value { return New(Value{Kind: Tuple, Args: items}) }

// ForeignOf returns an instance of an external class.
func ForeignOf(class string, args ...*Value) *Value {
	return New(Value{Kind: Foreign, Text: class, Args: args})
}

// Optional returns v or nothing.
func Optional(v *Value) *Value { return UnionOf(v, nothing) }

// UnionOf returns any one of values. As a type checker would, it keeps what is
// known of some where others are unknown.
func UnionOf(values ...*Value) *Value {
	var room [maxAlternatives]*Value
	all, unknown := room[:0], false
	for _, v := range values {
		unknown = unknown || v == nil || v.Kind == Missing
		for alternative := range v.Alternatives {
			if alternative.Kind == Missing || slices.ContainsFunc(all, alternative.equal) {
				continue
			}
			if len(all) == maxAlternatives {
				return nil
			}
			all = append(all, alternative)
		}
	}
	switch {
	case len(all) == 0, len(all) == 1 && all[0].Kind == Nothing && unknown:
		return nil
	case len(all) == 1:
		return all[0]
	}
	return New(Value{Kind: Union, Args: slices.Clone(all)})
}

// Alternatives yields the members of a union, and any other known value itself.
func (v *Value) Alternatives(yield func(*Value) bool) {
	if v != nil && v.Kind != Union {
		yield(v)
	} else if v != nil {
		for _, alternative := range v.Args {
			if !yield(alternative) {
				return
			}
		}
	}
}

// Map applies f to each alternative of v other than nothing.
func (v *Value) Map(f func(*Value) *Value) *Value {
	if v == nil || v.Kind == Nothing {
		return nil
	}
	if v.Kind != Union {
		return f(v)
	}
	var room [maxAlternatives]*Value
	results := room[:0]
	for _, alternative := range v.Args {
		if alternative.Kind != Nothing {
			results = append(results, f(alternative))
		}
	}
	return UnionOf(results...)
}

// Is reports whether v is of a kind.
func (v *Value) Is(kind Kind) bool { return v != nil && v.Kind == kind }

// Has reports whether v has any of the traits.
func (v *Value) Has(traits Traits) bool { return v != nil && v.Traits&traits != 0 }

// Arg returns one of Args, which is unknown if there are too few.
func (v *Value) Arg(i int) *Value {
	if v == nil || i < 0 || i >= len(v.Args) {
		return nil
	}
	return v.Args[i]
}

// With returns v with more traits.
func (v *Value) With(traits Traits) *Value {
	if v == nil || v.Traits&traits == traits {
		return v
	}
	with := *v
	with.Traits |= traits
	return New(with)
}

// Origin returns the first and last parts of the name of something external,
// or of its class. Libraries offer one thing under several modules between them.
func (v *Value) Origin() (library, name string) {
	if !v.Is(External) && !v.Is(Foreign) {
		return "", ""
	}
	library, _, _ = strings.Cut(v.Text, ".")
	return library, v.Text[strings.LastIndexByte(v.Text, '.')+1:]
}

func (v *Value) equal(other *Value) bool {
	if v == other || v == nil || other == nil {
		return v == other
	}
	return v.Kind == other.Kind && v.Traits == other.Traits && v.Symbol == other.Symbol && v.Text == other.Text &&
		v.Of.equal(other.Of) && slices.EqualFunc(v.Args, other.Args, (*Value).equal)
}

// sum is a fingerprint of v that moving lines does not change.
func (v *Value) sum() uint64 {
	if v == nil {
		return 0
	}
	sum := fingerprint.Mix(uint64(v.Kind)<<32|uint64(v.Traits), uint64(v.Symbol.Key()))
	if v.Symbol.Exists() {
		sum += uint64(v.Symbol.Decl().Form)
	}
	sum = fingerprint.Mix(sum, fingerprint.String(v.Text)+v.Of.sum())
	for _, arg := range v.Args {
		sum = fingerprint.Mix(sum, arg.sum())
	}
	return sum
}

// indirect marks the functions and classes that v may be as not reached by name.
func indirect(v *Value) *Value {
	switch {
	case v.Is(Function), v.Is(Class):
		return v.With(Indirect)
	case v.Is(Union) && slices.ContainsFunc(v.Args, func(a *Value) bool { return a.Is(Function) || a.Is(Class) }):
		return v.Map(indirect)
	}
	return v
}

// Meaning is what a name stands for.
type Meaning struct {
	Value *Value
	// Decl is the declaration behind any import of the name, if it has one.
	Decl graph.Symbol
}
