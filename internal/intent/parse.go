package intent

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/faultline/faultline/internal/graph"
)

// The keys of front matter that are ours. Accepting rewrites the second, and so need not touch the first.
const (
	noteKey     = "faultline"
	acceptedKey = "faultline-accepted"
)

var (
	topKey    = regexp.MustCompile(`^["']?(\w[^:"']*?)["']?[ \t]*:`)
	errorLine = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)
)

func parseNote(source *graph.Source, text string) *Note {
	n := &Note{Source: source}
	lines := strings.Split(text, "\n")
	closing := slices.IndexFunc(lines[1:], func(line string) bool { return slices.Contains([]string{"---", "..."}, strings.TrimRight(line, " \t")) }) + 1
	if closing == 0 {
		n.fail(1, "the front matter is not closed by a line of ---")
		return n
	}
	n.closingLine = closing + 1
	n.readProse(strings.Join(lines[closing+1:], "\n"), closing+1)

	blocks := splitBlocks(lines[:closing])
	if own := n.decode(lines, blocks[noteKey]); own != nil {
		n.readFields(own)
	}
	if n.acceptance = blocks[acceptedKey]; n.acceptance[0] > 0 {
		if accepted := n.decode(lines, n.acceptance); accepted != nil && accepted.Decode(&n.Accepted) != nil {
			n.fail(n.acceptance[0], "this must give a text for each target: accept the note again")
		}
	}
	return n
}

// splitBlocks returns the first and last line of each key at the top. Ours are decoded alone,
// so that nothing of another tool's can spoil them.
func splitBlocks(lines []string) map[string][2]int {
	blocks, key := map[string][2]int{}, ""
	for i, line := range lines {
		if m := topKey.FindStringSubmatch(line); m != nil {
			if key = m[1]; blocks[key][0] == 0 {
				blocks[key] = [2]int{i + 1, i + 1}
			}
		}
		if strings.TrimSpace(line) != "" && line[0] != '#' {
			blocks[key] = [2]int{blocks[key][0], i + 1}
		}
	}
	return blocks
}

// decode returns the value of a block, with the lines that it has in the file.
func (n *Note) decode(lines []string, block [2]int) *yaml.Node {
	if block[0] == 0 {
		return nil
	}
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(strings.Repeat("\n", block[0]-1)+strings.Join(lines[block[0]-1:block[1]], "\n")), &document); err != nil {
		line := 0
		if m := errorLine.FindStringSubmatch(err.Error()); m != nil {
			line, _ = strconv.Atoi(m[1])
		}
		n.fail(min(max(line, block[0]), block[1]), "this is not valid YAML: %s", errorLine.ReplaceAllString(err.Error(), ""))
		return nil
	}
	switch top := document.Content[0]; {
	case top.Kind != yaml.MappingNode:
		n.fail(block[0], "a space must follow the colon")
	case len(top.Content) > 2 && slices.ContainsFunc(top.Content[2:], func(key *yaml.Node) bool { return key.Column == 1 && key.Value == top.Content[0].Value }):
		n.fail(block[0], "%s is given twice", top.Content[0].Value)
	default:
		return top.Content[1]
	}
	return nil
}

func (n *Note) fail(line int, format string, args ...any) {
	n.Mistakes = append(n.Mistakes, Mistake{n.Path, line, fmt.Sprintf(format, args...)})
}

func (n *Note) readFields(own *yaml.Node) {
	if own.Kind != yaml.MappingNode {
		n.fail(own.Line, "the keys of a note, such as kind and covers, must be indented under %q", noteKey+":")
		return
	}
	seen := map[string]bool{}
	for pair := range slices.Chunk(own.Content, 2) {
		key, value := pair[0], pair[1]
		if seen[key.Value] {
			n.fail(key.Line, "%s is given twice", key.Value)
			continue
		}
		seen[key.Value] = true
		n.readField(key, value)
	}
	if !seen["kind"] {
		n.fail(own.Line, "a note needs a kind: %s", oneOf(Kinds))
	}
}

func (n *Note) readField(key, value *yaml.Node) {
	switch key.Value {
	case "kind":
		n.Kind = choose(n, key, value, Kinds)
	case "outcome":
		n.Outcome = choose(n, key, value, []Outcome{Worked, Failed})
	case "status":
		n.Proposed, n.status = choose(n, key, value, []string{"proposed", "accepted"}) == "proposed", position{value.Line, value.Column}
	case "date":
		var err error
		if n.Date, err = time.Parse(time.DateOnly, value.Value); err != nil {
			n.fail(key.Line, "date must be written as 2026-01-31")
		}
	case "covers":
		for _, item := range n.items(key, value) {
			if target, err := ParseTarget(item.path); err != nil {
				n.fail(item.line, "%v", err)
			} else {
				target.position = item.position
				n.Covers = append(n.Covers, target)
			}
		}
	case "serves":
		n.serves = n.items(key, value)
	case "supersedes":
		n.supersedes = n.items(key, value)
	default:
		n.fail(key.Line, "%q is not a key of a note: those are kind, covers, serves, supersedes, outcome, status and date", key.Value)
	}
}

func choose[Word ~string](n *Note, key, value *yaml.Node, choices []Word) Word {
	if word := Word(strings.ToLower(value.Value)); slices.Contains(choices, word) {
		return word
	}
	n.fail(key.Line, "%s must be %s", key.Value, oneOf(choices))
	return ""
}

func oneOf[Word ~string](choices []Word) string {
	text := string(choices[0])
	for _, choice := range choices[1 : len(choices)-1] {
		text += ", " + string(choice)
	}
	return text + " or " + string(choices[len(choices)-1])
}

// items reads a list of texts, or a lone one.
func (n *Note) items(key, value *yaml.Node) (items []reference) {
	nodes := []*yaml.Node{value}
	if value.Kind == yaml.SequenceNode || value.Tag == "!!null" {
		nodes = value.Content
	}
	for _, node := range nodes {
		if node.Kind == yaml.ScalarNode {
			items = append(items, reference{node.Value, position{node.Line, node.Column}})
		} else {
			n.fail(node.Line, "%s takes a list of texts: put each in quotes", key.Value)
		}
	}
	return items
}
