// Package picture draws a part of the graph as Mermaid, as DOT or as a page.
//
// Invariant: names and source stay text in every format, a page loads nothing,
// and the same picture gives the same bytes.
package picture

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/faultline/faultline/impact"
)

// Picture is some nodes, and the uses between them.
type Picture struct {
	Title   string `json:"title"`
	Summary string `json:"summary"`
	Nodes   []Node `json:"nodes"`
	Edges   []Edge `json:"edges"`
	// Cut has a sentence for each thing that is left out or unknown.
	Cut []string `json:"cut"`
	// Downward puts users to the left of what they use, and not to the right.
	Downward bool `json:"downward"`
	// Unfolded shows each node, however many its cluster has.
	Unfolded bool `json:"unfolded"`
}

// Node is a declaration, a way into the code, or a table.
type Node struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	Kind string `json:"kind"` // that of a declaration, or one of those below
	// Subject is set for what the picture is of: the target, or a change.
	Subject bool         `json:"subject"`
	Detail  string       `json:"detail,omitempty"` // such as "signature changed"
	Score   impact.Score `json:"score"`            // zero if no change reaches it
	Cluster string       `json:"cluster"`
	Place
}

// The kinds of node at which chains end.
const (
	Route = "route"
	Entry = "entry point"
	Table = "table"
)

// Edge says that one node uses another. Both are positions in Nodes.
type Edge struct {
	From  int          `json:"from"`
	To    int          `json:"to"`
	Kind  string       `json:"kind"`
	Score impact.Score `json:"score"`
	Sites []Site       `json:"sites"`
	// Either is set where the use is at one of the sites, and it is not known which.
	Either bool `json:"either,omitempty"`
}

// Place is a line of a file. What is gone, or outside the workspace, has none.
type Place struct {
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
}

// Site is where a use is written.
type Site struct {
	Place
	Source string `json:"source"`
	// Message and Score are those of its finding, if it has one.
	Message string       `json:"message,omitempty"`
	Score   impact.Score `json:"score,omitempty"`
}

// Formats has the writer of each format, by its name.
var Formats = map[string]func(*Picture) string{"mermaid": Mermaid, "dot": DOT, "html": HTML}

// look is how a score shows in a diagram. The words tell it without the colour.
type look struct{ class, words, fill, stroke string }

var looks = map[impact.Score]look{
	impact.Hard:   {"hard", "✕ fails", "#ffebe9", "#cf222e"},
	impact.Medium: {"medium", "? may fail", "#fff8c5", "#9a6700"},
	impact.Soft:   {"soft", "", "#ddf4ff", "#5a8fd0"},
	0:             {"plain", "", "#f6f8fa", "#8c959f"},
}

func (n Node) isEnd() bool { return slices.Contains([]string{Route, Entry, Table}, n.Kind) }

func (n Node) noun() string {
	if n.isEnd() {
		return n.Kind
	}
	return "declaration"
}

func (p Place) short() string {
	return fmt.Sprintf("%s:%d", p.File[strings.LastIndex(p.File, "/")+1:], p.Line)
}

// printable keeps text on one line, and replaces what would hide or reorder the text around it.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Noncharacter_Code_Point):
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
