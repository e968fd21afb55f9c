package query

import (
	"embed"
	"io/fs"
	"path"
	"strings"
)

//go:embed named
var namedFiles embed.FS

// Named is a query that comes with Faultline. One name may be in several languages.
type Named struct {
	Name     string `json:"name"`
	Language string `json:"language"`
	Finds    string `json:"finds"`
	Query    string `json:"query"`
}

// AllNamed returns them by language and name. Each is in named/LANGUAGE/NAME.scm, whose first line says what it finds.
func AllNamed() (all []Named) {
	files, _ := fs.Glob(namedFiles, "named/*/*.scm") // the pattern is sound
	for _, file := range files {
		text, _ := namedFiles.ReadFile(file) // it is in the program
		comment, _, _ := strings.Cut(string(text), "\n")
		all = append(all, Named{strings.TrimSuffix(path.Base(file), ".scm"), path.Base(path.Dir(file)), strings.Trim(comment, "; \r"), string(text)})
	}
	return all
}
