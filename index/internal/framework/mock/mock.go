// Package mock knows the ways in which Python's tests replace something by its name:
// unittest.mock, pytest-mock and pytest's monkeypatch.
package mock

import (
	"strings"

	"github.com/faultline/faultline/index/internal/framework"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// Rules link what is patched. A name that is gone fails when the patch starts.
var Rules = framework.Rules{Link: link.Library{Member: member, LinkCall: linkCall}}

var patch = &link.Value{Kind: link.External, Text: "unittest.mock.patch"}

func member(_ *link.Evaluator, receiver *link.Value, name string) *link.Value {
	if name == "patch" && isOf(receiver, "pytest_mock") {
		return patch
	}
	return nil
}

func isOf(v *link.Value, library string) bool {
	from, _ := v.Origin()
	return from == library
}

// patcher returns "patch", "patch.object" and so on, or "" for anything else.
func patcher(callee *link.Value) string {
	if callee.Is(link.External) {
		if name, ok := strings.CutPrefix(strings.TrimPrefix(callee.Text, "unittest."), "mock."); ok {
			return name
		}
	}
	return ""
}

// GivesArgument reports whether a decorator is a patch that passes its mock to the function.
func GivesArgument(e *link.Evaluator, source *graph.Source, call facts.ExprID) bool {
	switch patcher(e.DecoratorHead(source, call)) {
	case "patch":
		return source.Facts.Argument(call, 1, "new") == 0
	case "patch.object":
		return source.Facts.Argument(call, 2, "new") == 0
	}
	return false
}

func linkCall(l *link.FileLinker, c link.Call) {
	name := patcher(c.Callee)
	if receiver, method := c.Method(); isOf(receiver, "pytest_mock") && method == "spy" {
		name = "patch.object"
	} else if (method == "setattr" || method == "delattr") && (isOf(receiver, "pytest") || isOf(receiver, "_pytest")) {
		linkMonkeypatch(l, c)
	}
	if name == "" {
		return
	}
	switch fails := isUnset(c, "create", "False"); name {
	case "patch", "patch.dict":
		linkDotted(l, c.Arg(0, "target"), fails)
	case "patch.object":
		linkAttribute(l, c.Value(0, "target"), c.Arg(1, "attribute"), fails)
	case "patch.multiple":
		owner := c.Value(0, "target")
		if c.Literal(0, "target") != "" {
			owner = linkDotted(l, c.Arg(0, "target"), true)
		}
		for _, arg := range c.Args() {
			if w := l.WordAt(facts.ExprID(arg)); l.Source.Facts.Exprs[arg].Kind == facts.Keyword && !options[w.Name] {
				l.UseAttribute(owner, w, fails)
			}
		}
	}
}

var options = map[string]bool{"target": true, "spec": true, "create": true, "spec_set": true, "autospec": true, "new_callable": true}

func linkMonkeypatch(l *link.FileLinker, c link.Call) {
	if fails := isUnset(c, "raising", "True"); c.Literal(0, "target") != "" {
		linkDotted(l, c.Arg(0, "target"), fails)
	} else {
		linkAttribute(l, c.Value(0, "target"), c.Arg(1, "name"), fails)
	}
}

// isUnset reports whether an option surely has its default.
func isUnset(c link.Call, keyword, byDefault string) bool {
	for _, arg := range c.Args() {
		if c.Source.Facts.Exprs[arg].Kind == facts.SpreadKeywords {
			return false
		}
	}
	return c.Arg(-1, keyword) == 0 || c.Literal(-1, keyword) == byDefault
}

func linkAttribute(l *link.FileLinker, owner *link.Value, site facts.ExprID, fails bool) {
	if l.Source.Facts.Exprs[site].Kind == facts.String {
		useAttribute(l, owner, l.WordAt(site), fails)
	}
}

func useAttribute(l *link.FileLinker, owner *link.Value, w link.Word, fails bool) *link.Value {
	// A builtin may be patched in any module.
	return l.UseAttribute(owner, w, fails && (!owner.Is(link.Module) || l.Language().Builtin(w.Name) == nil))
}

// linkDotted links each part of a name such as "pkg.module.Class.method", and returns the last.
func linkDotted(l *link.FileLinker, site facts.ExprID, fails bool) *link.Value {
	f := l.Source.Facts
	text := f.Literal(site)
	if f.Exprs[site].Kind != facts.String || text == "" || text[0] == '.' {
		return nil
	}
	// The longest module comes first, as a package may bind the name of its submodule to something else.
	end := strings.LastIndexByte(text, '.')
	for end > 0 && !l.Import(l.Source, text[:end]).Is(link.Module) {
		end = strings.LastIndexByte(text[:end], '.')
	}
	if end <= 0 {
		top, _, _ := strings.Cut(text, ".")
		l.UseModule(link.WordIn(site, 0, top), true)
		return nil
	}
	v, offset := l.Import(l.Source, text[:end]), end+1
	for name := range strings.SplitSeq(text[offset:], ".") {
		isLast := offset+len(name) == len(text)
		if v.Is(link.Module) && !v.Symbol.Exists() && !isLast {
			v = l.UseModule(link.WordIn(site, 0, text[:offset+len(name)]), true) // a bare folder has only modules
		} else {
			v = useAttribute(l, v, link.WordIn(site, offset, name), fails || !isLast)
		}
		offset += len(name) + 1
	}
	return v
}
