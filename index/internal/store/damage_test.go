package store

import (
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"testing"
)

func expectNothingWrong(t *testing.T, s *Store, written entries) {
	t.Helper()
	for key, value := range load(t, s) {
		if want, ok := written[key]; !ok || !bytes.Equal(value, want) {
			t.Fatalf("wrong bytes under %q", key)
		}
	}
}

func TestDamageToAnyFile(t *testing.T) {
	t.Parallel()
	edit := func(change func([]byte) []byte) func(string) error {
		return func(file string) error {
			data, err := os.ReadFile(file)
			if err != nil {
				return err
			}
			return os.WriteFile(file, change(data), 0o600)
		}
	}
	flipFrom := func(start int) func(string) error {
		return edit(func(data []byte) []byte {
			for i := start; i < len(data); i += 97 {
				data[i] ^= 0xff
			}
			return data
		})
	}
	damages := map[string]func(file string) error{
		"missing":        os.Remove,
		"truncated":      edit(func(data []byte) []byte { return data[:len(data)/2] }),
		"zeroed":         edit(func(data []byte) []byte { return make([]byte, len(data)) }),
		"header flipped": flipFrom(0),
		"body flipped":   flipFrom(21),
	}

	// Two writes, as only the newest value log is hashed.
	original, want, more := newStore(t), sample("a", 20, 200), sample("b", 20, 200)
	put(t, original, want)
	put(t, original, more)
	maps.Copy(want, more)
	for _, file := range []string{
		sealName, "badger/MANIFEST", "badger/KEYREGISTRY", "badger/DISCARD",
		"badger/000001.sst", "badger/000001.vlog", "badger/000002.vlog",
	} {
		for name, damage := range damages {
			t.Run(filepath.Base(file)+" "+name, func(t *testing.T) {
				t.Parallel()
				s := *original
				s.home = filepath.Join(t.TempDir(), "copy")
				must(t, os.CopyFS(s.home, os.DirFS(original.home)))
				expect(t, &s, want)
				must(t, damage(filepath.Join(s.home, file)))
				expectNothingWrong(t, &s, want)
				put(t, &s, want)
				expect(t, &s, want)
			})
		}
	}
}

func TestCacheDeletedDuringAWrite(t *testing.T) {
	t.Parallel()
	s, want := newStore(t), sample("a", 20, 200)
	must(t, os.MkdirAll(s.home, 0o700))
	w, err := createWriter(s.database())
	must(t, err)
	must(t, w.apply(t.Context(), Batch{Put: want}))
	if err := os.RemoveAll(s.home); err != nil {
		t.Log("this system keeps open files:", err)
	}
	_, _ = w.finish() // must return
	expectNothingWrong(t, s, want)
	put(t, s, want)
	expect(t, s, want)
}
