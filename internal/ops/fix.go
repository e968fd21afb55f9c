package ops

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/faultline/faultline/impact"
	"github.com/faultline/faultline/internal/fix"
	"github.com/faultline/faultline/internal/graph"
)

// Fix is what mends a finding. Fixes may have edits in common, each of which is to be made once.
type Fix struct {
	Title string `json:"title"`
	Edits []Edit `json:"edits"`
}

// Edit replaces what is between two places, which are counted as those of a finding. Its lines end in "\n".
type Edit struct {
	File      string `json:"file"`
	Line      int    `json:"line"`
	Column    int    `json:"column"`
	EndLine   int    `json:"end_line"`
	EndColumn int    `json:"end_column"`
	Text      string `json:"text"`
}

func summariseFix(f *fix.Fix) *Fix {
	if f == nil {
		return nil
	}
	summary := &Fix{Title: f.Title}
	for _, e := range f.Edits {
		layout, s := &e.File.Facts.Layout, e.Span
		summary.Edits = append(summary.Edits, Edit{e.File.Path, layout.Line(s.Start), layout.Column(s.Start) + 1, layout.Line(s.End), layout.Column(s.End) + 1, e.Text})
	}
	return summary
}

// FixRequest asks for the pending change to be followed through.
type FixRequest struct {
	Base string
	// Causes keeps to the changes that these ids or names stand for. Empty is all.
	Causes []string
}

// FixResult is the workspace with every fix made. Nothing has been written.
type FixResult struct {
	Files []FixedFile `json:"files"`
	// Fixed counts the findings that were mended, and Left has those that remain.
	Fixed int       `json:"fixed"`
	Left  []Finding `json:"left"`
}

// FixedFile has the bytes of a file as it is saved, and as it is to be.
type FixedFile struct {
	File       string `json:"file"`
	Old, Fixed []byte `json:"-"`
}

// maxRounds bounds the fixes that only show once others are made, as a renamed method of a class that moved.
const maxRounds = 8

// Fix makes the fixes in buffers of the workspace, which must have no others.
func (s *Service) Fix(ctx context.Context, request FixRequest) (*FixResult, error) {
	result, files := &FixResult{Files: []FixedFile{}, Left: []Finding{}}, map[string]*FixedFile{}
	for round := 0; ; round++ {
		report, err := s.Report(ctx, request.Base)
		if err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(request.Causes, func(name string) bool { return round == 0 && !slices.ContainsFunc(report.Changes, goesBy(name)) }); i >= 0 {
			return nil, fmt.Errorf("%q is not among the changes since %s", request.Causes[i], report.Before.Name())
		}
		edits, count := fix.Together(fixesFor(ctx, report, request.Causes))
		if count == 0 || round == maxRounds {
			for _, f := range report.Findings {
				result.Left = append(result.Left, summariseFinding(f))
			}
			break
		}
		result.Fixed += count
		if err := s.edit(ctx, report, edits, files); err != nil {
			return nil, err
		}
	}
	for _, path := range slices.Sorted(maps.Keys(files)) {
		result.Files = append(result.Files, *files[path])
	}
	return result, nil
}

// goesBy returns a test for the changes that have an id, a path or a name, be it the old one or the new.
func goesBy(name string) func(*impact.Change) bool {
	names := func(s graph.Symbol) bool {
		return s.Exists() && slices.Contains([]string{s.ID(), s.Source.Path, s.QualifiedName(), s.Name()}, name)
	}
	return func(c *impact.Change) bool { return c.ID == name || names(c.Before) || names(c.Heir) }
}

func fixesFor(ctx context.Context, report *impact.Report, causes []string) (fixes []*fix.Fix) {
	planner := fix.NewPlanner(ctx, report)
	for _, f := range report.Findings {
		if len(causes) > 0 && !slices.ContainsFunc(causes, func(name string) bool { return goesBy(name)(f.Cause) }) {
			continue
		}
		if found := planner.For(f); found != nil {
			fixes = append(fixes, found)
		}
	}
	return fixes
}

func (s *Service) edit(ctx context.Context, report *impact.Report, edits []fix.Edit, files map[string]*FixedFile) error {
	for path, own := range fix.ByFile(edits) {
		if files[path] == nil {
			saved, err := os.ReadFile(filepath.Join(s.Workspace.Root(), filepath.FromSlash(path)))
			if err != nil {
				return err
			}
			files[path] = &FixedFile{path, saved, saved}
		}
		text, err := report.Now.Text(ctx, path)
		if err != nil {
			return err
		}
		if files[path].Fixed, err = fix.Apply(files[path].Fixed, text, own); err != nil {
			return fmt.Errorf("%s cannot be fixed: %w", path, err)
		}
		s.Workspace.SetBuffer(path, files[path].Fixed)
	}
	return nil
}
