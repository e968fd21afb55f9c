package typescript

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/link"
)

// config is a tsconfig or jsconfig with all that it extends. Its folders are
// relative to the workspace's root, and empty if they are not set.
type config struct {
	folder                                   string
	baseURL, rootDir, outDir, declarationDir string
	paths                                    []string
	pathsFolder                              string
	include, rootDirs                        []string
}

const (
	configDir  = "${configDir}"
	maxExtends = 16
)

// governing returns the configuration of a file: the nearest, or the project
// that the nearest refers to and that includes the file.
func governing(l link.Layout, file string) *config {
	p := nearestFile(l, path.Dir(file), "tsconfig.json", "jsconfig.json")
	if p == "" {
		return new(config)
	}
	nearest := loadConfig(l, p)
	for _, reference := range l.Manifest(p).Values("references") {
		if project := configAt(l, path.Join(nearest.folder, reference)); project != "" && !nearest.includes(file) {
			if c := loadConfig(l, project); c.includes(file) && (c.paths != nil || c.baseURL != "") {
				return c
			}
		}
	}
	return nearest
}

// nearestFile returns the first of some files in a folder or around it, or "".
func nearestFile(l link.Layout, folder string, names ...string) string {
	type nearest struct{ folder, name string }
	return link.Look(l, nearest{folder, names[0]}, func() string {
		for _, name := range names {
			if p := path.Join(folder, name); l.HasFile(p) {
				return p
			}
		}
		if folder == "." {
			return ""
		}
		return nearestFile(l, path.Dir(folder), names...)
	})
}

func (c *config) includes(file string) bool {
	return slices.ContainsFunc(c.include, func(pattern string) bool {
		fixed, _, starred := strings.Cut(pattern, "*")
		if starred {
			fixed = path.Dir(fixed + "x")
		}
		return isWithin(file, fixed)
	})
}

// configAt returns the configuration that a path means, or "".
func configAt(l link.Layout, p string) string {
	for _, candidate := range []string{p, p + ".json", path.Join(p, "tsconfig.json")} {
		if l.HasFile(candidate) {
			return candidate
		}
	}
	return ""
}

func loadConfig(l link.Layout, p string) *config {
	type loaded string
	return link.Look(l, loaded(p), func() *config {
		c := &config{folder: path.Dir(p)}
		budget := maxExtends
		c.apply(l, p, &budget)
		return c
	})
}

// apply lays a file over c, after those that it extends.
func (c *config) apply(l link.Layout, p string, budget *int) {
	manifest, folder := l.Manifest(p), path.Dir(p)
	if *budget--; manifest == nil || *budget < 0 {
		return
	}
	for _, base := range manifest.Values("extends") {
		if strings.HasPrefix(base, ".") {
			c.apply(l, configAt(l, path.Join(folder, base)), budget)
		} else if home, subpath := findPackage(l, folder, base); home != "" {
			c.apply(l, configAt(l, path.Join(home, subpath)), budget)
		}
	}
	for key, field := range map[string]*string{"baseUrl": &c.baseURL, "rootDir": &c.rootDir, "outDir": &c.outDir, "declarationDir": &c.declarationDir} {
		for _, value := range manifest.Values(key) {
			*field = c.locate(folder, value)
		}
	}
	if paths := manifest.Values("paths"); paths != nil {
		c.paths, c.pathsFolder = paths, folder
	}
	for key, field := range map[string]*[]string{"include": &c.include, "rootDirs": &c.rootDirs} {
		if values := manifest.Values(key); values != nil {
			*field = nil
			for _, value := range values {
				*field = append(*field, c.locate(folder, value))
			}
		}
	}
}

func (c *config) locate(folder, p string) string {
	if rest, ok := strings.CutPrefix(p, configDir); ok {
		return path.Join(c.folder, rest)
	}
	return path.Join(folder, p)
}

// find resolves a bare name by paths and baseUrl.
func (c *config) find(l link.Layout, spelling string) *link.Value {
	for _, target := range substitute(c.paths, spelling) {
		if module := findPath(l, c.locate(cmp.Or(c.baseURL, c.pathsFolder), target)); module != nil {
			return module
		}
	}
	if c.baseURL != "" {
		return findPath(l, path.Join(c.baseURL, spelling))
	}
	return nil
}

// findInRoots finds a path in the other folders that rootDirs merges with its own.
func (c *config) findInRoots(l link.Layout, p string) *link.Value {
	for _, own := range c.rootDirs {
		if !isWithin(p, own) {
			continue
		}
		for _, other := range c.rootDirs {
			if module := findPath(l, path.Join(other, strings.TrimPrefix(p, own+"/"))); module != nil {
				return module
			}
		}
	}
	return nil
}
