package tokens

import (
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestCountIsTheTokenizers(t *testing.T) {
	parts := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{
		" ", "  ", "\t", "\n", "\r", "\r\n", "\v", "\x1c", "\u0085", "\u00a0", "\u2028", "\u3000", "\ufeff", "\xff", "\xe2\x82",
		"'", "'s", "'LL", "'ſ", "re", "a", "é", "e\u0301", "名", "🙂", "1", "234", "½", "٣", "(", ");", "_", "<|endoftext|>",
	}))
	rapid.Check(t, func(t *rapid.T) {
		for _, words := range rapid.SliceOfN(rapid.SliceOf(parts), 20, 20).Draw(t, "texts") {
			text := strings.ReplaceAll(strings.Join(words, ""), "\x7f", "") // which the library skips, and cl100k does not
			if want, _ := cl100k().Count(text); Count(text) != want {
				t.Fatalf("%q has %d tokens, and not %d", text, want, Count(text))
			}
		}
	})
}

func BenchmarkCount(b *testing.B) {
	data, err := os.ReadFile("words.go")
	if err != nil {
		b.Fatal(err)
	}
	text := string(data)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		Count(text)
	}
}
