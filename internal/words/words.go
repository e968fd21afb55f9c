// Package words phrases things for people.
package words

import (
	"strconv"
	"strings"
)

// Count returns a number with its noun, such as "1 route" or "2 dependencies".
func Count(n int, noun string) string {
	if stem, endsInY := strings.CutSuffix(noun, "y"); n != 1 && endsInY {
		noun = stem + "ies"
	} else if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
