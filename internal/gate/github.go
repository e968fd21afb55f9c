package gate

import (
	"fmt"
	"io"
	"strings"
)

// The escapes of GitHub's workflow commands.
var (
	commandData     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	commandProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// WriteGitHub writes the workflow commands that annotate a pull request.
func WriteGitHub(w io.Writer, c Check) error {
	var out strings.Builder
	changes := c.changesByID()
	for _, f := range c.remarks() {
		// The log shows only the message, so that has the place too.
		lines := []string{fmt.Sprintf("%s:%d: %s", c.path(f.File), f.Line, f.Message)}
		if cause, ok := changes[f.Cause]; ok {
			lines = append(lines, fmt.Sprintf("Cause: %s %s (%s:%d)", Name(cause.ID), Describe(cause), c.path(cause.File), cause.Line))
		}
		for _, step := range f.Steps {
			lines = append(lines, fmt.Sprintf("  %s:%d: %s", c.path(step.File), step.Line, step.Text))
		}
		for i := range lines {
			lines[i] = visible(lines[i])
		}
		fmt.Fprintf(&out, "::%s file=%s,line=%d,", Severity(f.Score), commandProperty.Replace(c.path(f.File)), max(f.Line, 1))
		if f.EndLine == f.Line && f.Column > 0 {
			fmt.Fprintf(&out, "col=%d,endColumn=%d,", f.Column, f.EndColumn)
		}
		fmt.Fprintf(&out, "title=%s::%s\n", commandProperty.Replace("Faultline: "+f.Code), commandData.Replace(strings.Join(lines, "\n")))
	}
	for _, gap := range c.allGaps() {
		fmt.Fprintf(&out, "::notice title=Faultline::%s\n", commandData.Replace(visible("Not checked: "+gap)))
	}
	fmt.Fprintf(&out, "Faultline: %s.\n", Tally(c.CheckResult))
	_, err := io.WriteString(w, out.String())
	return err
}

// allGaps is Gaps with the files that were skipped.
func (c Check) allGaps() []string {
	gaps := Gaps(c.CheckResult)
	for _, s := range c.Skipped {
		gaps = append(gaps, fmt.Sprintf("%s (%s)", c.path(s.File), s.Reason))
	}
	return gaps
}
