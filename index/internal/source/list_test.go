package source

import (
	"context"
	"errors"
	"slices"
	"testing"
)

// The same files must be listed by git, whether tracked or not, and by a walk.
func TestListRules(t *testing.T) {
	tests := map[string]struct {
		setUp   files
		in, out []string
	}{
		"ignore files": {
			setUp: files{
				".gitignore":      "build/\n/top.py\n*_gen.py\n!kept_gen.py\n!build/kept.py\nlogs/*\n!logs/kept\n",
				"app/.gitignore":  "local.py\n!own_gen.py\n",
				"[id]/.gitignore": "/page.js\n",
			},
			in:  []string{"[id]/x/page.js", "app/own_gen.py", "app/top.py", "i/page.js", "kept_gen.py", "local.py", "logs/kept/a.py"},
			out: []string{"[id]/page.js", "a_gen.py", "app/build/a.py", "app/x/local.py", "build/kept.py", "logs/a.py", "own_gen.py", "top.py"},
		},
		"ignore file with BOM and CRLF": {
			setUp: files{".gitignore": "\ufeffa.py\r\nb/\r\n"},
			in:    []string{"c.py"},
			out:   []string{"a.py", "b/c.py"},
		},
		"everything ignored but some": {
			setUp: files{".gitignore": "*\n!*/\n!*.py\n"},
			in:    []string{"a/b/c.py"},
			out:   []string{"a/b/c.js"},
		},
		"dependencies": {
			setUp: files{"any/pyvenv.cfg": "", "conda/conda-meta/history": "", "go/vendor/modules.txt": ""},
			in:    []string{"env/settings.py", "shop/vendor/models.py"},
			out:   []string{"any/bin/a.py", "conda/a.py", "go/vendor/a.js", "lib/site-packages/a.py", "web/node_modules/a/b.js"},
		},
		"minified and unwanted": {
			in:  []string{"admin.js", "find-min.py"},
			out: []string{"a.min.js", "b-MIN.js", "notes.txt"},
		},
		"odd names": {in: []string{"-a.py", "a b/é ü.py", "日本/🙂.py"}},
		"include and exclude": {
			setUp: files{ConfigFile: `include = ["./app", "lib/**/*.py", "main.py"]` + "\n" + `exclude = ["generated/", "app/*_old.py"]`},
			in:    []string{"app/a.py", "app/x/a_old.py", "lib/x/a.py", "tools/main.py"},
			out:   []string{"app/a_old.py", "app/x/generated/a.py", "application/a.py", "lib/a.js", "x/app/a.py"},
		},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFolder(t).write(test.setUp)
			all := slices.Concat(test.in, test.out)
			check := func(state string) {
				expect(t, state, f.list(), test.in)
				tree := f.open()
				for _, name := range all {
					expect(t, state+": admits "+name, tree.Admits(t.Context(), name), slices.Contains(test.in, name))
				}
			}
			f.touch(all...)
			check("outside git")
			f.init()
			check("untracked")
			f.commit()
			check("committed")
			expect(t, "files in the baseline", len(f.baseline("").Files), len(test.in))
		})
	}
}

