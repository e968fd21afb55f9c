package words

import (
	"bytes"
	"strings"
)

// Clip returns text, or its first bytes and an ellipsis if it has more than some.
func Clip(text []byte, most int) string {
	if len(text) <= most {
		return string(text)
	}
	return strings.ToValidUTF8(string(text[:most]), "") + "…"
}

// LineAt returns the line that has an offset, without its indentation. Of one
// with more than some bytes, it returns a part around the offset.
func LineAt(text []byte, offset, most int) string {
	offset = min(offset, len(text))
	from, to := max(offset-most*3/4, 0), min(offset+2*most, len(text))
	start := from + bytes.LastIndexByte(text[from:offset], '\n') + 1
	line, _, _ := bytes.Cut(text[start:to], []byte{'\n'})
	excerpt := strings.ToValidUTF8(Clip(bytes.TrimSpace(line), most), "")
	if start > 0 && text[start-1] != '\n' {
		return "…" + excerpt
	}
	return excerpt
}
