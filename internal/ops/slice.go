package ops

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/faultline/faultline/impact"
	"github.com/faultline/faultline/index"
	"github.com/faultline/faultline/internal/intent"
	"github.com/faultline/faultline/slice"
)

// SliceRequest asks for the lines that a subject needs. With no subject, that is the pending change.
type SliceRequest struct {
	Subject
	Targets   []string `json:"targets"`   // more subjects
	Mode      string   `json:"mode"`      // auto, full, skeleton or custom; empty for auto
	Direction string   `json:"direction"` // both, up, down or none; empty for both
	Depth     int      `json:"depth"`     // in edges; zero for the default
	Budget    int      `json:"budget"`    // in tokens; zero for the default
	Reserve   int      `json:"reserve"`   // the part of it that the caller needs
	Base      string   `json:"base"`      // empty for the configured one
}

// SliceResult is a slice, and what went into it.
type SliceResult struct {
	Text        string       `json:"text"` // one fenced block of Markdown
	Tokens      int          `json:"tokens"`
	WholeTokens int          `json:"whole_tokens"` // of the whole files that it draws on
	Files       []SlicedFile `json:"files"`
	Omitted     []string     `json:"omitted"` // the ids of what was left out, only listed, or cut short
}

// SlicedFile lists the first and last line of each run that a slice keeps of a file.
type SlicedFile struct {
	File string   `json:"file"`
	Kept [][2]int `json:"kept"`
}

// Slice returns the lines that a subject needs. A place that has a finding
// stands for that finding.
func (s *Service) Slice(ctx context.Context, request SliceRequest) (*SliceResult, error) {
	options := slice.Options{Mode: slice.Mode(request.Mode), Direction: slice.Direction(request.Direction), Depth: request.Depth, Budget: request.Budget, Reserve: request.Reserve}
	if err := options.Validate(); err != nil {
		return nil, err
	}
	cut, err := s.cut(ctx, request, options)
	if err != nil {
		return nil, err
	}
	result := &SliceResult{cut.Text, cut.Tokens, cut.WholeTokens, []SlicedFile{}, append([]string{}, cut.Omitted...)}
	for _, file := range cut.Files {
		result.Files = append(result.Files, SlicedFile{file.Path, file.Kept})
	}
	return result, nil
}

func (s *Service) cut(ctx context.Context, request SliceRequest, options slice.Options) (*slice.Slice, error) {
	asked := request.subjects()
	if len(asked) > maxSubjects {
		return nil, fmt.Errorf("a slice takes at most %d targets, and this has %d", maxSubjects, len(asked))
	}
	if len(asked) == 0 {
		if options.Mode == slice.Custom {
			return nil, errNeedsRanges
		}
		report, err := s.Report(ctx, request.Base)
		if err != nil {
			return nil, err
		}
		return s.cutWithNotes(ctx, report.Now, options, nil, slice.Change(report))
	}

	snapshot, err := s.Workspace.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	// Only a place can have a finding, so only a place pays for the baseline.
	var report *impact.Report
	if options.Mode != slice.Custom && slices.ContainsFunc(asked, Subject.isPlace) {
		if report, err = s.Report(ctx, request.Base); err == nil {
			snapshot = report.Now
		} else if !errors.Is(err, index.ErrNoBaseline) {
			return nil, err
		}
	}
	var subjects []slice.Subject
	var notes []*intent.Note
	for _, subject := range asked {
		if n := s.NoteNamed(snapshot.Graph(), subject); n != nil {
			covered := s.noteSubjects(snapshot, n)
			if len(covered) == 0 {
				return nil, fmt.Errorf("%s covers no code, and nor does a note that serves it", n.Path)
			}
			notes, subjects = append(notes, n), append(subjects, covered...)
			continue
		}
		target, err := s.Resolve(snapshot.Graph(), subject)
		if err != nil {
			return nil, err
		}
		found, err := target.forSlice(report, options.Mode)
		if err != nil {
			return nil, err
		}
		subjects = append(subjects, found)
	}
	return s.cutWithNotes(ctx, snapshot, options, notes, subjects...)
}

const maxSubjects = 50

var errNeedsRanges = errors.New("the mode custom needs lines, as in app/orders.py:10-24,40")

func (r SliceRequest) subjects() (all []Subject) {
	if r.Given() {
		all = append(all, r.Subject)
	}
	for _, target := range r.Targets {
		if subject := (Subject{Target: target}); !slices.Contains(all, subject) {
			all = append(all, subject)
		}
	}
	return all
}

// forSlice takes a report that may be nil.
func (t Target) forSlice(report *impact.Report, mode slice.Mode) (slice.Subject, error) {
	place := slice.Place{File: t.File, Line: t.Line}
	switch {
	case mode == slice.Custom && t.File == nil:
		return slice.Subject{}, errNeedsRanges
	case mode == slice.Custom && t.Ranges == nil:
		return slice.Selection(t.File, [][2]int{{t.Line, t.Line}}), nil
	case t.Route != nil && !t.Symbol.Exists():
		return slice.Subject{}, fmt.Errorf("the handler of %s is not in the workspace", t.Route)
	case t.Route != nil:
		return slice.Route(*t.Route), nil
	case t.File == nil:
		return slice.Symbol(t.Symbol, place), nil
	}
	if findings := t.findings(report); len(findings) > 0 && mode != slice.Custom {
		return slice.Findings(report, findings), nil
	}
	if t.Ranges != nil {
		return slice.Selection(t.File, t.Ranges), nil
	}
	return slice.Symbol(t.Symbol, place), nil
}

// findings returns those of a line, or of a list of lines if each has some. A range has none.
func (t Target) findings(report *impact.Report) (all []*impact.Finding) {
	lines := t.Ranges
	if lines == nil {
		lines = [][2]int{{t.Line, t.Line}}
	}
	for _, r := range lines {
		if report == nil || r[0] != r[1] {
			return nil
		}
		found := slice.FindingsAt(report, slice.Place{File: t.File, Line: r[0]})
		if all = append(all, found...); len(found) == 0 {
			return nil
		}
	}
	return all
}
