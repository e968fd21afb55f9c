package query

import (
	"strconv"
	"strings"

	"github.com/faultline/faultline/internal/syntax"
)

const maxOutlineNodes = 200

// Outline writes a node as a pattern that matches it, a node to a line, for people to make queries from.
func Outline(tree *syntax.Concrete, root syntax.Node) string {
	var out strings.Builder
	room := maxOutlineNodes
	var write func(n syntax.Node, indent string)
	write = func(n syntax.Node, indent string) {
		node := tree.Nodes[n]
		name := tree.Language.SymbolName(node.Symbol)
		if room--; node.Role != 0 && n != root {
			out.WriteString(tree.Language.RoleName(node.Role) + ": ")
		}
		if !node.Named {
			out.WriteString(strconv.Quote(name))
			return
		}
		out.WriteString("(" + name)
		for child := n + 1; child < node.After; child = tree.Nodes[child].After {
			if !tree.Nodes[child].Named && tree.Nodes[child].Role == 0 {
				continue
			}
			if room <= 0 {
				out.WriteString(" …")
				break
			}
			out.WriteString("\n" + indent)
			write(child, indent+"  ")
		}
		out.WriteString(")")
	}
	write(root, "  ")
	return out.String()
}
