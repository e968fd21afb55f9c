// Package tokens counts text as cl100k does.
package tokens

import (
	"sync"

	"github.com/tiktoken-go/tokenizer/codec"
)

var cl100k = sync.OnceValue(codec.NewCl100kBase)

// Count takes a special token, such as <|endoftext|>, for plain text.
func Count(text string) int {
	n, _ := cl100k().Count(text) // it fails only on a time limit, and none is set
	return n
}
