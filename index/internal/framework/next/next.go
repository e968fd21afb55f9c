// Package next knows the API routes of Next.js, which the names of files declare.
package next

import (
	"path"
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/describe"
	"github.com/faultline/faultline/index/internal/framework"
	"github.com/faultline/faultline/index/internal/lang"
	"github.com/faultline/faultline/index/internal/lang/typescript"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/index/internal/replay"
)

// Rules find the routes of the app router and of pages/api, and their contracts.
var Rules = framework.Rules{
	Link:     link.Library{LinkFile: linkFile},
	Replay:   replay.Framework{Name: title, Call: replayCall, Finish: finish},
	Describe: describe.Rules{Route: describeRoute, Call: describeResponse},
}

const title = "Next.js"

var extensions = lang.Words(".ts .tsx .js .jsx")

// location is where a file of routes stands.
type location struct {
	project string
	// home is the project's folder or its src, whichever holds the router's.
	home     string
	isPage   bool
	segments []string // below the router's folder
}

func linkFile(l *link.FileLinker) {
	if _, serves := locate(l.Layout(), l.Source.Path); serves {
		l.MarkSetUp(0)
	}
}

// locate reports whether a file is one whose exports Next.js serves.
func locate(l link.Layout, file string) (location, bool) {
	stem := strings.TrimSuffix(file, path.Ext(file))
	isRoute := strings.HasSuffix(stem, "/route")
	if !isRoute && !strings.Contains(stem, "pages/api") || !extensions[path.Ext(file)] || strings.HasSuffix(stem, ".d") {
		return location{}, false
	}
	parts := strings.Split(stem, "/")
	for i, folder := range parts[:len(parts)-1] {
		at := location{home: path.Join(".", path.Join(parts[:i]...)), isPage: folder == "pages" && parts[i+1] == "api", segments: parts[i+1:]}
		if !at.isPage && (folder != "app" || !isRoute) {
			continue
		}
		// What is in src counts only if the project has no such folder of its own.
		if at.project = at.home; path.Base(at.home) == "src" && !l.HasFolder(path.Join(path.Dir(at.home), folder)) {
			at.project = path.Dir(at.home)
		}
		if typescript.Requires(l, at.project, "next") || configOf(l, at.project) != nil {
			return at, at.isPage || !slices.ContainsFunc(at.segments, func(s string) bool { return strings.HasPrefix(s, "_") })
		}
	}
	return location{}, false
}

func configOf(l link.Layout, project string) *link.Value {
	return firstModule(l, path.Join(project, "next.config"), ".js", ".mjs", ".ts", ".mts")
}

func firstModule(l link.Layout, stem string, extensions ...string) *link.Value {
	for _, extension := range extensions {
		if module := l.Module(stem + extension); module != nil {
			return module
		}
	}
	return nil
}

// path returns the one that a file serves, below the base path.
func (at location) path() (served string) {
	segments := at.segments
	if last := len(segments) - 1; !at.isPage || segments[last] == "index" {
		segments = segments[:last]
	}
	for _, segment := range segments {
		switch {
		case strings.HasPrefix(segment, "[") && strings.HasSuffix(segment, "]"):
			served += "/{" + strings.Trim(segment, "[].") + "}"
		case at.isPage:
			served += "/" + segment
		case strings.HasPrefix(segment, "(") && strings.HasSuffix(segment, ")"), strings.HasPrefix(segment, "@"):
		default:
			served += "/" + strings.ReplaceAll(segment, "%5F", "_")
		}
	}
	return served
}
