package words

import (
	"strings"
	"unicode"
)

// Split returns the words of a name or a text in lower case. They end at whatever is no letter, and where the case rises.
func Split(text string) (all []string) {
	letters, start := []rune(text), 0
	end := func(i int) {
		if i > start {
			all = append(all, strings.ToLower(string(letters[start:i])))
		}
	}
	for i, r := range letters {
		switch {
		case !unicode.IsLetter(r) && !unicode.IsMark(r):
			end(i)
			start = i + 1
		case i > start && unicode.IsUpper(r) && (!unicode.IsUpper(letters[i-1]) || i+1 < len(letters) && unicode.IsLower(letters[i+1])):
			end(i)
			start = i
		}
	}
	end(len(letters))
	return all
}

// Distance counts the slips from one word to another: a byte added, dropped or replaced, or two swapped.
func Distance(a, b string) int {
	width := len(b) + 1
	rows := make([]int, 3*width)
	earlier, last, row := rows[:width], rows[width:2*width], rows[2*width:]
	for j := range last {
		last[j] = j
	}
	for i := range len(a) {
		row[0] = i + 1
		for j := range len(b) {
			if row[j+1] = min(last[j], last[j+1], row[j]) + 1; a[i] == b[j] {
				row[j+1] = last[j]
			} else if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], earlier[j-1]+1)
			}
		}
		earlier, last, row = last, row, earlier
	}
	return last[len(b)]
}
