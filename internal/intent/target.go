package intent

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"
)

// Target is something that a note covers.
type Target struct {
	Text string // as it is written
	form form
	key  string // the same for all spellings
	position
}

type form uint8

const (
	symbolForm form = iota
	routeForm
	tableForm
	pathForm // a file, or a folder with all in it
	globForm
)

const tablePrefix = "table:"

var (
	routePattern  = regexp.MustCompile(`^([A-Za-z]+)\s+((?:/|\{\?\}).*)$`)
	pathParameter = regexp.MustCompile(`\{[^{}?]*\}`)
)

// ParseTarget reads a symbol id, a route, "table:NAME.COLUMN", a path or a glob.
func ParseTarget(text string) (Target, error) {
	plain := norm.NFC.String(strings.TrimSpace(text))
	if m := routePattern.FindStringSubmatch(plain); m != nil {
		return Target{Text: text, form: routeForm, key: address(m[1], m[2])}, nil
	} else if strings.HasPrefix(plain, tablePrefix) {
		return Target{Text: text, form: tableForm, key: strings.ToLower(plain)}, nil
	}
	file, name, isID := strings.Cut(plain, "::")
	file = strings.TrimPrefix(path.Clean(file), "/")
	folder := strings.TrimSuffix(file, "/**")
	switch {
	case plain == "" || file == "" || isID && name == "":
		return Target{}, errors.New("a target cannot be empty")
	case strings.HasPrefix(file+"/", "../"):
		return Target{}, fmt.Errorf("%s leads outside the root", text)
	case isID:
		return Target{Text: text, form: symbolForm, key: file + "::" + name}, nil
	// Brackets alone are more likely those of a folder such as [id].
	case !strings.ContainsAny(folder, "*?{"):
		return Target{Text: text, form: pathForm, key: folder}, nil
	case !doublestar.ValidatePattern(file):
		return Target{}, fmt.Errorf("%q is not a valid glob", text)
	}
	return Target{Text: text, form: globForm, key: file}, nil
}

// Line returns that of the target in its note.
func (t Target) Line() int { return t.line }

// IsPlace reports whether a target stands for whole files.
func (t Target) IsPlace() bool { return t.form >= pathForm }

// address is what a client knows of a route.
func address(method, path string) string {
	return strings.ToUpper(method) + " " + strings.TrimSuffix(pathParameter.ReplaceAllString(norm.NFC.String(path), "{}"), "/")
}

// folder returns the one that holds all that a place matches.
func (t Target) folder() string {
	if t.form == pathForm {
		return t.key
	}
	folder, _ := doublestar.SplitPattern(t.key)
	return folder
}

// matches takes a path in its composed form.
func (t Target) matches(file string) bool {
	if t.form == globForm {
		return doublestar.MatchUnvalidated(t.key, file) || doublestar.MatchUnvalidated(t.key+"/**", file)
	}
	return t.key == "." || strings.HasPrefix(file+"/", t.key+"/")
}
