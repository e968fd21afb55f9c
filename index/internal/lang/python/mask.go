package python

import (
	"bytes"
	"regexp"
)

// genericHeader matches up to the bracket that opens type parameters.
var genericHeader = regexp.MustCompile(`\b(?:def|class|type)\s+[^\s\[(]+\s*$`)

// maskMisparsed rewrites valid Python that the grammar is too old for, or gets
// wrong, to text of the same length that it reads rightly: template strings,
// defaults of type parameters, and line breaks in brackets, where a dedent
// confuses it.
func maskMisparsed(text []byte) []byte {
	masked := bytes.Clone(text)
	blank := func(from, to int) { copy(masked[from:to], bytes.Repeat([]byte{' '}, to-from)) }
	depth, inTypeParams, defaultFrom := 0, false, -1
	for i := 0; i < len(text); i++ {
		c := text[i]
		if defaultFrom >= 0 && depth == 1 && (c == ',' || c == ']') {
			blank(defaultFrom, i)
			defaultFrom = -1
		}
		switch c {
		case '#':
			line, _, _ := bytes.Cut(text[i:], []byte{'\n'})
			if depth > 0 {
				blank(i, i+len(line))
			}
			i += len(line) - 1
		case '"', '\'':
			maskTemplatePrefix(masked[:i])
			i = endOfString(text, i) - 1
		case '\\':
			i++
		case '\n':
			if depth > 0 {
				masked[i] = ' '
			}
		case '(', '[', '{':
			if depth++; depth == 1 {
				inTypeParams = c == '[' && genericHeader.Match(text[max(0, i-longestHeader):i])
			}
		case ')', ']', '}':
			depth--
		case '=':
			if inTypeParams && depth == 1 && defaultFrom < 0 {
				defaultFrom = i
			}
		}
	}
	if depth != 0 { // really broken: joining its lines would hide the rest of the file
		return text
	}
	return masked
}

// maskTemplatePrefix turns the prefix of a template string, at the end of
// before, into that of a formatted one.
func maskTemplatePrefix(before []byte) {
	start := len(before)
	for start > 0 && isNameByte(before[start-1]) {
		start--
	}
	switch prefix := before[start:]; string(bytes.ToLower(prefix)) {
	case "t", "tr", "rt":
		prefix[bytes.IndexAny(prefix, "tT")] = 'f'
	}
}

// endOfString returns the offset past the string whose quote is at start.
func endOfString(text []byte, start int) int {
	quote := text[start : start+1]
	if triple := bytes.Repeat(quote, 3); bytes.HasPrefix(text[start:], triple) {
		quote = triple
	}
	for i := start + len(quote); i < len(text); i++ {
		switch {
		case text[i] == '\\':
			i++
		case bytes.HasPrefix(text[i:], quote):
			return i + len(quote)
		case text[i] == '\n' && len(quote) == 1:
			return i
		}
	}
	return len(text)
}

// longestHeader bounds the text that is taken for a generic header or a quoted type.
const longestHeader = 200
