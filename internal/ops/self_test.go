package ops_test

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/mod/modfile"

	"github.com/faultline/faultline/impact"
	"github.com/faultline/faultline/internal/ops"
)

var moduleRoot = filepath.Join("..", "..")

// TestOwnRepository renames what package index is most used for, in a copy of this module.
func TestOwnRepository(t *testing.T) {
	t.Setenv("FAULTLINE_CACHE_DIR", t.TempDir())
	sources := goSources(t, moduleRoot)
	outside := compiledImports(t, moduleRoot, sources)
	before := typeCheck(t, sources, outside)
	root := sources.commit(t)
	s := serveCase(t, root)

	for _, kind := range []string{"function", "type", "method", "field"} {
		t.Run(kind, func(t *testing.T) {
			subject := before.mostUsed(t, "index", kind)
			at := before.files.Position(subject.Pos())
			edited := maps.Clone(sources)
			edited[at.Filename] = sources[at.Filename][:at.Offset] + "Renamed" + sources[at.Filename][at.Offset:]
			edited.write(t, root, sources)
			defer sources.write(t, root, edited)

			rejected := typeCheck(t, edited, outside).rejected
			maps.DeleteFunc(rejected, func(place, _ string) bool { return before.rejected[place] != "" })
			t.Logf("renaming %s breaks %d lines", subject.Name(), len(rejected))
			if len(rejected) == 0 {
				t.Fatal("the compiler accepts the edit")
			}
			expectSameSet(t, "hard findings", hardPlaces(t, s), slices.Collect(maps.Keys(rejected)))
		})
	}
}

func hardPlaces(t *testing.T, s *ops.Service) (places []string) {
	t.Helper()
	s.Workspace.Refresh()
	result, err := s.Check(t.Context(), ops.CheckRequest{})
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range result.Findings {
		if f.Score == impact.Hard {
			places = append(places, placeOf(f.File, f.Line))
		}
	}
	return places
}

