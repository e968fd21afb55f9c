package source

import (
	"fmt"
	"strings"
	"testing"
)

// history returns a clone whose a.py has been "first", "fork" and "mine" and is
// now "unsaved". The remote's default branch, trunk, has moved on from the fork.
func history(t *testing.T) folder {
	remote := newFolder(t).init().write(files{"a.py": "first"}).commit()
	remote.git("tag", "v1")
	remote.git("switch", "--create", "trunk")
	f := remote.write(files{"a.py": "fork"}).commit().clone()
	remote.write(files{"a.py": "theirs"}).commit()
	f.git("fetch")
	return f.write(files{"a.py": "mine"}).commit().write(files{"a.py": "unsaved"})
}

func TestBaselineChoice(t *testing.T) {
	t.Parallel()
	f := history(t)
	check := func(ref, wantRef, wantText string) {
		t.Helper()
		b := f.baseline(ref)
		expect(t, "ref", b.Ref, wantRef)
		expect(t, "commit", b.Commit, f.git("merge-base", "HEAD", wantRef))
		expect(t, "files", f.textsOf(b), files{"a.py": wantText})
	}
	check("", "origin/trunk", "fork")
	check("v1", "v1", "first")
	check("HEAD", "HEAD", "mine")
	check("HEAD~1", "HEAD~1", "fork")

	f.write(files{ConfigFile: `base = "v1"`})
	check("", "v1", "first")
	check("origin/trunk", "origin/trunk", "fork")
	f.remove(ConfigFile)

	f.git("update-ref", "-d", "refs/remotes/origin/trunk") // origin/HEAD now leads nowhere
	check("", "origin/main", "first")
	f.git("remote", "remove", "origin")
	check("", "HEAD", "mine")
}

func TestBaselineUnknownRefs(t *testing.T) {
	t.Parallel()
	siblings := newFolder(t)
	siblings.in("old").repository("a.py")
	siblings.in("empty").init()
	for _, f := range []folder{newFolder(t).repository("a.py"), newFolder(t).init(), siblings} {
		for _, ref := range []string{"nope", "--all", "-h", "--output=x", "^main", "main..main", "main:a.py", "@{upstream}", "HEAD@{9}"} {
			_, err := f.open().Baseline(t.Context(), ref)
			expectError(t, err, fmt.Sprintf("base %q is not a branch, tag or commit", ref))
		}
	}
}

func TestBaselineWithoutSharedHistory(t *testing.T) {
	t.Parallel()
	f := history(t)
	shallow := f.clone("--depth=1")
	shallow.git("fetch", "--depth=1", "origin", "tag", "v1")
	_, err := shallow.open().Baseline(t.Context(), "v1")
	expectError(t, err, "git fetch --unshallow")

	f.git("checkout", "--orphan", "pages")
	expect(t, "files before the first commit", len(f.baseline("v1").Files), 0)
	f.commit()
	expect(t, "default ref", f.baseline("").Ref, "HEAD")
	_, err = f.open().Baseline(t.Context(), "v1")
	expectError(t, err, "shares no history with HEAD")
}

func TestBaselineSame(t *testing.T) {
	t.Parallel()
	f := history(t)
	before, head := f.baseline(""), f.baseline("HEAD")
	f.commit()
	expect(t, "merge base after a commit", before.Same(f.baseline("")), true)
	expect(t, "HEAD after a commit", head.Same(f.baseline("HEAD")), false)
	expect(t, "same as none", before.Same(nil), false)
}

func TestBaselineSideBySide(t *testing.T) {
	t.Parallel()
	f := newFolder(t).touch("loose.py")
	f.in("api").repository("a.py").git("tag", "v1")
	f.in("api").touch("b.py").commit()
	f.in("web").repository("c.js")
	f.in("lost").write(files{".git": "gitdir: gone"})

	b := f.baseline("v1")
	expect(t, "ref", b.Ref, "HEAD, v1")
	expect(t, "files", f.textsOf(b), files{"api/a.py": "a.py", "web/c.js": "c.js"})
	for name, want := range map[string]bool{"api/new.py": true, "loose.py": false, "lost/a.py": false} {
		expect(t, "covers "+name, b.Covers(name), want)
	}
}

func TestBaselineContent(t *testing.T) {
	t.Parallel()
	f := newFolder(t).write(files{
		"plain.py": "a\n", "windows.py": "\ufeffa\r\n", "empty.py": "",
		"binary.py": "\x00", "large.py": strings.Repeat("a", MaxFileSize+1),
	}).repository()
	b := f.baseline("")
	expect(t, "files", f.textsOf(b), files{"plain.py": "a\n", "windows.py": "a\n", "empty.py": ""})
	content, err := f.open().Read("plain.py")
	f.must(err)
	expect(t, "hash", b.Files["plain.py"], content.Hash)
}

func TestBaselineFetchesNothing(t *testing.T) {
	t.Parallel()
	remote := newFolder(t).repository("a.py", "b.py", "c.py")
	remote.write(files{"a.py": "changed", "b.py": "changed"}).commit().git("config", "uploadpack.allowFilter", "true")
	f := remote.clone("--filter=blob:none")
	expect(t, "files", f.textsOf(f.baseline("HEAD~1")), files{"c.py": "c.py"})
}
