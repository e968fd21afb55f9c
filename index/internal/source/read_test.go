package source

import (
	"errors"
	"io/fs"
	"os"
	"strings"
	"testing"
	"time"
)

func TestReadNormalises(t *testing.T) {
	f := newFolder(t).init()
	for name, test := range map[string]struct{ raw, want string }{
		"plain":           {"é\t🙂\n", "é\t🙂\n"},
		"empty":           {"", ""},
		"one byte":        {"a", "a"},
		"CRLF and CR":     {"a\r\nb\rc\r\n", "a\nb\nc\n"},
		"BOM":             {"\ufeffa\r\n", "a\n"},
		"only a BOM":      {"\ufeff", ""},
		"UTF-16LE":        {"\xff\xfe\xe9\x00\r\x00\n\x00", "é\n"},
		"UTF-16BE":        {"\xfe\xff\x00\xe9\x00\n", "é\n"},
		"Latin-1":         {"\xe9\xe9 a", "\ufffd\ufffd a"},
		"BOM and Latin-1": {"\ufeff\xe9 a", "\ufffd a"},
		"largest":         {strings.Repeat("a", MaxFileSize), strings.Repeat("a", MaxFileSize)},
	} {
		content, err := f.write(files{"raw": test.raw, "clean": test.want}).open().Read("raw")
		f.must(err)
		expect(t, name, string(content.Text), test.want)
		expect(t, name+": hash", content.Hash.String(), f.git("hash-object", "clean"))
	}
}

func TestReadRefuses(t *testing.T) {
	f := newFolder(t).touch("../secret.py", "x/a.py")
	f.write(files{"binary.py": "a\x00b", "large.py": strings.Repeat("a", MaxFileSize+1)})
	f.link("relative.py", "../secret.py").link("absolute.py", f.path("../secret.py")).link("up", "..").link("loop.py", "loop.py")
	tree := f.open()
	for name, want := range map[string]string{
		"binary.py":    "binary data",
		"large.py":     "larger than 2 MiB",
		"x":            "not a regular file",
		"loop.py":      "unreadable",
		"../secret.py": "leads outside the root",
		"relative.py":  "leads outside the root",
		"absolute.py":  "leads outside the root",
		"up/secret.py": "leads outside the root",
	} {
		_, err := tree.Read(name)
		expectError(t, err, want)
	}
	for _, name := range []string{"none.py", "x/a.py/b.py"} {
		_, err := tree.Read(name)
		expect(t, name+" is gone", errors.Is(err, fs.ErrNotExist), true)
	}
}

func TestReadFollowsLinksWithinTheRoot(t *testing.T) {
	f := newFolder(t).touch("x/a.py")
	f.link("relative.py", "x/a.py").link("absolute.py", f.path("x/a.py")).link("around.py", "../my café/x/a.py")
	for _, name := range []string{"relative.py", "absolute.py", "around.py"} {
		content, err := f.open().Read(name)
		f.must(err)
		expect(t, name, string(content.Text), "x/a.py")
	}
}

func TestStamp(t *testing.T) {
	f := newFolder(t).write(files{"a.py": "1"})
	info, err := os.Stat(f.path("a.py"))
	f.must(err)
	changed, inode := lastChange(info)
	later := changed.Add(time.Hour)
	expect(t, "stamp within the tick of a write", stampOf(info, changed), Stamp{})
	expect(t, "later stamp is zero", stampOf(info, later) == Stamp{}, false)

	if inode == 0 {
		return
	}
	f.write(files{"b.py": "2"})
	f.must(os.Chtimes(f.path("b.py"), info.ModTime(), info.ModTime()))
	f.rename("b.py", "a.py")
	twin, err := os.Stat(f.path("a.py"))
	f.must(err)
	expect(t, "a file of the same size and time has the same stamp", stampOf(twin, later) == stampOf(info, later), false)
}
