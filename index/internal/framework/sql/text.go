package sql

import (
	"sort"
	"strings"

	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

const (
	// gap stands in a text for a part that is not known.
	gap = 0

	mostParts = 1024 // of one text
)

// text is a string as it is put together from literals.
type text struct {
	strings.Builder
	l      *link.FileLinker
	pieces []piece
	parts  int
	// inlines is set if the values in a template become part of the text.
	inlines bool
}

// piece is a literal, and where it starts in the text. It has no site if it is in another file.
type piece struct {
	start int
	site  facts.ExprID
}

func isText(f *facts.File, id facts.ExprID) bool {
	kind := f.Exprs[id].Kind
	return kind == facts.String || kind == facts.Template || kind == facts.Add
}

func assemble(l *link.FileLinker, site facts.ExprID, inlines bool) *text {
	t := &text{l: l, inlines: inlines}
	t.add(site)
	return t
}

func (t *text) add(id facts.ExprID) {
	f := t.l.Source.Facts
	t.parts++
	switch x := &f.Exprs[id]; {
	case t.parts > mostParts:
		t.WriteByte(gap)
	case x.Kind == facts.String:
		t.write(f.Literal(id), id)
	case x.Kind == facts.Add:
		t.add(facts.ExprID(x.A))
		t.add(facts.ExprID(x.B))
	case x.Kind == facts.Template && len(f.Parts(x)) > 0:
		for _, part := range f.Parts(x) {
			t.add(facts.ExprID(part))
		}
	case x.Kind == facts.Name && t.inlines:
		t.addValue(id)
	default:
		t.WriteByte(gap)
	}
}

func (t *text) addValue(name facts.ExprID) {
	switch source, value := valueOf(t.l, name); {
	case source == t.l.Source && value != name:
		t.add(value)
	case source.Facts.Exprs[value].Kind == facts.String:
		t.write(source.Facts.Literal(value), 0)
	default:
		t.WriteByte(gap)
	}
}

// escapes keeps each word at its offset.
var escapes = strings.NewReplacer(`\\`, "  ", `\n`, " \n", `\r`, "  ", `\t`, "  ", `\`, " ")

func (t *text) write(literal string, site facts.ExprID) {
	t.pieces = append(t.pieces, piece{t.Len(), site})
	t.WriteString(escapes.Replace(literal))
}

// valueOf returns what a name stands for. Of a query that conditions add to, that is its stem.
func valueOf(l *link.FileLinker, name facts.ExprID) (*graph.Source, facts.ExprID) {
	f := l.Source.Facts
	def := f.Exprs[name].Def()
	for f.Defs[def].Kind == facts.Merged {
		first := def
		for _, id := range f.List(facts.ListID(f.Defs[def].Of)) {
			first = min(first, facts.DefID(id))
		}
		if first == def {
			return l.Source, name
		}
		def = first
	}
	if d := &f.Defs[def]; (d.Kind == facts.Assigned || d.Kind == facts.Reassigned) && d.Value != 0 {
		return l.Source, d.Value
	}
	return l.Written(l.Source, name)
}

// word returns where a token is written, if that is in one literal of this file.
func (t *text) word(name token) (link.Word, bool) {
	next := sort.Search(len(t.pieces), func(i int) bool { return t.pieces[i].start > name.at })
	in := t.pieces[next-1]
	offset := name.at - in.start
	return link.WordIn(in.site, offset, name.text), offset+len(name.text) <= len(t.l.Source.Facts.Literal(in.site))
}

// link adds a use, unless another text with the same literal has.
func (t *text) link(u use, linked map[use]bool) {
	word, ok := t.word(u.token)
	u.at = int(t.l.Source.Facts.Exprs[word.Site].Pos) + int(word.Part.Offset)
	switch {
	case !ok || linked[u]:
	case u.isTable:
		t.l.UseTable(word, u.access, u.flags)
	case u.table != "":
		t.l.UseColumn(u.table, word, u.access)
	}
	linked[u] = true
}
