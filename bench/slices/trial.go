package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/faultline/faultline/internal/lsptest"
)

// A method is a way to get the context of a finding.
type method string

const (
	sliced           method = "Faultline's slice"
	wholeFunctions   method = "Whole functions"
	codegraphNodes   method = "`codegraph node`, twice"
	codegraphExplore method = "`codegraph explore`"
	wholeFiles       method = "Whole files"
)

var methods = []method{sliced, wholeFunctions, codegraphNodes, codegraphExplore, wholeFiles}

// A trial is one breaking edit, and one of its findings.
type trial struct {
	corpus, kind string
	need
	// unedited is the same need in the clone as it is on disk.
	unedited need
	text     string // of the slice
	scores   map[method]score
}

// maxDraws bounds the search for one edit that has a finding.
const maxDraws = 500

// trial draws edits of the kind whose turn it is, until one has a finding. Each
// trial has a generator of its own, so that a change in one moves no other.
func (s *session) trial(ctx context.Context, seed uint64, number int) (*trial, error) {
	random, kinds := rand.New(rand.NewPCG(seed, uint64(number))), languages[s.Language].kinds
	kind := kinds[number%len(kinds)]
	for range maxDraws {
		file := s.draw(random)
		text, declarations, err := s.declarations(file)
		if err != nil {
			return nil, err
		}
		declarations = slices.DeleteFunc(declarations, func(d declaration) bool { return len(d.editsOf(kind)) == 0 })
		if len(declarations) == 0 {
			continue
		}
		d := pick(random, declarations)
		e := pick(random, d.editsOf(kind))
		key := fmt.Sprint(file, e)
		if s.tried[key] {
			continue
		}
		s.tried[key] = true
		t := &trial{corpus: s.Name, kind: kind, unedited: need{changed: newSource(file, text), declaration: d}}
		if found, err := s.attempt(ctx, t, e.apply(text), random); err != nil {
			return nil, fmt.Errorf("%s in %s of %s: %w", kind, d.Name, file, err)
		} else if found {
			return t, nil
		}
	}
	return nil, fmt.Errorf("no %s has a finding, in %d draws", kind, maxDraws)
}

func pick[T any](random *rand.Rand, items []T) T { return items[random.IntN(len(items))] }

func (d declaration) editsOf(kind string) []edit {
	return slices.DeleteFunc(slices.Clone(d.Edits), func(e edit) bool { return e.Kind != kind })
}

func (s *session) declarations(file string) (string, []declaration, error) {
	text, err := s.read(file)
	if err != nil {
		return "", nil, err
	}
	a, err := s.judge.ask(question{Path: file, Text: text})
	return text, a.Declarations, err
}

// attempt types an edit into a buffer, and completes the trial if that has a finding.
func (s *session) attempt(ctx context.Context, t *trial, edited string, random *rand.Rand) (found bool, err error) {
	file := t.unedited.changed.path
	a, err := s.judge.ask(question{Path: file, Text: edited})
	i := slices.IndexFunc(a.Declarations, func(d declaration) bool { return d.At == t.unedited.declaration.At })
	if err != nil || i < 0 {
		return false, err
	}
	t.changed, t.declaration = newSource(file, edited), a.Declarations[i]

	if err := s.OpenText(ctx, file, edited); err != nil {
		return false, err
	}
	defer func() { err = errors.Join(err, s.CloseFile(ctx, file)) }()
	report, err := s.check(ctx)
	if err != nil || len(report.Findings) == 0 {
		return false, err
	}
	f := pick(random, report.Findings)
	if t.text, err = s.slice(ctx, "finding", lsptest.Object{"target": fmt.Sprintf("%s:%d", f.File, f.Line)}); err != nil {
		return false, err
	}
	if err := s.locate(t, f, edited); err != nil {
		return false, err
	}
	t.scores = map[method]score{
		sliced:         t.grade(t.text),
		wholeFunctions: t.excerpt(t.site.Function, t.declaration.Whole),
		wholeFiles:     t.excerpt(t.failing.all(), t.changed.all()),
	}
	return true, nil
}

// locate asks the judge about the statement of a finding, with the edit and without.
func (s *session) locate(t *trial, f finding, edited string) error {
	text, err := s.read(f.File)
	if err != nil {
		return err
	}
	if f.File != t.changed.path {
		return errors.Join(s.describe(&t.need, f, text), s.describe(&t.unedited, f, text))
	}
	if err := s.describe(&t.need, f, edited); err != nil {
		return err
	}
	if f.Line > t.declaration.Signature[1] {
		f.Line += len(t.unedited.changed.lines) - len(t.changed.lines)
	}
	return s.describe(&t.unedited, f, text)
}

func (s *session) describe(n *need, f finding, text string) error {
	n.failing, n.line = newSource(f.File, text), f.Line
	units := utf16.Encode([]rune(n.failing.lines[f.Line-1]))
	at := len(strings.Join(append(slices.Clone(n.failing.lines[:f.Line-1]), string(utf16.Decode(units[:min(f.Column, len(units))-1]))), "\n"))

	a, err := s.judge.ask(question{f.File, text, &at})
	if err != nil || a.Site == nil {
		return errors.Join(err, fmt.Errorf("the judge finds no statement at %s:%d", f.File, f.Line))
	}
	n.site = *a.Site
	return nil
}
