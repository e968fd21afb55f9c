package picture

import (
	"fmt"
	"strings"

	"github.com/faultline/faultline/impact"
)

// DOT returns a picture in the language of Graphviz.
func DOT(p *Picture) string {
	d := p.diagram()
	var b strings.Builder
	fmt.Fprintf(&b, "digraph faultline {\n  graph [rankdir=%s, newrank=true, nodesep=0.15, fontname=Helvetica, fontsize=12, labelloc=t, label=%s];\n", p.direction(), dotText(p.caption()...))
	b.WriteString("  node [shape=box, fontname=Helvetica, fontsize=11, height=0.3];\n  edge [fontname=Helvetica, fontsize=9, arrowsize=0.6];\n")
	var ends []string
	for i, s := range d.shapes {
		look := looks[s.score]
		fmt.Fprintf(&b, "  n%d [label=%s, fillcolor=%q, color=%q, %s];\n", i, dotText(s.lines...), look.fill, look.stroke, dotOutline(s))
		if s.column == d.shapes[len(d.shapes)-1].column {
			ends = append(ends, fmt.Sprintf("n%d;", i))
		}
	}
	for i, f := range d.frames {
		fmt.Fprintf(&b, "  subgraph cluster_%d { label=%s; labelloc=t; fontsize=10; style=rounded; color=\"#d0d7de\";", i, dotText(f.heading))
		for n := f.first; n < f.end; n++ {
			fmt.Fprintf(&b, " n%d;", n)
		}
		b.WriteString(" }\n")
	}
	fmt.Fprintf(&b, "  { rank=same; %s }\n", strings.Join(ends, " "))
	strokes := map[impact.Score]string{impact.Hard: ", penwidth=2", impact.Medium: ", style=dashed"}
	for _, a := range d.arrows {
		span := d.shapes[a.from].column - d.shapes[a.to].column
		fmt.Fprintf(&b, "  n%d -> n%d [label=%s, minlen=%d, color=%q%s];\n", a.from, a.to, dotText(a.lines()...), max(span, -span), looks[a.score].stroke, strokes[a.score])
	}
	b.WriteString("}\n")
	return b.String()
}

func dotOutline(s shape) string {
	outline := "style=filled"
	switch {
	case s.folded:
		outline += ", shape=folder"
	case s.kind == Table:
		outline += ", shape=cylinder"
	case s.kind == Route || s.kind == Entry:
		outline = `style="filled,rounded"`
	}
	if s.subject {
		outline += ", penwidth=3"
	}
	return outline
}

// Graphviz expands both backslashes and HTML's entities in a label.
var dotEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")

func dotText(lines ...string) string { return `"` + joined(lines, dotEscapes.Replace, `\n`) + `"` }
