package slice

import (
	"sync"

	"github.com/sourcegraph/conc/iter"

	"github.com/faultline/faultline/internal/tokens"
)

// meter counts the tokens of lines. No token runs on into a line that has
// text, so the counts of such lines add up.
type meter map[string]int

func (m meter) line(text string) int {
	n, known := m[text]
	if !known {
		n = tokens.Count(text + "\n")
		m[text] = n
	}
	return n
}

func (m meter) lines(texts []string) (n int) {
	for _, text := range texts {
		n += m.line(text)
	}
	return n
}

// wholeFiles remembers the tokens of files by their hash, since counting them
// takes longer than all the rest of a slice.
var wholeFiles = struct {
	sync.Mutex
	tokens map[[20]byte]int
}{tokens: map[[20]byte]int{}}

const maxRemembered = 4096

func wholeTokens(pages []*page) (sum int) {
	for _, n := range iter.Map(pages, func(p **page) int { return (*p).wholeTokens() }) {
		sum += n
	}
	return sum
}

func (p *page) wholeTokens() int {
	wholeFiles.Lock()
	n, known := wholeFiles.tokens[p.Hash]
	wholeFiles.Unlock()
	if known {
		return n
	}
	n = tokens.Count(p.text)
	wholeFiles.Lock()
	defer wholeFiles.Unlock()
	if len(wholeFiles.tokens) == maxRemembered {
		clear(wholeFiles.tokens)
	}
	wholeFiles.tokens[p.Hash] = n
	return n
}
