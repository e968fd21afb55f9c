package gate

import (
	"fmt"
	"strings"

	"github.com/faultline/faultline/internal/ops"
	"github.com/faultline/faultline/internal/words"
)

// maxClusters is how many a sentence names.
const maxClusters = 5

// Spread says which clusters have the findings, in the order of repair. It is empty if none has any.
func Spread(r *ops.CheckResult, quote func(string) string) string {
	var parts []string
	others := 0
	for _, c := range r.Clusters {
		switch {
		case c.Affected == 0:
		case len(parts) < maxClusters:
			parts = append(parts, fmt.Sprintf("%d in %s", c.Affected, quote(c.Name)))
		default:
			others++
		}
	}
	if len(parts) == 0 {
		return ""
	}
	if others > 0 {
		parts = append(parts, "and more in "+words.Count(others, "other cluster"))
	}
	return fmt.Sprintf("The break %s: %s.", r.Extent(), strings.Join(parts, ", "))
}
