package golang

import (
	"strings"

	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
)

// NamingTag finds the declarations that say how all tables are named, which no model refers to.
const NamingTag = "naming of tables"

func (x *extractor) tagNaming(callee facts.ExprID) {
	if name := x.Name(x.NameOf(callee)); name == "NamingStrategy" || name == "SingularTable" {
		x.Tags = append(x.Tags, facts.Tag{Name: x.Word(NamingTag), Decl: x.Owner})
	}
}

// Within returns what a qualified name is called in a package, of whatever major
// version, or "" if it is not of that package.
func Within(importPath, qualified string) string {
	rest, ok := strings.CutPrefix(qualified, importPath)
	if version, versioned := strings.CutPrefix(rest, "/v"); versioned {
		rest = strings.TrimLeft(version, "0123456789")
	}
	if name, dotted := strings.CutPrefix(rest, "."); ok && dotted {
		return name
	}
	return ""
}

// NameIn is Within for something external, or for the type of a value.
func NameIn(importPath string, v *link.Value) string {
	if !v.Is(link.External) && !v.Is(link.Foreign) {
		return ""
	}
	return Within(importPath, v.Text)
}

// MethodOf returns the name of the method that a call is of, if an external type
// that matches gives it to the receiver, which may embed that type.
func MethodOf(c link.Call, matches func(class string) bool) string {
	receiver, name := c.Method()
	if receiver.Is(link.Foreign) && matches(receiver.Text) {
		return name
	}
	for _, base := range c.Lineage(receiver) {
		if base.Is(link.Foreign) && matches(base.Text) {
			return name
		}
	}
	return ""
}
