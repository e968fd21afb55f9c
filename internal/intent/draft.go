package intent

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/faultline/faultline/internal/graph"
)

// maxText is the size in bytes of the longest note that is written.
const maxText = 64 << 10

// Draft is a note to be written.
type Draft struct {
	Kind                       Kind
	Title, Text                string
	Covers, Serves, Supersedes []string
	Outcome                    Outcome
	Proposed                   bool
	Date                       time.Time
}

// Compose returns the text of a draft, and the note that it makes.
func (d Draft) Compose() (string, *Note, error) {
	title := strings.Join(strings.Fields(d.Title), " ")
	switch {
	case title == "":
		return "", nil, errors.New("a note needs a title")
	case !slices.Contains(Kinds, d.Kind):
		return "", nil, fmt.Errorf("the kind must be %s", oneOf(Kinds))
	case d.Outcome != "" && d.Outcome != Worked && d.Outcome != Failed:
		return "", nil, fmt.Errorf("the outcome must be %s or %s", Worked, Failed)
	case len(title) > maxTitle || len(d.Text) > maxText:
		return "", nil, fmt.Errorf("a title has at most %d bytes, and a text %d", maxTitle, maxText)
	case strings.ContainsRune(title+d.Text, 0):
		return "", nil, errors.New("a note cannot hold binary data")
	}
	var out strings.Builder
	field := func(key, value string) {
		if value != "" {
			fmt.Fprintf(&out, "  %s: %s\n", key, value)
		}
	}
	list := func(key string, items []string) {
		for i, item := range items {
			if i == 0 {
				fmt.Fprintf(&out, "  %s:\n", key)
			}
			fmt.Fprintf(&out, "    - %s\n", quote(item))
		}
	}
	out.WriteString("---\n" + noteKey + ":\n")
	field("kind", string(d.Kind))
	if d.Proposed {
		field("status", "proposed")
	}
	field("date", d.Date.Format(time.DateOnly))
	field("outcome", string(d.Outcome))
	list("covers", d.Covers)
	list("serves", d.Serves)
	list("supersedes", d.Supersedes)
	out.WriteString("---\n\n# " + escapeHeading.Replace(title) + "\n")
	if text := strings.TrimSpace(plain([]byte(d.Text))); text != "" {
		out.WriteString("\n" + text + "\n")
	}
	n := parseNote(&graph.Source{}, out.String())
	if len(n.Mistakes) > 0 {
		return "", nil, errors.New(n.Mistakes[0].Message)
	}
	return out.String(), n, nil
}

// A title is text. The body is Markdown, as its writer means it to be.
var escapeHeading = strings.NewReplacer(`\`, `\\`, "<", `\<`, "[", `\[`, "#", `\#`, "*", `\*`, "&", `\&`)

// Stem returns the name for the file of a draft, without its extension.
func (d Draft) Stem() string {
	const longest = 60
	isBreak := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	stem := []rune(strings.Join(strings.FieldsFunc(strings.ToLower(norm.NFC.String(d.Title)), isBreak), "-"))
	return d.Date.Format(time.DateOnly) + "-" + cmp.Or(strings.TrimSuffix(string(stem[:min(len(stem), longest)]), "-"), string(d.Kind))
}
