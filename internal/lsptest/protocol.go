package lsptest

import (
	"encoding/json"
	"net/url"
	"path/filepath"
	"strings"
	"unicode/utf16"
)

// An Object is a JSON object.
type Object = map[string]any

// A Position counts lines and UTF-16 units, both from 0.
type Position struct {
	Line      int `json:"line"`
	Character int `json:"character"`
}

// PositionOf returns the position of a byte offset in a text whose lines end in LF or CRLF.
func PositionOf(text string, offset int) Position {
	before := text[:offset]
	lastLine := before[strings.LastIndexByte(before, '\n')+1:]
	return Position{Line: strings.Count(before, "\n"), Character: len(utf16.Encode([]rune(lastLine)))}
}

// A Range excludes its end.
type Range struct {
	Start Position `json:"start"`
	End   Position `json:"end"`
}

// A Location is a range in a document.
type Location struct {
	URI   string `json:"uri"`
	Range Range  `json:"range"`
}

// A Severity says how grave a diagnostic is.
type Severity int

// The severities, gravest first.
const (
	Error Severity = iota + 1
	Warning
	Information
	Hint
)

// A Diagnostic can be sent back whole in a request for code actions.
type Diagnostic struct {
	Range    Range           `json:"range"`
	Severity Severity        `json:"severity,omitempty"`
	Code     string          `json:"code,omitempty"`
	Source   string          `json:"source,omitempty"`
	Message  string          `json:"message"`
	Related  []Related       `json:"relatedInformation,omitempty"`
	Data     json.RawMessage `json:"data,omitempty"`
}

// Related is another place that a diagnostic links to.
type Related struct {
	Location Location `json:"location"`
	Message  string   `json:"message"`
}

// A Lens is a code lens. It has no command until it is resolved.
type Lens struct {
	Range   Range           `json:"range"`
	Command *Command        `json:"command,omitempty"`
	Data    json.RawMessage `json:"data,omitempty"`
}

// A Command is what a lens shows, and runs when it is clicked.
type Command struct {
	Title     string            `json:"title"`
	Command   string            `json:"command"`
	Arguments []json.RawMessage `json:"arguments,omitempty"`
}

// URI returns the file URI of an absolute path.
func URI(path string) string {
	rooted := "/" + strings.TrimPrefix(filepath.ToSlash(path), "/") // a drive letter needs the slash too
	return (&url.URL{Scheme: "file", Path: rooted}).String()
}

// URI returns the URI of a file of the workspace.
func (c *Client) URI(file string) string { return URI(c.path(file)) }

// Document returns the "textDocument" parameter that names a file.
func (c *Client) Document(file string) Object { return Object{"uri": c.URI(file)} }

// File returns the file that a URI names, which starts with ".." if it is outside the root.
// What is not a file's URI is returned as it is.
func (c *Client) File(uri string) string {
	parsed, err := url.Parse(uri)
	if err != nil || parsed.Scheme != "file" {
		return uri
	}
	path := parsed.Path
	if bare := strings.TrimPrefix(path, "/"); filepath.VolumeName(bare) != "" {
		path = bare
	}
	file, err := filepath.Rel(c.root, filepath.FromSlash(path))
	if err != nil {
		return uri
	}
	return filepath.ToSlash(file)
}

func (c *Client) path(file string) string { return filepath.Join(c.root, filepath.FromSlash(file)) }
