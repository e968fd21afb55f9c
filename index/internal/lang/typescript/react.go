package typescript

import (
	"cmp"
	"strings"

	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// react types the hooks and wrappers through which components and their state are reached.
var react = link.Library{Call: callReact, Type: reactType, Member: reactMember, LinkCall: linkClassElement}

const (
	refClass     = "react.RefObject"
	contextClass = "react.Context"
)

func reactName(v *link.Value) string {
	if library, name := v.Origin(); library == "react" || library == "preact" || strings.HasPrefix(library, "preact/") {
		return name
	}
	return ""
}

func component(props *link.Value) *link.Value {
	return link.New(link.Value{Kind: link.Lambda, Args: []*link.Value{props}})
}

func reactType(e *link.Evaluator, form *link.Value, subscripts []*link.Value) (*link.Value, bool) {
	if len(subscripts) == 0 {
		return nil, false
	}
	switch first := e.AsType(subscripts[0]); reactName(form) {
	case "FC", "FunctionComponent", "VFC", "ComponentType":
		return component(first), true
	case "PropsWithChildren":
		return first, true
	case "RefObject", "MutableRefObject":
		return link.ForeignOf(refClass, first), true
	}
	return nil, false
}

func reactMember(_ *link.Evaluator, v *link.Value, name string) *link.Value {
	if v.Is(link.Foreign) && v.Text == refClass && name == "current" {
		return v.Arg(0)
	}
	return nil
}

func callReact(c link.Call) *link.Value {
	if !c.Callee.Is(link.External) {
		return nil
	}
	held := func() *link.Value { return cmp.Or(c.TypeArg(0), c.Value(0, "")) }
	switch reactName(c.Callee) {
	case "useState":
		state := held()
		if state.Is(link.Lambda) && c.TypeArg(0) == nil {
			state = state.Of
		}
		return link.TupleOf(state, link.ForeignOf("react.Dispatch"))
	case "useRef", "createRef":
		return link.ForeignOf(refClass, held())
	case "createContext":
		return link.ForeignOf(contextClass, held())
	case "useContext":
		return c.Value(0, "").Arg(0)
	case "useMemo":
		return cmp.Or(c.TypeArg(0), c.Result(c.Value(0, "")))
	case "useCallback":
		return c.Value(0, "").With(link.Indirect)
	case "forwardRef":
		if props := c.TypeArg(1); props != nil {
			return component(props)
		}
		return c.Value(0, "").With(link.Indirect)
	case "memo":
		return c.Value(0, "").With(link.Indirect)
	}
	return nil
}

// linkClassElement binds the props of a class component that has no constructor to take them.
func linkClassElement(l *link.FileLinker, c link.Call) {
	if c.Source.Facts.Exprs[c.Site].Flags&facts.Fields == 0 || !c.Callee.Is(link.Class) || c.Initialiser(c.Callee) != nil {
		return
	}
	for _, base := range c.Lineage(c.Callee) {
		if name := reactName(base); name != "Component" && name != "PureComponent" || !base.Arg(0).Is(link.Instance) {
			continue
		}
		props := base.Arg(0)
		l.UseKeywords(c, props, graph.Writes, true)
		if !props.Has(link.Loose) && !c.Member(c.Callee, defaultProps).Decl.Exists() {
			l.Edge(props.Symbol, c.Site, graph.References, graph.Implicit|graph.Fills)
		}
	}
}
