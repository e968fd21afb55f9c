package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/term"

	"github.com/faultline/faultline/internal/ops"
	"github.com/faultline/faultline/internal/words"
)

// style is the parameter of a terminal's escape sequence.
type style string

const (
	plain  style = ""
	bold   style = "1"
	dim    style = "2"
	red    style = "31"
	green  style = "32"
	yellow style = "33"
	cyan   style = "36"
)

// cell is text with a style.
type cell struct {
	style style
	text  string
}

// printer writes results for people.
type printer struct {
	out    *bufio.Writer
	colour bool
	root   string
	here   string
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func newPrinter(w io.Writer, root string) *printer {
	here, _ := os.Getwd() // without it, paths are absolute
	return &printer{bufio.NewWriter(w), isTerminal(w) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb", root, here}
}

func (p *printer) flush() error { return p.out.Flush() }

func (p *printer) paint(c cell) string {
	// Names and paths come from the workspace, and must not steer the terminal.
	text := strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return utf8.RuneError
		}
		return r
	}, c.text)
	if !p.colour || c.style == plain {
		return text
	}
	return "\x1b[" + string(c.style) + "m" + text + "\x1b[0m"
}

func (p *printer) line(cells ...cell) {
	for _, c := range cells {
		fmt.Fprint(p.out, p.paint(c))
	}
	fmt.Fprintln(p.out)
}

func (p *printer) linef(s style, format string, args ...any) {
	p.line(cell{s, fmt.Sprintf(format, args...)})
}

// heading starts a section after an empty line.
func (p *printer) heading(format string, args ...any) {
	p.line()
	p.linef(bold, format, args...)
}

// section is a heading and a table, or nothing if there are no rows.
func (p *printer) section(title string, rows [][]cell) {
	if len(rows) > 0 {
		p.heading("%s", title)
		p.table("  ", rows)
	}
}

// maxPadding keeps one long cell from pushing a whole column off the screen.
const maxPadding = 64

// table aligns rows in columns.
func (p *printer) table(indent string, rows [][]cell) {
	var widths []int
	for _, row := range rows {
		for i, c := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			if width := utf8.RuneCountInString(c.text); width <= maxPadding {
				widths[i] = max(widths[i], width)
			}
		}
	}
	for _, row := range rows {
		text := indent
		for i, c := range row {
			text += p.paint(c) + strings.Repeat(" ", max(widths[i]-utf8.RuneCountInString(c.text), 0)+2)
		}
		fmt.Fprintln(p.out, strings.TrimRight(text, " "))
	}
}

// path returns a file of the workspace as the terminal can open it from here.
func (p *printer) path(file string) string {
	absolute := filepath.Join(p.root, filepath.FromSlash(file))
	if relative, err := filepath.Rel(p.here, absolute); err == nil && len(relative) < len(absolute) {
		return relative
	}
	return absolute
}

func (p *printer) place(file string, line int) cell {
	return cell{dim, fmt.Sprintf("%s:%d", p.path(file), line)}
}

func (p *printer) skipped(files []ops.Skipped) {
	if len(files) == 0 {
		return
	}
	p.heading("%s could not be read", words.Count(len(files), "file"))
	var rows [][]cell
	for _, f := range files {
		where := p.path(f.File)
		if f.Line > 0 {
			where = p.place(f.File, f.Line).text
		}
		rows = append(rows, []cell{{plain, where}, {yellow, f.Reason}})
	}
	p.table("  ", rows)
}

// shortName returns a symbol id without its path.
func shortName(id string) string {
	if _, name, ok := strings.Cut(id, "::"); ok {
		return name
	}
	return id
}
