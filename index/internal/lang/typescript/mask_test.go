package typescript

import (
	"strings"
	"testing"

	"github.com/faultline/faultline/internal/facts"
)

func TestGeneratedUnionLosesNoDeclaration(t *testing.T) {
	f := extracted(t, "a.ts", "export type Icon =\n"+strings.Repeat("  | 'name'\n", 10_000)+"export function last() {}\n")
	last := f.Binding(facts.Module, "last")
	if len(f.Errors) > 0 || f.Binding(facts.Module, "Icon") == nil || last == nil || f.Layout.Line(f.Decls[last.Decl].Pos) != 10_002 {
		t.Errorf("errors at %v, or a declaration is lost or misplaced", f.Errors)
	}
}
