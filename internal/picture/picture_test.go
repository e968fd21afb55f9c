package picture

import (
	"encoding/xml"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/faultline/faultline/impact"
	"github.com/faultline/faultline/internal/testenv"
)

// fan has one function, and routes with twenty prefixes that run it.
func fan(routes int) *Picture {
	p := &Picture{Title: "guard", Nodes: []Node{{Name: "guard", Kind: "function", Subject: true}}}
	for i := range routes {
		p.Nodes = append(p.Nodes, Node{Name: fmt.Sprintf("GET /v1/part%d/item%d", i%20, i), Kind: Route, Score: impact.Soft, Cluster: "api"})
		p.Edges = append(p.Edges, Edge{From: i + 1, Kind: "runs"})
	}
	return p
}

func TestAnyGraphIsLaidOutWithRoomForItsEdges(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := &Picture{Downward: rapid.Bool().Draw(t, "downward")}
		for range rapid.IntRange(1, 12).Draw(t, "nodes") {
			kind := rapid.SampledFrom([]string{"function", "class", Route, Table}).Draw(t, "kind")
			p.Nodes = append(p.Nodes, Node{Kind: kind, Cluster: rapid.SampledFrom([]string{"", "a", "b"}).Draw(t, "cluster")})
		}
		node := rapid.IntRange(0, len(p.Nodes)-1)
		for range rapid.IntRange(0, 20).Draw(t, "edges") {
			p.Edges = append(p.Edges, Edge{From: node.Draw(t, "from"), To: node.Draw(t, "to")})
		}
		columns, lanes, placed := map[int]int{}, map[stop]bool{}, 0
		for c, column := range p.layOut() {
			for _, s := range column {
				for _, n := range s.Nodes {
					if lanes[stop{n, c}] = s.Lane; !s.Lane {
						columns[n] = c
						placed++
					}
				}
			}
		}
		if placed != len(p.Nodes) || len(columns) != len(p.Nodes) {
			t.Fatalf("%d of %d nodes have %d places", len(columns), len(p.Nodes), placed)
		}
		for _, e := range p.Edges {
			left, right := e.From, e.To
			if columns[left] > columns[right] {
				left, right = right, left
			}
			if left != right && columns[left] == columns[right] {
				t.Fatalf("%v stays in one column", e)
			}
			for c := columns[left] + 1; c < columns[right]; c++ {
				if !lanes[stop{left, c}] {
					t.Fatalf("%v has no lane in column %d", e, c)
				}
			}
		}
		if first, second := DOT(p), DOT(p); first != second {
			t.Fatalf("two drawings differ:\n%s\n%s", first, second)
		}
	})
}

func TestManyRoutesFoldByPathAndTheGravestStayOpen(t *testing.T) {
	p := fan(0)
	for i, size := range []int{5, 30, 30} {
		for j := range size {
			p.Nodes = append(p.Nodes, Node{Name: fmt.Sprintf("GET /v1/part%d/%d", i, j), Kind: Route, Score: impact.Soft})
		}
	}
	p.Nodes[1].Score = impact.Hard
	var got []string
	for _, box := range p.layOut()[1] {
		got = append(got, fmt.Sprint(box.Heading, " ", len(box.Nodes), " ", box.Folded))
	}
	if want := []string{"/v1/part0 5 false", "/v1/part1 30 true", "/v1/part2 30 true"}; !slices.Equal(got, want) {
		t.Errorf("boxes: %q, want %q", got, want)
	}
}

func TestMermaidSaysWhatItsLimitsCut(t *testing.T) {
	p := fan(900)
	if text := Mermaid(p); strings.Count(text, "-->") != 20 || strings.Contains(text, "Too large") {
		t.Errorf("folded:\n%s", text)
	}
	p.Unfolded = true
	text := Mermaid(p)
	edges := strings.Count(text, "-->")
	if edges > mermaidEdges || len(text) > mermaidCharacters || !strings.Contains(text, fmt.Sprintf(" %d nodes left out", 900-edges)) {
		t.Errorf("%d edges and %d bytes: %.200s", edges, len(text), text)
	}
}

// graphviz returns each line of text that it draws.
func graphviz(t *testing.T, p *Picture) (lines []string) {
	t.Helper()
	var complaints strings.Builder
	cmd := exec.Command(testenv.Tool(t, "graphviz", "dot"), "-Tsvg")
	cmd.Stdin, cmd.Stderr = strings.NewReader(DOT(p)), &complaints
	svg, err := cmd.Output()
	if err != nil || strings.Contains(complaints.String(), "Warning:") {
		t.Fatalf("dot: %v\n%s", err, &complaints)
	}
	var drawn struct {
		Caption []string `xml:"g>text"`
		Labels  []string `xml:"g>g>text"`
	}
	if err := xml.Unmarshal(svg, &drawn); err != nil {
		t.Fatal(err)
	}
	return append(drawn.Caption, drawn.Labels...)
}

func TestGraphvizDrawsNamesAndSourceAsText(t *testing.T) {
	for _, text := range []string{`a"]; n0 -> n0 [x="`, `<b>{a|b}</b>`, `\N \G \l ends\`, "&lt; &#65; &", "größe 名前", "%s %!d"} {
		p := &Picture{
			Title: "title " + text, Cut: []string{"two\nlines\x00\u202e"},
			Nodes: []Node{
				{Name: "name " + text, Detail: "detail " + text, Subject: true},
				{Name: "user", Cluster: "cluster " + text, Kind: Route, Score: impact.Hard}, {Name: "other", Cluster: "cluster " + text, Kind: Route},
			},
			Edges: []Edge{{From: 1, Kind: "calls", Sites: []Site{{Place: Place{"a.py", 1}, Source: "source " + text, Message: "fails"}}}},
		}
		lines := graphviz(t, p)
		for _, want := range []string{"title " + text, "name " + text, "detail " + text, "cluster " + text, "source " + text, "✕ fails", "two lines\ufffd\ufffd"} {
			if !slices.Contains(lines, want) {
				t.Errorf("%q is not among %q", want, lines)
			}
		}
	}
}

func TestGraphvizDrawsNothingAndManyRoutes(t *testing.T) {
	if lines := graphviz(t, &Picture{Title: "empty"}); !slices.Equal(lines, []string{"empty"}) {
		t.Errorf("empty: %q", lines)
	}
	p := fan(300)
	if lines := graphviz(t, p); !slices.Contains(lines, "15 routes") || !slices.Contains(lines, "/v1/part19") {
		t.Errorf("folded: %q", lines)
	}
	p.Unfolded = true
	if lines := graphviz(t, p); !slices.Contains(lines, "GET /v1/part19/item299") {
		t.Errorf("unfolded: %q", lines)
	}
}

func BenchmarkHTML(b *testing.B) {
	p := fan(300)
	for b.Loop() {
		HTML(p)
	}
}
