package main

import (
	"slices"
	"strings"
	"testing"
)

const billing = `package billing

import "fmt"

func Charge(days, rate int) int { return days * rate }

func Close(days int) {
	rate, unused := 2, 0
	rate = rate + unused
	fmt.Println(Charge(
		days, rate,
	))
}
`

func TestGradeMissesWhatIsMissing(t *testing.T) {
	at := strings.LastIndex(billing, "Charge(")
	declared, _ := goJudge{}.ask(question{Path: "a.go", Text: billing})
	used, _ := goJudge{}.ask(question{"a.go", billing, &at})
	file := newSource("a.go", billing)
	n := need{file, file, 10, *used.Site, declared.Declarations[0]}

	const whole = "head\n\na.go\n[lines 1-4 pruned]\n\tfmt = ...  // imported, pruned\n5\tfunc Charge(days, rate int) int { return days * rate }\n" +
		"7\tfunc Close(days int) {\n[lines 8-9 pruned]\n\t\trate = ...  // line 9, pruned\n10\t\tfmt.Println(Charge(\n11\t\t\tdays, rate,\n12\t\t))\n"
	for _, c := range []struct{ old, text, lacks, gaps string }{
		{"", "", "", ""},
		{"line 9,", "line 7,", "rate", ""},
		{"\na.go\n", "\nb.go\n", "rate", "fmt"},
		{"7\tfunc", "6\tfunc", "days", ""},
		{"rate int) int", "rate) int", "the signature", "Charge"},
		{"10\t\t", "10\t", "the failing line", "the whole statement"},
	} {
		s := n.grade(strings.Replace(whole, c.old, c.text, 1))
		if strings.Join(s.lacks, ",") != c.lacks || strings.Join(s.gaps, ",") != c.gaps {
			t.Errorf("with %q for %q: got %+v, want it to lack %q and %q", c.text, c.old, s, c.lacks, c.gaps)
		}
	}
}

func TestEditsParse(t *testing.T) {
	declared, _ := goJudge{}.ask(question{Path: "a.go", Text: billing})
	var got []string
	for _, e := range declared.Declarations[0].Edits {
		edited := e.apply(billing)
		if again, _ := (goJudge{}).ask(question{Path: "a.go", Text: edited}); len(again.Declarations) != 2 {
			t.Errorf("%s does not parse:\n%s", e.Kind, edited)
		}
		got = append(got, newSource("a.go", edited).lines[4])
	}
	if want := []string{
		"func Charge( rate int) int { return days * rate }",
		"func Charge(days, rate int, tenant string) int { return days * rate }",
		"func Charge(days, rate int) (int, bool) { return days * rate, false }",
		"func ChargeV2(days, rate int) int { return days * rate }",
	}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
