// Package tokens counts text as cl100k does.
//
// The encoding cuts a text into words, and encodes each by itself. Code has the same words over and
// over, so this package does the cutting, and asks the tokenizer only about a word that is new.
package tokens

import (
	"hash/maphash"
	"strings"
	"sync"
	"sync/atomic"
	"unicode/utf8"

	"github.com/tiktoken-go/tokenizer/codec"
)

// Count takes a special token, such as <|endoftext|>, for plain text.
func Count(text string) (n int) {
	for text != "" {
		length := wordLength(text)
		n, text = n+countWord(text[:length]), text[length:]
	}
	return n
}

var cl100k = sync.OnceValue(codec.NewCl100kBase)

type counted struct {
	word   string
	tokens int
}

// recent has the last word of each hash. It needs no lock, and cannot grow.
var (
	recent [1 << 16]atomic.Pointer[counted]
	seed   = maphash.MakeSeed()
)

// longWord is the length past which a word is unlikely to come again.
const longWord = 128

func countWord(word string) int {
	if len(word) == 1 && word[0] < utf8.RuneSelf {
		return 1
	}
	slot := &recent[maphash.String(seed, word)%uint64(len(recent))]
	if known := slot.Load(); known != nil && known.word == word {
		return known.tokens
	}
	n, _ := cl100k().Count(word) // it fails only on a time limit, and none is set
	if len(word) <= longWord {
		slot.Store(&counted{strings.Clone(word), n})
	}
	return n
}