// Each layout gives the root, what it lists, and what its baseline has.
func TestLayouts(t *testing.T) {
	type names = []string
	tests := map[string]struct {
		arrange      func(f folder) (root folder)
		listed, base names
	}{
		"added and deleted": {func(f folder) folder {
			f.repository("kept.py", "gone.py").touch("new.py").remove("gone.py")
			return f
		}, names{"kept.py", "new.py"}, names{"gone.py", "kept.py"}},

		"no commits": {func(f folder) folder { return f.init().touch("a.py") }, names{"a.py"}, nil},

		"tracked though ignored": {func(f folder) folder {
			return f.repository("out/a.py").write(files{".gitignore": "out/"}).touch("out/b.py")
		}, names{"out/a.py"}, names{"out/a.py"}},

		"no longer tracked is not deleted": {func(f folder) folder {
			f.repository("a.py").write(files{".gitignore": "a.py"}).git("rm", "--cached", "a.py")
			return f
		}, nil, nil},

		"outside a sparse checkout is not deleted": {func(f folder) folder {
			f.repository("a/a.py", "b/b.py").git("sparse-checkout", "set", "a")
			return f
		}, names{"a/a.py"}, names{"a/a.py"}},

		"committed environment, since deleted": {func(f folder) folder {
			f.repository("a.py", "env/pyvenv.cfg", "env/b.py").remove("env")
			return f
		}, names{"a.py"}, names{"a.py"}},

		"root inside a repository": {func(f folder) folder {
			return f.write(files{".gitignore": "b.py"}).repository("top.py", "api/a.py", "api/b.py").in("api")
		}, names{"a.py"}, names{"a.py"}},

		"new root inside a repository": {func(f folder) folder {
			return f.repository("top.py").in("api").touch("a.py")
		}, names{"a.py"}, nil},

		"linked work tree": {func(f folder) folder {
			f.repository("a.py").git("worktree", "add", "../linked")
			f.touch("b.py").commit()
			return f.in("../linked").touch("c.py")
		}, names{"a.py", "c.py"}, names{"a.py"}},

		"submodules, one not checked out": {func(f folder) folder {
			library := newFolder(f.T).repository("l.py")
			f.repository("a.py").git("submodule", "add", library.dir, "lib")
			f.git("submodule", "add", library.dir, "unused")
			f.commit().git("submodule", "deinit", "unused")
			return f.touch("lib/new.py")
		}, names{"a.py", "lib/l.py", "lib/new.py"}, names{"a.py", "lib/l.py"}},

		"nested repositories": {func(f folder) folder {
			f.write(files{".gitignore": "hidden/\nb.py"}).repository("a.py")
			f.in("x/inner").repository("b.py")
			f.in("hidden").repository("c.py")
			return f
		}, names{"a.py", "x/inner/b.py"}, names{"a.py", "x/inner/b.py"}},

		"side by side": {func(f folder) folder {
			f.in("api").repository("a.py")
			f.in("web").repository("b.js")
			return f.touch("loose.py")
		}, names{"api/a.py", "loose.py", "web/b.js"}, names{"api/a.py", "web/b.js"}},

		"root through a link": {func(f folder) folder {
			f.repository("api/a.py").link("../link", f.path("api"))
			return f.in("../link")
		}, names{"a.py"}, names{"a.py"}},

		"links": {func(f folder) folder {
			f.touch("../secret.py", "x/a.py").link("in.py", "x/a.py").link("out.py", "../secret.py")
			return f.link("broken.py", "none").link("folder", "x").link("up", "..").repository()
		}, names{"in.py", "out.py", "x/a.py"}, names{"in.py", "x/a.py"}},

		"SHA-256 objects": {func(f folder) folder {
			f.git("init", "--object-format=sha256")
			return f.touch("a.py").commit()
		}, names{"a.py"}, names{"a.py"}},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			root := test.arrange(newFolder(t))
			expect(t, "listed", root.list(), test.listed)
			for _, name := range test.listed {
				expect(t, "admits "+name, root.open().Admits(t.Context(), name), true)
			}
			b := root.baseline("")
			texts := root.textsOf(b)
			expect(t, "files in the baseline", len(b.Files), len(test.base))
			for _, name := range test.base {
				expect(t, "baseline has "+name, texts[name] != "", true)
			}
		})
	}
}

func TestListWhereGitCannotHelp(t *testing.T) {
	tests := map[string]struct {
		arrange func(f folder) (root folder)
		reason  string
	}{
		"no repository":   {func(f folder) folder { return f }, "no baseline"},
		"ignored root":    {func(f folder) folder { return f.init().write(files{".gitignore": "x/"}).in("x") }, "no baseline"},
		"repository lost": {func(f folder) folder { return f.write(files{".git": "gitdir: gone"}) }, "not a git repository"},
		"no git program": {func(f folder) folder {
			f.init().Setenv("PATH", "")
			return f
		}, "git is not installed"},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			t.Setenv("LC_ALL", "C")
			root := test.arrange(newFolder(t)).write(files{".gitignore": "b.py"}).touch("a.py", "b.py")
			expect(t, "listed", root.list(), []string{"a.py"})
			_, err := root.open().Baseline(t.Context(), "")
			expectError(t, err, test.reason)
			expect(t, "is ErrNoBaseline", errors.Is(err, ErrNoBaseline), name != "repository lost")
		})
	}
}

func TestListInAGitHook(t *testing.T) {
	other := newFolder(t).repository("other.py")
	t.Setenv("GIT_DIR", other.path(".git"))
	t.Setenv("GIT_INDEX_FILE", other.path(".git/index"))
	f := newFolder(t).repository("a.py")
	expect(t, "baseline", f.textsOf(f.baseline("")), files{"a.py": "a.py"})
}

func TestListCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := newFolder(t).init().open().List(ctx)
	expectError(t, err, context.Canceled.Error())
}

func TestRoots(t *testing.T) {
	f := newFolder(t).init().touch("api/a.py")
	f.link("../top", f.dir).link("../inner", f.path("api")).in("../plain")
	realTop := f.open().realRoot
	for dir, want := range map[string]string{
		"api":        f.dir,
		"../top/api": f.path("../top"),
		"../inner":   realTop,
		"../plain":   f.path("../plain"),
	} {
		got, err := FindRoot(f.path(dir))
		f.must(err)
		expect(t, "root of "+dir, got, want)
	}
	expect(t, "root as spelt", f.in("../top").open().Root(), f.path("../top"))
	expect(t, "inner is in git", f.in("../inner").open().InGit(), true)
	expect(t, "plain is in git", f.in("../plain").open().InGit(), false)

	_, err := Open(f.path("none"), Options{})
	expectError(t, err, "does not exist")
	_, err = Open(f.path("api/a.py"), Options{})
	expectError(t, err, "is not a folder")
}
