package source

import (
	"bytes"
	"regexp"
	"strconv"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// place names a value by its key, as in "forbid.to", and exactly, as in
// "forbid.2.to".
type place struct{ key, exact string }

func (p place) item(i int) place { return place{p.key, p.exact + "." + strconv.Itoa(i)} }

func (p place) field(name string) place {
	if p == (place{}) {
		return place{name, name}
	}
	return place{p.key + "." + name, p.exact + "." + name}
}

var assignment = regexp.MustCompile(`(?m)^[ \t]*([\w.-]+)[ \t]*=`)

// unfinishedKey returns the key whose value has a syntax error on line, or "".
func unfinishedKey(text []byte, line int) string {
	lines := bytes.SplitAfterN(text, []byte("\n"), line+1)
	before := bytes.Join(lines[:min(line-1, len(lines))], nil)
	if toml.Unmarshal(before, new(map[string]any)) == nil {
		text, _, _ = bytes.Cut(text[len(before):], []byte("\n"))
	} else {
		text = before // the value began on an earlier line
	}
	if keys := assignment.FindAllSubmatch(text, -1); keys != nil {
		return string(keys[len(keys)-1][1])
	}
	return ""
}

// keyLocator finds the line of each exact place in a valid document.
type keyLocator struct {
	text  []byte
	lines map[string]int
	// Nodes come in order, so lines are counted from the last one on.
	offset, line int
}

func locateKeys(text []byte) map[string]int {
	l := keyLocator{text: text, lines: map[string]int{}, line: 1}
	var table place
	repeats := map[place]int{}
	var parser unstable.Parser
	for parser.Reset(text); parser.NextExpression(); {
		switch node := parser.Expression(); node.Kind {
		case unstable.Table:
			table = l.key(place{}, node)
		case unstable.ArrayTable:
			list := l.key(place{}, node)
			table = list.item(repeats[list])
			repeats[list]++
			l.mark(table, node)
		case unstable.KeyValue:
			l.value(l.key(table, node), node.Value())
		}
	}
	return l.lines
}

func (l *keyLocator) key(at place, node *unstable.Node) place {
	for parts := node.Key(); parts.Next(); {
		at = at.field(string(parts.Node().Data))
		l.mark(at, parts.Node())
	}
	return at
}

func (l *keyLocator) value(at place, node *unstable.Node) {
	l.mark(at, node)
	for i, children := 0, node.Children(); children.Next(); i++ {
		if child := children.Node(); child.Kind == unstable.KeyValue {
			l.value(l.key(at, child), child.Value())
		} else {
			l.value(at.item(i), child)
		}
	}
}

func (l *keyLocator) mark(at place, node *unstable.Node) {
	if offset := int(node.Raw.Offset); offset > l.offset {
		l.line += bytes.Count(l.text[l.offset:offset], []byte("\n"))
		l.offset = offset
	}
	if l.lines[at.exact] == 0 {
		l.lines[at.exact] = l.line
	}
}
