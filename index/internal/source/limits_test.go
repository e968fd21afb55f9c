package source

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestWorkspacesAtAndPastTheLimits(t *testing.T) {
	t.Parallel()
	texts := files{"a.py": "12345", "pkg/b.py": "12345", "pkg/notes.txt": "not read", "pkg/c.py": ""}
	outside, inside := newFolder(t).write(texts), newFolder(t).init().write(texts).commit()
	list := func(f folder, l limits) error {
		for {
			tree := f.open()
			tree.limits = l
			entries, err := tree.List(t.Context())
			// The size of a file is not known until its stamp has settled.
			if entry, _ := tree.Stat("pkg/b.py"); err != nil || len(entries) == 3 && entries[0].Stamp.Size > 0 && entries[1] == entry && entry.Stamp.Size > 0 {
				return err
			}
		}
	}
	for _, f := range []folder{outside, inside} {
		f.must(list(f, limits{files: 3, bytes: 10, walked: 5}))
		for past, want := range map[limits]string{{2, 10, 5}: "more than 2 source files", {3, 9, 5}: "MiB of source"} {
			err := list(f, past)
			if _, refused := errors.AsType[*RefusalError](err); !refused {
				t.Errorf("%v is no refusal", err)
			}
			expectError(t, err, want)
		}
	}
	expectError(t, list(outside, limits{3, 10, 4}), "more than 4 files and folders outside git")
	inside.must(list(inside, limits{3, 10, 0}))
}

func TestTheLimitsAdmitALargeWorkspace(t *testing.T) {
	t.Parallel()
	const count, lines, lineLength = 100_000, 13_000_000, 60
	entries := make([]Entry, count+1)
	for i := range entries {
		entries[i].Stamp.Size = lines / count * lineLength
	}
	entries[count].Stamp.Size = 1 << 40 // it is skipped, and takes no memory
	f := newFolder(t)
	f.must(f.open().checkSize(entries))
}

func TestFoldersThatAreNoProject(t *testing.T) {
	users := newFolder(t)
	home := users.in("me")
	users.link("link", "me")
	for _, name := range []string{"HOME", "USERPROFILE"} {
		t.Setenv(name, users.path("link"))
	}
	disk := folder{t, filepath.VolumeName(home.dir) + string(os.PathSeparator)}
	expectError(t, disk.open().checkRoot(), "the top of a disk")
	expectError(t, users.open().checkRoot(), "the folder above your home")
	expectError(t, home.open().checkRoot(), "your home folder")
	expectError(t, home.init().open().checkRoot(), "your home folder")

	expect(t, "a folder in it", home.in("shop").touch("a.py").list(), []string{"a.py"})
	expect(t, "when it is asked for", home.write(files{ConfigFile: ""}).list(), []string{"shop/a.py"})
	users.must(users.init().open().checkRoot())
}
