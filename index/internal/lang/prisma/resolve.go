package prisma

import (
	"path"
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/link"
)

// A schema begins at the file with its datasource. The files without one, in its
// folder and below, follow in order, each by a wildcard import in the one before.
const (
	wholeSchema = "prisma:schema"
	nextFile    = "prisma:next"

	fileTag    = "prisma:file"
	sourceTag  = "prisma:datasource"
	defaultTag = "prisma:default output"
	outputTag  = "prisma:output"

	outputSetting = "output"
	usualName     = "schema.prisma"
)

// Present reports whether the workspace has a schema.
func Present(l link.Layout) bool { return len(l.Tagged(fileTag)) > 0 }

// Find returns the module of the schema that a bare name stands for, or nil.
func Find(l link.Layout, from, spelling string) *link.Value {
	switch {
	case spelling == wholeSchema:
		return l.Module(rootOf(l.Tagged(sourceTag), l.Tagged(fileTag), from))
	case spelling == nextFile:
		return next(l, from)
	case isClient(spelling):
		return nearest(l, from)
	}
	return generated(l, func(output string) bool {
		_, name, installed := strings.Cut(output, "node_modules/")
		return installed && isEntry(name, spelling)
	})
}

// FindGenerated returns the module of the schema whose client is generated at a path, or nil.
// It need not have been generated yet.
func FindGenerated(l link.Layout, p string) *link.Value {
	return generated(l, func(output string) bool { return isEntry(output, p) })
}

func isClient(name string) bool { return isEntry(Client, name) || isEntry(".prisma/client", name) }

// isEntry reports whether p is a generated folder, or one of its modules that exports the models or enums.
func isEntry(folder, p string) bool {
	rest, within := strings.CutPrefix(p, folder)
	stem, _, _ := strings.Cut(rest, ".")
	return within && (rest == "" || slices.Contains([]string{"/index", "/client", "/browser", "/enums", "/default", "/edge", "/wasm"}, stem))
}

func generated(l link.Layout, matches func(output string) bool) *link.Value {
	for _, file := range l.Tagged(outputTag) {
		if slices.ContainsFunc(outputs(l, file), matches) {
			return Find(l, file, wholeSchema)
		}
	}
	return nil
}

func outputs(l link.Layout, file string) (folders []string) {
	for _, output := range l.Manifest(file).Values(outputSetting) {
		folders = append(folders, path.Join(path.Dir(file), output))
	}
	return folders
}

// nearest returns the schema behind the default package: that of the importer's
// own package or of one around it, or else the workspace's only one.
func nearest(l link.Layout, from string) *link.Value {
	candidates := l.Tagged(defaultTag)
	for _, file := range l.Tagged(outputTag) {
		if slices.ContainsFunc(outputs(l, file), func(output string) bool {
			_, name, _ := strings.Cut(output, "node_modules/")
			return isClient(name)
		}) {
			candidates = append(candidates, file)
		}
	}
	if len(candidates) == 0 && len(l.Tagged(outputTag)) == 0 {
		candidates = l.Tagged(fileTag)
	}
	sources, files := l.Tagged(sourceTag), l.Tagged(fileTag)
	for i, file := range candidates {
		candidates[i] = rootOf(sources, files, file)
	}
	slices.Sort(candidates)
	candidates = slices.Compact(candidates)
	for home := packageOf(l, from); len(candidates) > 1; home = packageOf(l, home) {
		own := slices.DeleteFunc(slices.Clone(candidates), func(root string) bool { return packageOf(l, root) != home })
		if len(own) > 0 || home == "." {
			candidates = own
			break
		}
	}
	if len(candidates) > 1 {
		home := packageOf(l, candidates[0])
		candidates = slices.DeleteFunc(candidates, func(root string) bool {
			return root != path.Join(home, "prisma", usualName) && root != path.Join(home, usualName)
		})
	}
	if len(candidates) != 1 {
		return nil
	}
	return l.Module(candidates[0])
}

// packageOf returns the folder of the package that a path is in, or the workspace's.
func packageOf(l link.Layout, p string) string {
	for p = path.Dir(p); p != "." && !l.HasFile(path.Join(p, "package.json")); {
		p = path.Dir(p)
	}
	return p
}

// rootOf returns the first file of the schema that a file is a part of.
func rootOf(sources, files []string, file string) string {
	if slices.Contains(sources, file) {
		return file
	}
	firstIn := func(paths []string, folder string) int {
		if usual := slices.Index(paths, path.Join(folder, usualName)); usual >= 0 {
			return usual
		}
		return slices.IndexFunc(paths, func(p string) bool { return path.Dir(p) == folder })
	}
	for folder := file; folder != "."; {
		folder = path.Dir(folder)
		if i := firstIn(sources, folder); i >= 0 {
			return sources[i]
		}
	}
	if i := firstIn(files, path.Dir(file)); i >= 0 {
		return files[i]
	}
	return file
}

// next returns the file after one of a schema. After the last there is nothing, though no mistake.
func next(l link.Layout, from string) *link.Value {
	sources, files := l.Tagged(sourceTag), l.Tagged(fileTag)
	root := rootOf(sources, files, from)
	for _, file := range files {
		if file != root && (from == root || file > from) && rootOf(sources, files, file) == root {
			return l.Module(file)
		}
	}
	return &link.Value{Kind: link.Unknown}
}
