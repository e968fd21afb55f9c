package intent

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/faultline/faultline/internal/dossier"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/words"
)

// A fingerprint is a contract in words, so that a reviewer can read it and a stale note can say what
// changed. It leaves out the target's own name, its body, and all that formatting can alter.
// Notes keep these texts: they are part of the format, and a test holds them.

const (
	maxContract  = 600 // bytes; a digest stands for the rest
	outlineDepth = 3
)

// contract returns that of a target, or "" if it stands for no code that is indexed.
func (r *Reading) contract(t Target) string {
	contract, known := r.contracts[t.key]
	if known {
		return contract
	}
	switch code := r.find(t); {
	case code.Empty() || slices.ContainsFunc(code.Symbols, func(s graph.Symbol) bool { return s.Source.Skipped != "" && !t.IsPlace() }):
	case t.IsPlace():
		contract = r.offers.contract(code.Symbols)
	case t.form == routeForm:
		c := r.describe(code.Routes[0])
		contract = "(" + strings.Join(dossier.Takes(c, outlineDepth), ", ") + ") -> " + dossier.Outline(c.Response, outlineDepth)
	default:
		contract = contractOf(code.Symbols[0])
	}
	if len(contract) > maxContract {
		contract = fmt.Sprintf("%s #%.4x", words.Clip([]byte(contract), maxContract), sha256.Sum256([]byte(contract)))
	}
	r.contracts[t.key] = contract
	return contract
}

// membersOf yields the public declarations of a module or class, by name.
func membersOf(scope graph.Symbol) func(yield func(graph.Symbol) bool) {
	return func(yield func(graph.Symbol) bool) {
		for _, b := range scope.Source.Facts.BindingsOf(scope.Index) {
			s := scope.Source.Symbol(b.Decl)
			private := strings.HasPrefix(s.Name(), "#") || strings.HasPrefix(s.Name(), "_") && !strings.HasSuffix(s.Name(), "__")
			if b.Decl != facts.Module && !private && !yield(s) {
				return
			}
		}
	}
}

func contractOf(s graph.Symbol) string {
	f, d := s.Source.Facts, s.Decl()
	switch {
	case d.Kind.Callable():
		return signature(s)
	case d.Kind != facts.Class:
		return d.Kind.String() + typed(s)
	}
	var members []string
	for member := range membersOf(s) {
		if name := member.Name(); member.Decl().Kind == facts.Field {
			members = append(members, name+typed(member))
		} else if name == "__init__" || name == "constructor" || d.Form == facts.Interface {
			members = append(members, name+" "+contractOf(member))
		}
	}
	return "class(" + spellAll(s.Source, f.List(d.Bases), spellDepth) + ") {" + strings.Join(members, "; ") + "}"
}

// typed gives the annotation and the value of a variable or a field. What a method assigns is part of that one's body.
func typed(s graph.Symbol) (text string) {
	f, d := s.Source.Facts, s.Decl()
	if d.Flags&facts.Optional != 0 {
		text = "?"
	}
	text += spellAfter(": ", s.Source, d.Type)
	if f.Decls[f.Runner(d.Stmt)].Kind.Callable() {
		return text
	}
	return text + spellAfter(" = ", s.Source, f.Assigned(s.Index))
}

func signature(s graph.Symbol) string {
	f, d := s.Source.Facts, s.Decl()
	var params []string
	for _, p := range s.Params() {
		mark := map[facts.ParamKind]string{facts.Rest: "*", facts.RestKeywords: "**"}[p.Kind]
		if p.Kind == facts.KeywordOnly && !slices.ContainsFunc(params, func(other string) bool { return strings.HasPrefix(other, "*") }) {
			params = append(params, "*")
		}
		params = append(params, mark+f.Name(p.Name)+spellAfter(": ", s.Source, p.Type)+spellAfter(" = ", s.Source, p.Default))
	}
	var traits string
	for _, trait := range []struct {
		flag facts.DeclFlags
		word string
	}{{facts.Async, "async "}, {facts.Generator, "generator "}, {facts.Getter, "getter "}} {
		if d.Flags&trait.flag != 0 {
			traits += trait.word
		}
	}
	return traits + "(" + strings.Join(params, ", ") + ")" + spellAfter(" -> ", s.Source, d.Type)
}
