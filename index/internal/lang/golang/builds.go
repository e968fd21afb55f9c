package golang

import (
	"bytes"
	"go/build/constraint"
	"path"
	"strings"

	"github.com/faultline/faultline/index/internal/lang"
	"github.com/faultline/faultline/internal/graph"
)

// Files for different builds may declare the same names. All are indexed, and
// those of one fixed build come first, so that no answer depends on the machine.
var (
	usualTags  = lang.Words("linux unix amd64 gc cgo")
	otherPorts = lang.Words(`aix android darwin dragonfly freebsd illumos ios js netbsd openbsd plan9 solaris wasip1 windows zos
		386 arm arm64 loong64 mips mips64 mips64le mipsle ppc64 ppc64le riscv64 s390x wasm`)
)

// unusual is the setting of a file whose constraint leaves it out of that build.
const unusual = "unusual"

func hasUnusualConstraint(header []byte) bool {
	for line := range bytes.Lines(header) {
		if text := strings.TrimSpace(string(line)); constraint.IsGoBuild(text) {
			expr, err := constraint.Parse(text)
			return err == nil && !expr.Eval(func(tag string) bool { return usualTags[tag] || strings.HasPrefix(tag, "go1.") })
		}
	}
	return false
}

func isUsual(source *graph.Source) bool {
	words := strings.Split(strings.TrimSuffix(strings.TrimSuffix(path.Base(source.Path), ".go"), "_test"), "_")
	for _, word := range words[max(1, len(words)-2):] {
		if otherPorts[word] {
			return false
		}
	}
	return len(source.Facts.Settings) == 0
}
