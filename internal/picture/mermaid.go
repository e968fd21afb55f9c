package picture

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/faultline/faultline/impact"
	"github.com/faultline/faultline/internal/words"
)

// Mermaid refuses a diagram with more, and no diagram can raise its limits.
const (
	mermaidEdges      = 500
	mermaidCharacters = 50_000
)

// Mermaid returns a picture as a flowchart. One that is too large for Mermaid loses its farthest shapes.
func Mermaid(p *Picture) string {
	d := p.diagram()
	for shapes := len(d.shapes); ; shapes = shapes * 19 / 20 {
		if text, edges := flowchart(p, d, shapes); shapes == 0 || edges <= mermaidEdges && len(text) <= mermaidCharacters {
			return text
		}
	}
}

// flowchart draws the first shapes of a diagram, and counts the edges between them.
func flowchart(p *Picture, d diagram, shapes int) (text string, edges int) {
	var b strings.Builder
	caption := p.caption()
	if cut := len(d.shapes) - shapes; cut > 0 {
		caption = append(caption, fmt.Sprintf("Too large for Mermaid: %s left out.", words.Count(cut, "node")))
	}
	b.WriteString("---\nconfig:\n  flowchart:\n    wrappingWidth: 480\n---\n")
	fmt.Fprintf(&b, "flowchart %s\n  caption[%s]:::caption\n", p.direction(), mermaidText(caption...))
	for i, s := range d.shapes[:shapes] {
		fmt.Fprintf(&b, "  n%d"+mermaidOutline(s)+":::%s\n", i, mermaidText(s.lines...), looks[s.score].class)
		if s.subject {
			fmt.Fprintf(&b, "  style n%d stroke-width:3px\n", i)
		}
	}
	for i, f := range d.frames {
		if f.first < shapes {
			fmt.Fprintf(&b, "  subgraph c%d[%s]\n", i, mermaidText(f.heading))
			for n := f.first; n < min(f.end, shapes); n++ {
				fmt.Fprintf(&b, "    n%d\n", n)
			}
			fmt.Fprintf(&b, "  end\n  class c%d cluster\n", i)
		}
	}
	for _, a := range d.arrows {
		if a.from < shapes && a.to < shapes {
			edges++
			fmt.Fprintf(&b, "  n%d %s|%s| n%d\n", a.from, mermaidLink(a.score), mermaidText(a.lines()...), a.to)
		}
	}
	for _, score := range []impact.Score{impact.Hard, impact.Medium, impact.Soft, 0} {
		fmt.Fprintf(&b, "  classDef %s fill:%s,stroke:%s,color:#1f2328\n", looks[score].class, looks[score].fill, looks[score].stroke)
	}
	b.WriteString("  classDef cluster fill:none,stroke:#8c959f\n  classDef caption fill:none,stroke:none\n")
	return b.String(), edges
}

func mermaidOutline(s shape) string {
	switch {
	case s.folded:
		return "[[%s]]"
	case s.kind == Table:
		return "[(%s)]"
	case s.kind == Route || s.kind == Entry:
		return "([%s])"
	}
	return "[%s]"
}

func mermaidLink(score impact.Score) string {
	switch score {
	case impact.Hard:
		return "==>"
	case impact.Medium:
		return "-.->"
	}
	return "-->"
}

func mermaidText(lines ...string) string { return `"` + joined(lines, mermaidEscape, "<br>") + `"` }

// Mermaid looks for formulas, icons, line breaks and its own marks even after it has
// decoded the entities. A word joiner, which has no width, parts each.
var mermaidParts = strings.NewReplacer("$", "$\u2060", ":fa-", ":\u2060fa-", `\`, "\\\u2060", "ﬂ", "ﬂ\u2060", "¶", "¶\u2060")

// mermaidEscape writes punctuation as numbered entities, as a label may hold HTML, Markdown
// and directives. Within a word, the three marks that names are full of mean nothing.
func mermaidEscape(text string) string {
	var b strings.Builder
	runes := []rune(mermaidParts.Replace(text))
	inWord := func(i int) bool {
		return i >= 0 && i < len(runes) && (unicode.IsLetter(runes[i]) || unicode.IsDigit(runes[i]))
	}
	for i, r := range runes {
		joins := strings.ContainsRune("_.-", r) && inWord(i-1) && inWord(i+1) && !strings.HasSuffix(b.String(), "www")
		if inWord(i) || joins || strings.ContainsRune(" /,·✕?", r) {
			b.WriteRune(r)
		} else {
			b.WriteString("#" + strconv.Itoa(int(r)) + ";")
		}
	}
	return b.String()
}
