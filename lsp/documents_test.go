package lsp

import (
	"strings"
	"testing"
	"unicode/utf16"

	protocol "github.com/tliron/glsp/protocol_3_16"
	"pgregory.net/rapid"

	"github.com/faultline/faultline/internal/lsptest"
)

func TestPositionsInFilesAsPeopleSaveThem(t *testing.T) {
	const callee, caller = "def f(a):\n    pass\n", "from a import f; f(0)\nx = '😀é', f(1)\n"
	for name, form := range map[string]struct{ mark, end string }{
		"LF": {"", "\n"}, "CRLF": {"", "\r\n"}, "CR": {"", "\r"}, "BOM": {byteOrderMark, "\r\n"},
	} {
		t.Run(name, func(t *testing.T) {
			e := start(t, repository(t, "-- a.py --\n"+callee+"-- b.py --\n"+caller), nil)
			margin := len([]rune(form.mark))
			change := func(file string, where lsptest.Range, text string) {
				e.notify("textDocument/didChange", object{"textDocument": e.Document(file), "contentChanges": []object{{"range": where, "text": text}}})
			}
			ranges := func() (all []lsptest.Range) {
				e.settle()
				for _, d := range e.Diagnostics()["b.py"] {
					all = append(all, d.Range)
				}
				return all
			}
			must(t, e.OpenText(e.ctx, "a.py", form.mark+strings.ReplaceAll(callee, "\n", form.end)))
			must(t, e.OpenText(e.ctx, "b.py", form.mark+strings.ReplaceAll(caller, "\n", form.end)))

			change("a.py", span(0, margin+7, margin+7), ", b")
			equal(t, "errors", ranges(), []lsptest.Range{span(0, margin+17, margin+18), span(1, 11, 12)})
			change("b.py", span(1, 14, 14), ", 2")
			equal(t, "errors that are left", ranges(), []lsptest.Range{span(0, margin+17, margin+18)})
			shown, err := e.Hover(e.ctx, "b.py", lsptest.Position{Line: 1, Character: 11})
			must(t, err)
			contains(t, shown, "1 call broken")
		})
	}
}

func TestChangesApplyInOrder(t *testing.T) {
	e := start(t, repository(t, app), nil)
	e.open("store.py")
	e.notify("textDocument/didChange", object{"textDocument": e.Document("store.py"), "contentChanges": []object{
		{"text": "def find(db, key):\n    pass\n"},
		{"range": span(0, 0, 0), "text": "\n"},
		{"range": span(1, 16, 16), "text": ", tenant"},
		{"range": span(99, 99, 99), "text": "# past the end\n"},
	}})
	e.expectErrors(callsOfFind...)
}

// The model is a list of lines in UTF-16, as an editor keeps them.
func TestOffsetsAgreeWithAnEditor(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		lines := rapid.SliceOfN(rapid.StringOf(rapid.SampledFrom([]rune("a\té€😀"))), 1, 5).Draw(t, "lines")
		end := rapid.SampledFrom([]string{"\n", "\r\n", "\r"}).Draw(t, "end")
		line := rapid.IntRange(0, len(lines)-1).Draw(t, "line")
		runes := []rune(lines[line])
		before := runes[:rapid.IntRange(0, len(runes)).Draw(t, "runes")]
		column := len(utf16.Encode(before))
		if len(before) == len(runes) {
			column += rapid.IntRange(0, 3).Draw(t, "excess")
		}

		want := len(strings.Join(lines[:line], "")) + line*len(end) + len(string(before))
		at := protocol.Position{Line: protocol.UInteger(line), Character: protocol.UInteger(column)}
		if got := offsetOf([]byte(strings.Join(lines, end)), at); got != want {
			t.Fatalf("%v is at %d, want %d", at, got, want)
		}
	})
}

func TestURIs(t *testing.T) {
	for _, c := range []struct {
		uri, path string
		windows   bool
		canonical bool
	}{
		{"file:///srv/caf%C3%A9%20%28x%29/a%2Bb%23.py", "/srv/café (x)/a+b#.py", false, true},
		{"file:///srv/café/a+b.py", "/srv/café/a+b.py", false, false},
		{"file://localhost/srv/a.py", "/srv/a.py", false, false},
		{"file:/srv/a.py", "/srv/a.py", false, false},
		{"file:///c%3A/a.py", "/c:/a.py", false, true},
		{"file:///c%3A/My%20Code/a.py", "C:/My Code/a.py", true, false},
		{"file:///C:/My%20Code/a.py", "C:/My Code/a.py", true, true},
		{"file://host/share/a.py", "//host/share/a.py", true, true},
	} {
		if path, ok := parseFileURI(c.uri, c.windows); !ok || path != c.path {
			t.Errorf("%s names %q, want %q", c.uri, path, c.path)
		}
		if uri := formatFileURI(c.path, c.windows); c.canonical && uri != c.uri {
			t.Errorf("%s has the URI %s, want %s", c.path, uri, c.uri)
		}
	}
	for _, uri := range []string{"", "untitled:Untitled-1", "git:/srv/a.py?HEAD", "file://host/a.py", "file:a.py"} {
		if path, ok := parseFileURI(uri, false); ok {
			t.Errorf("%q names %s", uri, path)
		}
	}
}
