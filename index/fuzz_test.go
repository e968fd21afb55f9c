package index

import (
	"fmt"
	"path"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/faultline/faultline/index/internal/source"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/syntax"
)

func FuzzPython(f *testing.F)     { fuzzExtractors(f, "a.py") }
func FuzzTypeScript(f *testing.F) { fuzzExtractors(f, "a.ts", "a.tsx", "a.js") }
func FuzzComponents(f *testing.F) { fuzzExtractors(f, "a.vue", "a.svelte") }
func FuzzGo(f *testing.F)         { fuzzExtractors(f, "a.go") }
func FuzzPrisma(f *testing.F)     { fuzzExtractors(f, "a.prisma") }
func FuzzManifests(f *testing.F) {
	fuzzExtractors(f, "package.json", "pnpm-workspace.yaml", "go.mod", "go.work", "tsconfig.json")
}
func FuzzTemplates(f *testing.F) { fuzzExtractors(f, "templates/a.html") }

// fuzzExtractors reads bytes as one of some files. The seeds are those like them in the cases.
func fuzzExtractors(f *testing.F, paths ...string) {
	f.Add(uint8(0), []byte("{{ a.b }}\xff\r\n"))
	for _, name := range must(filepath.Glob("../internal/ops/testdata/cases/*/*.txtar")) {
		for _, file := range must(txtar.ParseFile(name)).Files {
			for i, p := range paths {
				if path.Ext(p) == path.Ext(file.Name) && !strings.HasPrefix(file.Name, "after/") {
					f.Add(uint8(i), file.Data)
				}
			}
		}
	}
	parser := syntax.NewParser()
	f.Cleanup(parser.Close)
	f.Fuzz(func(t *testing.T, choice uint8, raw []byte) {
		content, err := source.NewContent(raw)
		if err != nil {
			t.Skip(err)
		}
		language, _ := classify(paths[int(choice)%len(paths)])
		file, err := language.Extract(parser, content.Text)
		if err != nil {
			t.Skip(err)
		}
		if err := checkFacts(file, len(content.Text)); err != nil {
			t.Fatalf("%v, in %s:\n%s", err, language.Name, content.Text)
		}
	})
}

// checkFacts returns the first way in which facts break what their readers rely on.
func checkFacts(f *facts.File, size int) error {
	c := &factChecker{File: f, size: uint32(size)}
	c.require(f.Layout.Size == c.size, "the layout is of another text")
	c.fields(reflect.ValueOf(f).Elem())
	for i := 0; i < len(f.Exprs) && c.err == nil; i++ {
		c.at = &f.Exprs[i]
		c.expr(facts.ExprID(i))
	}
	for i := 0; i < len(f.Defs) && c.err == nil; i++ {
		c.at = &f.Defs[i]
		c.def(facts.DefID(i))
	}
	for i := 1; i < len(f.Stmts) && c.err == nil; i++ {
		s, id := &f.Stmts[i], facts.StmtID(i)
		c.at = s
		c.require(s.Parent < id && id < s.After && s.After <= f.Stmts[s.Parent].After, "it is not within its parent")
		c.require(f.Stmts[i-1].First <= s.First, "its expressions are out of order")
	}
	for i := 1; i < len(f.Decls) && c.err == nil; i++ {
		d := &f.Decls[i]
		c.at = d
		c.require(int(d.Parent) < i, "it comes before its parent")
		c.require(0 <= d.FirstParam && d.FirstParam <= d.EndParam && int(d.EndParam) <= len(f.Params), "its parameters are out of range")
	}
	return c.err
}

type factChecker struct {
	*facts.File
	size uint32
	at   any // what is being checked
	err  error
}

func (c *factChecker) require(holds bool, mistake string) bool {
	if !holds && c.err == nil {
		c.err = fmt.Errorf("%T %+[1]v: %s", c.at, mistake)
	}
	return holds
}

// fields checks each id and span by its type, so that a new field is checked too.
func (c *factChecker) fields(v reflect.Value) {
	switch v.Kind() {
	case reflect.Slice:
		for i := range v.Len() {
			c.at = v.Index(i).Addr().Interface()
			c.fields(v.Index(i))
		}
	case reflect.Struct:
		if span, ok := v.Interface().(facts.Span); ok {
			c.require(span.Start <= span.End && span.End <= c.size, "its span is not in the text")
		}
		for i := range v.NumField() {
			if name := v.Type().Field(i).Name; name == "Pos" || name == "Covers" {
				c.require(v.Field(i).Uint() <= uint64(c.size), "its place is not in the text")
			} else if name != "After" && name != "First" { // these may be one past the last
				c.fields(v.Field(i))
			}
		}
	case reflect.Int32:
		c.id(v.Interface())
	}
}

func (c *factChecker) id(id any) bool {
	within := func(length int) bool {
		n := reflect.ValueOf(id).Int()
		return c.require(0 <= n && n < int64(length), "an id is out of range")
	}
	switch id := id.(type) {
	case facts.NameID:
		return within(len(c.Names.Ends))
	case facts.DeclID:
		return within(len(c.Decls))
	case facts.DefID:
		return within(len(c.Defs))
	case facts.StmtID:
		return within(len(c.Stmts))
	case facts.ExprID:
		return within(len(c.Exprs))
	case facts.ImportID:
		return within(len(c.Imports))
	case facts.ListID:
		return within(len(c.Lists)) && c.require(int(id)+int(c.Lists[id]) < len(c.Lists), "a list is cut short")
	}
	return true
}

func (c *factChecker) expr(id facts.ExprID) {
	switch x := &c.Exprs[id]; {
	case x.Kind == facts.Name:
		c.id(facts.NameID(x.A))
		c.id(x.Def())
	case x.Kind > facts.Name && x.Kind <= facts.Form:
		c.id(facts.NameID(x.A))
	case x.Kind >= facts.Call && x.Kind <= facts.Either, x.Kind == facts.Lambda:
		if !c.id(facts.ListID(x.A)) {
			return
		}
	case x.Kind == facts.Narrow:
		c.id(facts.DefID(x.A))
	case x.Kind == facts.ImportOf:
		c.id(facts.ImportID(x.A))
	case x.Kind >= facts.Object && x.Kind <= facts.Super:
		c.id(facts.DeclID(x.A))
	}
	// The evaluator would never return from a cycle of operands.
	for operand := range c.Operands(id) {
		c.require(0 <= operand && operand < id, "it comes before an operand")
	}
}

func (c *factChecker) def(id facts.DefID) {
	switch d := &c.Defs[id]; d.Kind {
	case facts.Merged:
		if c.id(facts.ListID(d.Of)) {
			for _, part := range c.List(facts.ListID(d.Of)) {
				c.id(facts.DefID(part))
			}
		}
	case facts.Narrowed, facts.Reassigned:
		c.require(0 <= d.Of && facts.DefID(d.Of) < id, "it comes before what it builds on")
	case facts.Parameter:
		c.require(int(d.Of) < len(c.ParamsOf(c.Stmts[d.Stmt].Owner)), "its function has no such parameter")
	}
}
