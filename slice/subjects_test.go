package slice_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/faultline/faultline/internal/ops"
)

const chain = `-- chain.py --
def top(order):
    return upper(order) + 1

def upper(order):
    return middle(order) + 2

def middle(order):
    return lower(order) + 3

def lower(order):
    return bottom(order) + 4

def bottom(order):
    return order.total + 5
`

func TestDepthAndDirection(t *testing.T) {
	w := open(t, chain)
	for _, c := range []struct {
		direction string
		depth     int
		want      []string
	}{
		{"", 0, []string{"+ 1", "+ 2", "+ 4", "!+ 5"}},
		{"up", 1, []string{"!+ 1", "[calls middle]", "+ 2", "!+ 4"}},
		{"down", 1, []string{"!+ 2", "[called by middle]", "+ 4", "!+ 5"}},
		{"down", 2, []string{"!+ 2", "+ 5"}},
		{"none", 0, []string{"!+ 2", "+ 3", "!+ 4"}},
	} {
		r := request("middle", "", 0)
		r.Direction, r.Depth = c.direction, c.depth
		expect(t, w.slice(t, r).Text, c.want...)
	}
}

var report = `-- report.py --
def fee(days):
    return days * 2

def total(loans):
    rate = len(loans)
` + padding(4, "before") + `    owed = fee(
        rate,
    )
` + padding(4, "after") + `    return owed
`

func TestSelection(t *testing.T) {
	expect(t, open(t, report).slice(t, request("report.py:13-14", "", 0)).Text,
		"report.py, lines 13-14.", "def total(", "rate = len(loans)", "15\t    )", "return owed", "[used by the selection]\n1\tdef fee", "!'before'", "!'after'")
}

func TestCustomKeepsJustItsLines(t *testing.T) {
	w := open(t, report)
	result := w.slice(t, request("report.py:13, 15-16,23-999", "custom", 0))
	if want := [][2]int{{13, 13}, {15, 16}, {23, 23}}; !slices.Equal(result.Files[0].Kept, want) {
		t.Errorf("kept %v, want %v", result.Files[0].Kept, want)
	}
	expect(t, result.Text, "fee = ...  # line 1, pruned")

	for target, want := range map[string]string{"total": "needs lines", "": "needs lines", "report.py:9-3": "ends before it begins", "report.py:3,400-401": "has no line 400"} {
		if _, err := w.Slice(t.Context(), request(target, "custom", 0)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", target, err, want)
		}
	}
}

func TestSeveralSubjectsShareTheirLines(t *testing.T) {
	w := open(t, billing+manyCallers(12)+addedParameter)
	text := w.slice(t, ops.SliceRequest{Targets: []string{"user01.py:4", "user02.py:4", "CAP"}, Direction: "none"}).Text
	expect(t, text, "user01.py:4: error", "user02.py:4: error", "rates.py::CAP, a variable", "!user03")
	if n := strings.Count(text, "It was:"); n != 1 {
		t.Errorf("the change is told %d times in:\n%s", n, text)
	}
}

func TestManyThatBreakAlikeAreListed(t *testing.T) {
	w := open(t, billing+manyCallers(12)+addedParameter)
	result := w.slice(t, request("", "", 0))
	if shown := strings.Count(result.Text, "[error: "); shown != 2 || !slices.Contains(result.Omitted, "user11.py::use") {
		t.Errorf("%d are shown, and %v omitted", shown, result.Omitted)
	}
	expect(t, result.Text, "[11 more alike", "\nuser01.py:4\n", "\nuser11.py:4\n")
	expect(t, w.slice(t, request("", "full", 5000)).Text, "!more alike")
}

func TestSkeletonHasDocComments(t *testing.T) {
	w := open(t, `-- go.mod --
module example.test/fees
-- fees.go --
// Licensed to all.
package fees

// A remark on nothing.

// Fee is what a late
// loan costs.
func Fee(days int) int {
	// Twice.
	return days * 2
}
-- fees.ts --
export class Fees {
  /**
   * What a lost book costs.
   */
  lost(price: number) {
    const doubled = price * 2;
    return doubled;
  }
}
`)
	expect(t, w.slice(t, request("fees.go", "skeleton", 0)).Text, "// Fee is what a late", "func Fee", "!A remark", "!Twice")
	expect(t, w.slice(t, request("Fees", "skeleton", 0)).Text, "What a lost book costs.", "lost(price", "!doubled")
}

func TestFindingHasTheTypeThatIsNowAskedFor(t *testing.T) {
	const branch = "class Branch:\n    factor: float\n\n"
	w := open(t, "-- a.py --\n"+branch+padding(0, "far")+"def fee(days): ...\n-- b.py --\nfrom a import fee\nfee(1)\n"+
		"-- after/a.py --\n"+branch+padding(0, "far")+"def fee(days, branch: Branch): ...\n")
	expect(t, w.slice(t, request("b.py:2", "", 0)).Text, "factor: float", "!'far'")
}
