package impact

import (
	"slices"
	"strings"

	"github.com/faultline/faultline/internal/facts"
)

// silenceFindings moves to Silenced the findings that a comment gives a reason for.
func (c *comparison) silenceFindings() {
	c.Findings = slices.DeleteFunc(c.Findings, func(f *Finding) bool {
		asked := false
		for _, s := range f.File.Facts.Silences {
			if !f.isCoveredBy(s) {
				continue
			}
			if asked, f.Reason = true, f.File.Facts.Name(s.Reason); f.Reason != "" {
				c.Silenced = append(c.Silenced, f)
				return true
			}
		}
		if asked {
			f.Message += ` (not silenced: "faultline: ignore" needs a reason after it)`
		}
		return false
	})
}

func (f *Finding) isCoveredBy(s facts.Silence) bool {
	file := f.File.Facts
	line := file.Layout.Line(s.Covers)
	// No comment can stand within a string of SQL, so the line that opens it stands for all.
	if line != f.Line() && (f.Part.Length == 0 || line != f.File.Line(f.Site)) {
		return false
	}
	return s.Codes == 0 || slices.Contains(strings.Split(file.Name(s.Codes), ","), f.Code)
}
