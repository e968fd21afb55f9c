package syntax

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	sitter "github.com/smacker/go-tree-sitter"
)

var testVocabulary = Vocabulary{
	Nodes:  map[string]Kind{"comment": Dropped, "call": FirstKind, "identifier": FirstKind + 1},
	Tokens: map[string]Kind{"def": FirstKind + 2},
	Fields: map[string]Field{"name": 1, "function": 2},
}

const sample = `import os  # why
@cached
def greet(name: str = "é🙂", *rest):
    return [os.path.join(name, part) for part in rest if part]
`

func parse(t *testing.T, p *Parser, text string) []node {
	t.Helper()
	tree, err := p.Parse(Python(testVocabulary), []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return slices.Clone(tree.nodes)
}

func walk(cursor *sitter.TreeCursor, nodes []node) []node {
	n := cursor.CurrentNode()
	flat := node{start: n.StartByte(), end: n.EndByte(), named: n.IsNamed(), damaged: n.HasError(), kind: testVocabulary.Tokens[n.Type()]}
	if flat.named {
		flat.kind, flat.field = testVocabulary.Nodes[n.Type()], testVocabulary.Fields[cursor.CurrentFieldName()]
	}
	if n.IsError() {
		flat.kind, flat.damaged = Error, true
	}
	if flat.kind == Dropped {
		return nodes
	}
	at := len(nodes)
	nodes = append(nodes, flat)
	if cursor.GoToFirstChild() {
		for more := true; more; more = cursor.GoToNextSibling() {
			nodes = walk(cursor, nodes)
		}
		cursor.GoToParent()
	}
	nodes[at].after = Node(len(nodes))
	return nodes
}

func TestFlatTreeMatchesCursor(t *testing.T) {
	p := NewParser()
	defer p.Close()
	for _, text := range []string{sample, "", "def broken(a, :\n  f(\n"} {
		root, err := sitter.ParseCtx(context.Background(), []byte(text), Python(testVocabulary).language)
		if err != nil {
			t.Fatal(err)
		}
		if got, want := parse(t, p, text), walk(sitter.NewTreeCursor(root), nil); !slices.Equal(got, want) {
			t.Errorf("%q:\n got %v\nwant %v", text, got, want)
		}
	}
}

func TestIncrementalParseEqualsFreshParse(t *testing.T) {
	incremental, fresh := NewIncrementalParser(), NewParser()
	defer incremental.Close()
	defer fresh.Close()
	for _, text := range []string{
		sample,
		strings.Replace(sample, "*rest", "\n  more,\n  *rest", 1),
		strings.Replace(sample, "    return", "    if name:\n        return", 1),
		"",
		sample + sample,
	} {
		if !slices.Equal(parse(t, incremental, text), parse(t, fresh, text)) {
			t.Errorf("the trees of %q differ", text)
		}
	}
}

func TestDeepNestingIsRefused(t *testing.T) {
	p := NewParser()
	defer p.Close()
	text := strings.Repeat("[", MaxDepth) + strings.Repeat("]", MaxDepth)
	if _, err := p.Parse(Python(testVocabulary), []byte(text)); !errors.Is(err, ErrTooDeep) {
		t.Errorf("got %v, want %v", err, ErrTooDeep)
	}
}
