package tokens

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

type class uint8

const (
	nothing class = iota // the end of the text
	letter
	number
	space
	symbol
)

func classOf(r rune) class {
	switch {
	case unicode.IsLetter(r):
		return letter
	case unicode.IsNumber(r):
		return number
	case unicode.IsSpace(r):
		return space
	}
	return symbol
}

var ascii = func() (classes [utf8.RuneSelf]class) {
	for r := range rune(utf8.RuneSelf) {
		classes[r] = classOf(r)
	}
	return classes
}()

// at returns the class of the character at an offset, and the offset of the next.
func at(text string, i int) (class, int) {
	if i == len(text) {
		return nothing, i
	}
	if text[i] < utf8.RuneSelf {
		return ascii[text[i]], i + 1
	}
	r, size := utf8.DecodeRuneInString(text[i:])
	return classOf(r), i + size
}

// skip returns the offset past the characters of one class.
func skip(text string, i int, c class) int {
	for {
		for i < len(text) && text[i] < utf8.RuneSelf && ascii[text[i]] == c {
			i++
		}
		if i == len(text) || text[i] < utf8.RuneSelf {
			return i
		}
		found, next := at(text, i)
		if found != c {
			return i
		}
		i = next
	}
}

func isLineEnd(b byte) bool { return b == '\r' || b == '\n' }

// wordLength returns the length of what cl100k's pattern matches at the start of a text:
//
//	(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+
//
// It leaves a contraction joined to the letters after it, since the tokenizer cuts each word again.
func wordLength(text string) int {
	first, i := at(text, 0)
	second, j := at(text, i)
	switch {
	case first == letter, first != number && second == letter && !isLineEnd(text[0]):
		return skip(text, i, letter)
	case first == number && second != number:
		return i
	case first == number:
		if third, k := at(text, j); third == number {
			return k
		}
		return j
	case first == symbol, text[0] == ' ' && second == symbol:
		for i = skip(text, i, symbol); i < len(text) && isLineEnd(text[i]); {
			i++
		}
		return i
	}
	end := skip(text, i, space)
	if last := max(strings.LastIndexByte(text[:end], '\n'), strings.LastIndexByte(text[:end], '\r')); last >= 0 {
		return last + 1
	}
	if end == i || end == len(text) {
		return end
	}
	_, size := utf8.DecodeLastRuneInString(text[:end])
	return end - size // the last space goes with what follows
}
