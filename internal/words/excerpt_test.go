package words

import (
	"strings"
	"testing"
)

func TestLineAt(t *testing.T) {
	for marked, want := range map[string]string{
		"one\n\t t^wo \nthree":               "two",
		"one\n^":                             "",
		"^" + strings.Repeat("é", 20):        strings.Repeat("é", 6) + "…",
		strings.Repeat("é", 20) + "^x\nnext": "…ééééx",
	} {
		if got := LineAt([]byte(strings.Replace(marked, "^", "", 1)), strings.Index(marked, "^"), 13); got != want {
			t.Errorf("in %q it is %q, want %q", marked, got, want)
		}
	}
}
