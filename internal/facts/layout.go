package facts

import (
	"bytes"
	"encoding/binary"
	"sort"
	"unicode/utf16"
	"unicode/utf8"
)

// Layout places byte offsets on lines and columns, without the text.
type Layout struct {
	Size  uint32
	Lines []uint32 // the offset of each line
	Wide  []WideChar
}

// WideChar is a character that takes more bytes than UTF-16 code units.
type WideChar struct {
	Pos   uint32
	Extra uint8
}

// NewLayout measures a text whose lines end in "\n".
func NewLayout(text []byte) Layout {
	l := Layout{Size: uint32(len(text)), Lines: make([]uint32, 1, bytes.Count(text, []byte{'\n'})+1)}
	for line := range bytes.Lines(text) {
		start := l.Lines[len(l.Lines)-1]
		if line[len(line)-1] == '\n' {
			l.Lines = append(l.Lines, start+uint32(len(line)))
		}
		for i := ascii(line); i < len(line); i++ {
			if line[i] >= utf8.RuneSelf {
				r, size := utf8.DecodeRune(line[i:])
				l.Wide = append(l.Wide, WideChar{start + uint32(i), uint8(size - utf16.RuneLen(r))})
				i += size - 1
			}
		}
	}
	return l
}

// Line returns the line of an offset, from 1.
func (l *Layout) Line(offset uint32) int {
	return sort.Search(len(l.Lines), func(i int) bool { return l.Lines[i] > offset })
}

// LineSpan returns the bytes of a line, counted from 1, without its end.
// A line past the last is empty.
func (l *Layout) LineSpan(line int) Span {
	switch {
	case line < 1:
		return Span{}
	case line > len(l.Lines):
		return Span{l.Size, l.Size}
	case line == len(l.Lines):
		return Span{l.Lines[line-1], l.Size}
	}
	return Span{l.Lines[line-1], l.Lines[line] - 1}
}

// Column returns the number of UTF-16 code units before offset on its line.
func (l *Layout) Column(offset uint32) int {
	start := l.Lines[l.Line(offset)-1]
	column := int(offset - start)
	for _, c := range l.wideFrom(start) {
		if c.Pos >= offset {
			break
		}
		column -= int(c.Extra)
	}
	return max(column, 0)
}

// Offset is the inverse of Line and Column. A column past the end of the line
// stands for that end.
func (l *Layout) Offset(line, column int) uint32 {
	span := l.LineSpan(line)
	offset := span.Start + uint32(min(max(column, 0), int(span.End-span.Start)))
	for _, c := range l.wideFrom(span.Start) {
		if c.Pos >= min(offset, span.End) {
			break
		}
		offset += uint32(c.Extra)
	}
	return min(offset, span.End)
}

func (l *Layout) wideFrom(offset uint32) []WideChar {
	return l.Wide[sort.Search(len(l.Wide), func(i int) bool { return l.Wide[i].Pos >= offset }):]
}

// ascii returns the length of a beginning of text that has no wide character.
func ascii(text []byte) (length int) {
	for length+8 <= len(text) && binary.LittleEndian.Uint64(text[length:])&0x8080808080808080 == 0 {
		length += 8
	}
	return length
}
