// Package lang says what a language gives the index. Each language is a package below it.
package lang

import (
	"path"
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/syntax"
)

// Language reads one kind of file.
type Language struct {
	Name string
	// Classify says from a path alone whether the file is one of this language's.
	Classify func(path string) (graph.SourceKind, bool)
	// Extract returns the facts of a text. Its error is the reason for skipping the file.
	Extract func(*syntax.Parser, []byte) (*facts.File, error)
	// Rules is nil if the files hold no code.
	Rules *link.Language
}

// Manifests returns a Classify for the manifests of some names.
func Manifests(names ...string) func(string) (graph.SourceKind, bool) {
	return func(p string) (graph.SourceKind, bool) { return graph.Manifest, slices.Contains(names, path.Base(p)) }
}

// Words returns the set of the words in a text.
func Words(text string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(text) {
		set[word] = true
	}
	return set
}
