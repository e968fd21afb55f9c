package fix

import (
	"bytes"
	"slices"
	"strings"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/syntax"
)

// document is a file with its tree. Facts say what a name means, and the tree how it is written.
type document struct {
	*graph.File
	*language
	tree    *syntax.Tree
	parents []syntax.Node
	// claims has the names that fixes would bind, and what for. Two of them must not bind the same.
	claims map[string]address
}

// open returns nil for a file that cannot be edited with certainty.
func (p *Planner) open(path string) *document {
	d, tried := p.documents[path]
	if !tried {
		d = p.parse(p.now.File(path))
		p.documents[path] = d
	}
	return d
}

func (p *Planner) parse(file *graph.File) *document {
	if file == nil || file.Unparsed || languageOf(file.Source) == nil {
		return nil
	}
	text, err := p.text(file.Path)
	if err != nil {
		return nil
	}
	parser := syntax.NewParser()
	defer parser.Close()
	d := &document{File: file, language: languageOf(file.Source), claims: map[string]address{}}
	if d.tree, err = parser.Parse(d.grammar(), text); err != nil {
		return nil
	}
	d.parents = make([]syntax.Node, d.tree.Len())
	d.parents[syntax.Root] = syntax.None
	for n := range syntax.Node(d.tree.Len()) {
		for child := range d.tree.Children(n) {
			d.parents[child] = n
		}
	}
	return d
}

func (d *document) isPython() bool { return d.Language == "python" }

func (d *document) span(n syntax.Node) facts.Span {
	return facts.Span{Start: d.tree.Start(n), End: d.tree.End(n)}
}

func (d *document) between(start, end uint32) string { return string(d.tree.Source()[start:end]) }

func (d *document) textAt(s facts.Span) string { return d.between(s.Start, s.End) }

func (d *document) textOf(n syntax.Node) string { return string(d.tree.Text(n)) }

func (d *document) nameOf(site facts.ExprID) string { return d.Facts.Name(d.Facts.NameOf(site)) }

// nodeAt returns the innermost node that has the byte at an offset.
func (d *document) nodeAt(offset uint32) syntax.Node {
	innermost := syntax.Root
	for n := syntax.Root + 1; n < d.tree.After(innermost); {
		if d.tree.Start(n) <= offset && offset < d.tree.End(n) {
			innermost, n = n, n+1
		} else {
			n = d.tree.After(n)
		}
	}
	return innermost
}

// around returns the innermost node of some kinds that is n or holds it, or None.
func (d *document) around(n syntax.Node, kinds ...syntax.Kind) syntax.Node {
	for n != syntax.None && !slices.Contains(kinds, d.tree.Kind(n)) {
		n = d.parents[n]
	}
	return n
}

// within yields the nodes of a kind that are n or in it.
func (d *document) within(n syntax.Node, kind syntax.Kind) func(yield func(syntax.Node) bool) {
	return func(yield func(syntax.Node) bool) {
		for c, end := n, d.tree.After(n); c < end; c++ {
			if d.tree.Kind(c) == kind && !yield(c) {
				return
			}
		}
	}
}

// content returns what is between the quotes of a string.
func (d *document) content(n syntax.Node) facts.Span {
	s := d.span(n)
	return facts.Span{Start: s.Start + 1, End: max(s.End-1, s.Start+1)}
}

// lines returns the whole lines of a node, and their indentation, if nothing else but a comment is on them.
func (d *document) lines(n syntax.Node) (whole facts.Span, indent string, alone bool) {
	text, s := d.tree.Source(), d.span(n)
	rest, _, ends := bytes.Cut(text[s.End:], []byte{'\n'})
	whole = facts.Span{Start: uint32(bytes.LastIndexByte(text[:s.Start], '\n') + 1), End: s.End + uint32(len(rest)) + 1}
	indent, rest = d.between(whole.Start, s.Start), bytes.TrimSpace(rest)
	return whole, indent, ends && strings.TrimSpace(indent) == "" && (len(rest) == 0 || rest[0] == '#' || bytes.HasPrefix(rest, []byte("//")))
}

func (d *document) replace(s facts.Span, text string) Edit { return Edit{d.Source, s, text} }

func (d *document) insert(offset uint32, text string) Edit {
	return d.replace(facts.Span{Start: offset, End: offset}, text)
}

// lineAfter returns the edit that puts a line under a node.
func (d *document) lineAfter(n syntax.Node, line string) (Edit, bool) {
	whole, indent, alone := d.lines(n)
	return d.insert(whole.End, indent+line+"\n"), alone
}

// lastImport returns the last import at the top level before any definition, or None.
func (d *document) lastImport() syntax.Node {
	last := syntax.None
	for n := range d.tree.NamedChildren(syntax.Root) {
		if kind := d.tree.Kind(n); kind == kDefinition && last != syntax.None {
			break
		} else if kind == kImport {
			last = n
		}
	}
	return last
}

// spellName returns the edits that make a name say something else, and whether that is exported in its place.
func (d *document) spellName(site facts.ExprID, text string) (edits []Edit, exported bool) {
	old, s := d.nameOf(site), d.Facts.SpanOf(site)
	if d.textAt(s) != old {
		return nil, false
	}
	n := d.nodeAt(s.Start)
	parent := d.parents[n]
	unaliased := d.tree.Kind(n) == kShorthand || d.tree.Kind(parent) == kSpecifier && d.tree.Child(parent, fAlias) == syntax.None
	exported = unaliased && d.Facts.Exprs[site].Flags&facts.Exported != 0 && d.Facts.Binding(facts.Module, text) == nil
	switch {
	case exported, !unaliased:
	case d.tree.Kind(n) == kShorthand:
		text = old + ": " + text
	default:
		text += " as " + old
	}
	return d.spellWord(s, text), exported
}

// spellKey returns the edits that give a member, keyword or word of a string another name.
func (d *document) spellKey(s facts.Span, name string) []Edit {
	if d.tree.Kind(d.nodeAt(s.Start)) == kShorthand {
		name += ": " + d.textAt(s)
	}
	return d.spellWord(s, name)
}

// spellWord also edits the tag that closes the one whose name it is in.
func (d *document) spellWord(s facts.Span, text string) []Edit {
	edits := []Edit{d.replace(s, text)}
	tag := d.around(d.nodeAt(s.Start), kOpeningTag)
	if tag == syntax.None {
		return edits
	}
	name := d.tree.Child(tag, fName)
	if name == syntax.None || s.Start >= d.tree.End(name) {
		return edits
	}
	if d.span(name) == s && text[0] >= 'a' && text[0] <= 'z' {
		return nil // it would be an element of HTML
	}
	if closing := d.tree.ChildOfKind(d.parents[tag], kClosingTag); closing != syntax.None && d.parents[tag]+1 == tag {
		start := d.tree.Start(d.tree.Child(closing, fName)) + s.Start - d.tree.Start(name)
		edits = append(edits, d.replace(facts.Span{Start: start, End: start + s.End - s.Start}, text))
	}
	return edits
}
