// Package slice cuts the few lines that a reader needs out of a workspace.
package slice

import (
	"sync"

	"github.com/tiktoken-go/tokenizer/codec"
)

var cl100k = sync.OnceValue(codec.NewCl100kBase)

// Tokens counts the cl100k tokens of a text.
func Tokens(text string) (int, error) { return cl100k().Count(text) }
