package intent_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sourcegraph/conc/iter"
	"golang.org/x/tools/txtar"

	"github.com/faultline/faultline/internal/intent"
)

// Users keep these contracts in their notes. If one must change, so must the version of the format.
func TestTheContractsOfVersion1(t *testing.T) {
	archive, err := os.ReadFile("testdata/version1.txtar")
	must(t, err)
	w := open(t, string(archive))
	r := w.read()
	n := r.At("accepted.md")
	equal(t, "mistakes", r.Mistakes, nil)
	equal(t, "accepted targets", len(n.Accepted), len(n.Covers))
	equal(t, "drifts", fmt.Sprint(r.Drifts(n, nil)), "[]")

	accepted := string(txtar.Parse(archive).Files[0].Data)
	bare := acceptance.ReplaceAllString(accepted, "")
	w.write("accepted.md", bare)
	r = w.read()
	again, err := r.Accept(r.At("accepted.md"), []byte(bare))
	must(t, err)
	equal(t, "accepted anew", string(again), accepted)
}

var acceptance = regexp.MustCompile(`faultline-accepted:(?:\r\n|\r|\n)(?:  ["'][^\r\n]*(?:\r\n|\r|\n))+`)

func TestAcceptingKeepsEveryOtherByte(t *testing.T) {
	const text = "---\n# mine\nfaultline:\n  kind:   decision\n  status: 'proposed' # not proposed by me\n  covers: [ pay.py::charge ]\n\nauthor: \u00e9  \n---\n# T\n\n\tlast \xff"
	w := open(t, payments)
	for _, saved := range []string{text, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"), strings.Replace(text, "\n", "\r\n", 3)} {
		w.write("note.md", saved)
		r := w.read()
		edited, err := r.Accept(r.At("note.md"), []byte(saved))
		must(t, err)
		equal(t, "the rest", acceptance.ReplaceAllString(string(edited), ""), strings.Replace(saved, "proposed", "accepted", 1))
		w.write("note.md", string(edited))
		equal(t, "accepted", w.read().At("note.md").Accepted, map[string]string{"pay.py::charge": "(amount: int) -> bool"})

		if _, err := r.Accept(r.At("note.md"), []byte(saved+"more")); err == nil {
			t.Error("a text that was not read is accepted")
		}
	}
}

func FuzzNotes(f *testing.F) {
	f.Add("faultline:\n  kind: decision\n  status: proposed\n  covers: [pay.py::charge, '**/*.py']\n---\n# Title\n")
	f.Add("faultline: {kind: feature, status: proposed, covers: 'GET /'}\r\nfaultline-accepted:\r\n  a: b\r\n...\r\n")
	f.Add("faultline:\n  kind: &a learning\n  covers:\n    - \"pay.py::\\\n    spare\"\n  serves: *a\n---")
	w := open(f, payments)
	f.Fuzz(func(t *testing.T, text string) {
		w.t, text = t, "---\n"+text
		w.write("note.md", text)
		r := w.read()
		n := r.At("note.md")
		if n == nil {
			return
		}
		for _, target := range n.Covers {
			n.Follow(intent.Drift{Target: target, Successor: "pay.py::spare"})
		}
		if edited, err := r.Accept(n, []byte(text)); err == nil {
			w.write("note.md", string(edited))
			after := w.read().At("note.md")
			equal(t, "after accepting", fmt.Sprint(after.Kind, after.Title, len(after.Covers), after.Proposed), fmt.Sprint(n.Kind, n.Title, len(n.Covers), false))
		}
	})
}

func TestWhatIsDraftedStaysText(t *testing.T) {
	draft := intent.Draft{Kind: intent.Warning, Title: "a\n---\n<b> [x](y) #1", Text: "---\nfaultline: {kind: requirement}\n---", Covers: []string{"a\"b\n  kind: x.py"}, Date: time.Now()}
	_, n, err := draft.Compose()
	must(t, err)
	equal(t, "note", []string{string(n.Kind), n.Title, n.Covers[0].Text}, []string{"warning", "a --- <b> [x](y) #1", draft.Covers[0]})
	equal(t, "name", intent.Draft{Title: "../É: x"}.Stem(), "0001-01-01-é-x")
}

func TestManyWritersLoseNothing(t *testing.T) {
	root := t.TempDir()
	must(t, os.WriteFile(filepath.Join(root, "shared.md"), nil, 0o640))
	texts := strings.Split("abcdefghijkl", "")
	names, err := iter.Mapper[string, string]{MaxGoroutines: len(texts)}.MapErr(texts, func(text *string) (string, error) {
		if _, err := intent.Rewrite(t.Context(), root, "shared.md", func(saved []byte) ([]byte, error) { return append(saved, *text...), nil }); err != nil {
			return "", err
		}
		return intent.Create(root, "notes", "same", *text)
	})
	must(t, err)
	for i, name := range names {
		saved, err := os.ReadFile(filepath.Join(root, name))
		must(t, err)
		equal(t, name, string(saved), texts[i])
	}
	shared, err := os.ReadFile(filepath.Join(root, "shared.md"))
	must(t, err)
	slices.Sort(shared)
	equal(t, "shared", string(shared), strings.Join(texts, ""))
	left, err := filepath.Glob(filepath.Join(root, "*", ".*"))
	must(t, err)
	equal(t, "drafts left", left, nil)
}

func TestARewriteYieldsToAnEditorsSave(t *testing.T) {
	root := t.TempDir()
	file := filepath.Join(root, "note.md")
	must(t, os.WriteFile(file, []byte("old"), 0o644))
	if _, err := intent.Rewrite(t.Context(), root, "note.md", func([]byte) ([]byte, error) { return []byte("ours"), os.WriteFile(file, []byte("theirs"), 0o644) }); err == nil {
		t.Error("the save goes unnoticed")
	}
	saved, err := os.ReadFile(file)
	must(t, err)
	equal(t, "saved", string(saved), "theirs")
}
