// Package gorm knows GORM, in both its versions: the tables and columns that
// structs stand for, and the names in its queries.
package gorm

import (
	"cmp"
	"slices"

	"github.com/faultline/faultline/index/internal/framework"
	"github.com/faultline/faultline/index/internal/lang/golang"
	"github.com/faultline/faultline/index/internal/link"
)

// Rules keep a chain of calls typed, and link what it names.
var Rules = framework.Rules{Link: link.Library{Call: call, Supplies: supplies, LinkDecl: linkDecl, LinkFile: linkQueries}}

const (
	importPath    = "gorm.io/gorm"
	oldImportPath = "github.com/jinzhu/gorm"
)

var database = link.ForeignOf(importPath + ".DB")

// typedQuery is the class of a chain that begins with G, whose argument is its model.
const typedQuery = importPath + ".Interface"

func within(qualified string) string {
	return cmp.Or(golang.Within(importPath, qualified), golang.Within(oldImportPath, qualified))
}

func nameOf(v *link.Value) string {
	if v.Is(link.External) || v.Is(link.Foreign) {
		return within(v.Text)
	}
	return ""
}

func isQuery(class string) bool { return within(class) == "DB" || class == typedQuery }

// methodOf returns the name of the method of a chain that a call is of, if any.
func methodOf(c link.Call) string {
	if !c.Callee.Is(link.Method) || methods[c.Callee.Text] == nil {
		return ""
	}
	return golang.MethodOf(c, isQuery)
}

func call(c link.Call) *link.Value {
	switch nameOf(c.Callee) {
	case "Open":
		return link.TupleOf(database, golang.Error)
	case "G":
		return link.ForeignOf(typedQuery, c.TypeArg(0))
	}
	name := methodOf(c)
	switch receiver, _ := c.Method(); {
	case name == "" || methods[name].leaves:
		return nil
	case receiver.Text != typedQuery:
		return database
	case name == "Find":
		return link.TupleOf(link.Wrap(link.Collection, receiver.Arg(0)), golang.Error)
	case name == "First", name == "Last", name == "Take":
		return link.TupleOf(receiver.Arg(0), golang.Error)
	case methods[name].runs == 0:
		return receiver
	}
	return nil
}

// stamps are the fields of gorm.Model.
var stamps = []string{"ID", "CreatedAt", "UpdatedAt", "DeletedAt"}

func supplies(base *link.Value, name string) (supplies, known bool) {
	if nameOf(base) != "Model" {
		return false, false
	}
	return slices.Contains(stamps, name), true
}
