// Package globs matches paths against the patterns that users write.
package globs

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Set matches as in .gitignore: one without a slash matches at any depth, any
// other starts at the root, and one that matches a folder covers all within.
type Set []string

// New returns the set of some patterns.
func New(patterns ...string) Set {
	var g Set
	for _, pattern := range patterns {
		if pattern = strings.TrimSuffix(pattern, "/"); pattern == "" {
			continue
		}
		if pattern == "." {
			pattern = "**"
		} else if !strings.Contains(pattern, "/") {
			pattern = "**/" + pattern
		}
		pattern = strings.TrimPrefix(path.Clean(pattern), "/")
		g = append(g, pattern)
		if !strings.HasSuffix(pattern, "**") {
			g = append(g, pattern+"/**")
		}
	}
	return g
}

// Match reports whether any pattern matches a path.
func (g Set) Match(name string) bool {
	return slices.ContainsFunc(g, func(glob string) bool { return doublestar.MatchUnvalidated(glob, name) })
}

// MayMatchIn reports whether a path under dir could match.
func (g Set) MayMatchIn(dir string) bool {
	return slices.ContainsFunc(g, func(glob string) bool {
		base, _ := doublestar.SplitPattern(glob)
		return base == "." || strings.HasPrefix(base+"/", dir+"/") || strings.HasPrefix(dir, base+"/")
	})
}
