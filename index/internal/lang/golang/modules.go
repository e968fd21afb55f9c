package golang

import (
	"bytes"
	"errors"
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/syntax"
)

const (
	modFile  = "go.mod"
	workFile = "go.work"
)

// anyVersion keeps a version that the go command would look up from being a mistake.
func anyVersion(_, version string) (string, error) { return version, nil }

func extractMod(_ *syntax.Parser, text []byte) (*facts.File, error) {
	var b facts.Builder
	b.Reset()
	if mod := parseLeniently(&b, modfile.Parse, modFile, text); mod != nil {
		setReplacements(&b, mod.Replace)
		for _, r := range mod.Require {
			b.Set("require", r.Mod.Path)
		}
	}
	// The rest of the module still resolves if this line can be read.
	if name := modfile.ModulePath(text); name != "" {
		b.Set("module", name)
	}
	return b.Finish(text), nil
}

func extractWork(_ *syntax.Parser, text []byte) (*facts.File, error) {
	var b facts.Builder
	b.Reset()
	work := parseLeniently(&b, modfile.ParseWork, workFile, text)
	if work == nil {
		return b.Finish(text), nil
	}
	for _, use := range work.Use {
		b.Set("use", use.Path)
	}
	setReplacements(&b, work.Replace)
	return b.Finish(text), nil
}

// maxMistakes bounds how often a manifest is parsed.
const maxMistakes = 20

// parseLeniently records the first mistake in a manifest, and reads it without the lines that have one.
func parseLeniently[File any](b *facts.Builder, parse func(string, []byte, modfile.VersionFixer) (*File, error), name string, text []byte) *File {
	for attempt := range maxMistakes {
		file, err := parse(name, text, anyVersion)
		if err == nil {
			return file
		}
		at := 0
		if list, ok := errors.AsType[modfile.ErrorList](err); ok && len(list) > 0 {
			at, err = min(list[0].Pos.Byte, len(bytes.TrimRight(text, "\r\n"))), list[0].Err
		}
		if attempt == 0 {
			b.Refuse(uint32(at), err.Error())
		}
		_, rest, _ := bytes.Cut(text[at:], []byte{'\n'})
		text = slices.Concat(text[:bytes.LastIndexByte(text[:at], '\n')+1], rest)
	}
	return nil
}

func setReplacements(b *facts.Builder, replacements []*modfile.Replace) {
	for _, r := range replacements {
		if r.New.Version == "" {
			b.Set("replace", r.Old.Path+" "+r.New.Path)
		}
	}
}

// module is one that can be imported. It has no folder if it is only required.
type module struct{ path, folder string }

// findPackage looks in the importer's module, its local replacements, and the modules of its go.work.
func findPackage(l link.Layout, from, spelling string) *link.Value {
	external := &link.Value{Kind: link.External, Text: spelling}
	var best module
	for _, m := range visibleModules(l, path.Dir(from), spelling) {
		if (spelling == m.path || strings.HasPrefix(spelling, m.path+"/")) && (len(m.path) > len(best.path) || m.path == best.path && best.folder == "") {
			best = m
		}
	}
	if best.path == "" {
		return external
	} else if best.folder == "" {
		return external.With(link.Required)
	}
	folder := path.Join(best.folder, strings.TrimPrefix(spelling, best.path))
	if found := l.Package(folder); found != nil {
		return found
	}
	// It may be generated and not committed, or be another module under the same prefix.
	return external
}

// visibleModules lists, of the many that may be required, only those that a path begins with.
func visibleModules(l link.Layout, folder, spelling string) (modules []module) {
	add := func(folder string) {
		manifest := l.Manifest(path.Join(folder, modFile))
		if manifest == nil {
			return
		}
		for _, name := range manifest.Values("module") {
			modules = append(modules, module{name, folder})
		}
		modules = append(modules, replacements(manifest, folder)...)
		for _, s := range manifest.Settings {
			if name := manifest.Name(s.Value); strings.HasPrefix(spelling, name) && manifest.Name(s.Key) == "require" {
				modules = append(modules, module{path: name})
			}
		}
	}
	for own := false; ; folder = path.Dir(folder) {
		if !own && l.HasFile(path.Join(folder, modFile)) {
			own = true
			add(folder)
		}
		if work := l.Manifest(path.Join(folder, workFile)); work != nil {
			for _, use := range work.Values("use") {
				add(path.Join(folder, use))
			}
			return slices.Concat(replacements(work, folder), modules)
		}
		if folder == "." {
			return modules
		}
	}
}

func replacements(manifest *facts.File, folder string) (modules []module) {
	for _, replacement := range manifest.Values("replace") {
		name, target, _ := strings.Cut(replacement, " ")
		modules = append(modules, module{name, path.Join(folder, target)})
	}
	return modules
}

// guessName returns the name that a package most likely has.
func guessName(importPath string) string {
	name := path.Base(importPath)
	if len(name) > 1 && name[0] == 'v' && strings.Trim(name[1:], "0123456789") == "" && strings.Contains(importPath, "/") {
		name = path.Base(path.Dir(importPath))
	}
	name, _, _ = strings.Cut(strings.TrimPrefix(strings.TrimPrefix(name, "go-"), "go."), ".")
	name, _, _ = strings.Cut(name, "-")
	return name
}