// goSources returns a module's go.mod, and the files that this machine builds.
func goSources(t *testing.T, root string) caseTree {
	t.Helper()
	sources := caseTree{}
	err := fs.WalkDir(os.DirFS(root), ".", func(p string, entry fs.DirEntry, err error) error {
		if err != nil || p == "." {
			return err
		}
		name := entry.Name()
		if entry.IsDir() && (name[0] == '.' || name == "testdata" || name == "examples" || name == "node_modules") {
			return fs.SkipDir
		}
		if path.Ext(p) == ".go" {
			if built, err := build.Default.MatchFile(filepath.Join(root, path.Dir(p)), name); !built {
				return err
			}
		} else if p != "go.mod" {
			return nil
		}
		text, err := os.ReadFile(filepath.Join(root, p))
		// This package's own text has what looks like the markers of a case.
		sources[p] = markerComment.ReplaceAllStringFunc(string(text), func(m string) string { return strings.ReplaceAll(m, "@", "a") })
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return sources
}

// compiledImports returns an importer of the packages that sources take from outside their module.
func compiledImports(t *testing.T, root string, sources caseTree) types.Importer {
	t.Helper()
	module, imports := modfile.ModulePath([]byte(sources["go.mod"])), map[string]bool{}
	for _, files := range parsePackages(t, token.NewFileSet(), sources) {
		for _, file := range files {
			for _, spec := range file.Imports {
				if p, _ := strconv.Unquote(spec.Path.Value); p != "C" && !strings.HasPrefix(p, module) {
					imports[p] = true
				}
			}
		}
	}
	args := slices.AppendSeq([]string{"list", "-export", "-f", "{{.ImportPath}} {{.Export}}"}, maps.Keys(imports))
	list := exec.CommandContext(t.Context(), "go", args...)
	list.Dir, list.Stderr = root, t.Output()
	output, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	exports := map[string]string{}
	for line := range strings.Lines(string(output)) {
		p, export, _ := strings.Cut(strings.TrimSpace(line), " ")
		exports[p] = export
	}
	return importer.ForCompiler(token.NewFileSet(), "gc", func(p string) (io.ReadCloser, error) { return os.Open(exports[p]) })
}

// parsePackages groups files by import path. That of external tests ends in "_test".
func parsePackages(t *testing.T, files *token.FileSet, sources caseTree) map[string][]*ast.File {
	t.Helper()
	module, packages := modfile.ModulePath([]byte(sources["go.mod"])), map[string][]*ast.File{}
	for _, name := range slices.Sorted(maps.Keys(sources)) {
		if path.Ext(name) != ".go" {
			continue
		}
		file, err := parser.ParseFile(files, name, sources[name], parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		importPath := path.Join(module, path.Dir(name))
		if strings.HasSuffix(file.Name.Name, "_test") {
			importPath += "_test"
		}
		packages[importPath] = append(packages[importPath], file)
	}
	return packages
}

// program is a module as go/types sees it. Unlike the go command, that goes on past a package with errors.
type program struct {
	files    *token.FileSet
	syntax   map[string][]*ast.File
	checked  map[string]*types.Package
	outside  types.Importer
	info     types.Info
	rejected map[string]string // an error for each place that has any
}

func typeCheck(t *testing.T, sources caseTree, outside types.Importer) *program {
	t.Helper()
	p := &program{
		files: token.NewFileSet(), checked: map[string]*types.Package{}, outside: outside,
		info: types.Info{Uses: map[*ast.Ident]types.Object{}}, rejected: map[string]string{},
	}
	p.syntax = parsePackages(t, p.files, sources)
	for _, importPath := range slices.Sorted(maps.Keys(p.syntax)) {
		if _, err := p.Import(importPath); err != nil {
			t.Fatal(err)
		}
	}
	return p
}

func (p *program) Import(importPath string) (*types.Package, error) {
	if p.syntax[importPath] == nil {
		return p.outside.Import(importPath)
	}
	if checked, begun := p.checked[importPath]; checked != nil {
		return checked, nil
	} else if begun {
		return nil, fmt.Errorf("%s imports itself", importPath)
	}
	config := types.Config{Importer: p, FakeImportC: true, Error: func(err error) {
		// Soft errors, such as an unused variable, and those about an unknown type only follow from the others.
		if e, ok := errors.AsType[types.Error](err); ok && !e.Soft && !strings.Contains(e.Msg, "unknown type") {
			at := p.files.Position(e.Pos)
			p.rejected[placeOf(at.Filename, at.Line)] = e.Msg
		}
	}}
	p.checked[importPath] = nil
	p.checked[importPath], _ = config.Check(importPath, p.files, p.syntax[importPath], &p.info)
	return p.checked[importPath], nil
}

// mostUsed returns the declaration of one kind in a folder that the most files use.
func (p *program) mostUsed(t *testing.T, folder, kind string) types.Object {
	t.Helper()
	users := map[types.Object]map[*token.File]bool{}
	for use, object := range p.info.Uses {
		if object.Pkg() != nil && p.checked[object.Pkg().Path()] != nil && kindOf(object) == kind &&
			path.Dir(p.files.Position(object.Pos()).Filename) == folder {
			if users[object] == nil {
				users[object] = map[*token.File]bool{}
			}
			users[object][p.files.File(use.Pos())] = true
		}
	}
	if len(users) == 0 {
		t.Fatalf("%s has no %s in use", folder, kind)
	}
	return slices.MaxFunc(slices.Collect(maps.Keys(users)), func(a, b types.Object) int {
		return cmp.Or(cmp.Compare(len(users[a]), len(users[b])), cmp.Compare(a.Pos(), b.Pos()))
	})
}

func kindOf(object types.Object) string {
	switch object := object.(type) {
	case *types.Func:
		if object.Signature().Recv() != nil {
			return "method"
		}
		return "function"
	case *types.Var:
		if object.IsField() && !object.Embedded() {
			return "field"
		}
	case *types.TypeName:
		return "type"
	}
	return ""
}
