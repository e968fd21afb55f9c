package ops

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/faultline/faultline/impact"
	"github.com/faultline/faultline/index"
	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/intent"
)

// Note is what an answer says of one.
type Note struct {
	File    string         `json:"file"`
	Line    int            `json:"line"` // of its title
	Kind    intent.Kind    `json:"kind"`
	Title   string         `json:"title"`
	Summary string         `json:"summary"`
	Label   string         `json:"label"` // its kind, outcome and status in words
	Outcome intent.Outcome `json:"outcome,omitempty"`
	Date    string         `json:"date,omitempty"`
	// Proposed is set until a person accepts what an agent wrote.
	Proposed bool `json:"proposed"`
	Stale    bool `json:"stale"`
	// Drifts says what has changed under a stale one.
	Drifts       []string `json:"drifts"`
	SupersededBy []string `json:"superseded_by"`
}

// Book returns the notes and rules of a graph.
func (s *Service) Book(g *graph.Graph) *intent.Book { return s.memory().notes.Book(g) }

func (s *Service) reading(ctx context.Context) (*intent.Reading, error) {
	snapshot, err := s.Workspace.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	return s.Book(snapshot.Graph()).Against(snapshot), nil
}

// describeNotes compares with the baseline only if a target is gone, to say what has become of it.
func (s *Service) describeNotes(ctx context.Context, r *intent.Reading, notes []*intent.Note) ([]Note, error) {
	all := make([]Note, len(notes))
	for i, n := range notes {
		drifts := r.Drifts(n, nil)
		if slices.ContainsFunc(drifts, func(d intent.Drift) bool { return d.Now == "" }) {
			if report, err := s.Report(ctx, ""); err == nil {
				drifts = r.Drifts(n, report)
			}
		}
		if all[i] = describeNote(r.Book, n, drifts); ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	return all, nil
}

func describeNote(b *intent.Book, n *intent.Note, drifts []intent.Drift) Note {
	note := Note{
		File: n.Path, Line: n.TitleLine, Kind: n.Kind, Title: n.Title, Summary: n.Summary, Label: n.Label(), Outcome: n.Outcome,
		Proposed: n.Proposed, Stale: len(drifts) > 0, Drifts: []string{}, SupersededBy: []string{},
	}
	if !n.Date.IsZero() {
		note.Date = n.Date.Format(time.DateOnly)
	}
	for _, d := range drifts {
		note.Drifts = append(note.Drifts, d.String())
	}
	for _, newer := range b.SupersededBy(n) {
		note.SupersededBy = append(note.SupersededBy, newer.Path)
	}
	return note
}

// WhyResult has the notes that cover a subject, and then those that they serve.
type WhyResult struct {
	Target string `json:"target"`
	Notes  []Note `json:"notes"`
}

// Why says why a subject is as it is. It may be a note.
func (s *Service) Why(ctx context.Context, subject Subject) (*WhyResult, error) {
	r, err := s.reading(ctx)
	if err != nil {
		return nil, err
	}
	g, result := r.Snapshot.Graph(), &WhyResult{Target: subject.Target}
	var covering []*intent.Note
	if n := s.NoteNamed(g, subject); n != nil {
		covering = r.Serves(n)
	} else if target, err := s.Resolve(g, subject); err != nil {
		return nil, err
	} else if target.Route != nil {
		result.Target, covering = target.Route.String(), r.CoveringRoute(g, *target.Route)
	} else {
		result.Target, covering = target.Symbol.ID(), r.Covering(g, target.Symbol)
	}
	result.Notes, err = s.describeNotes(ctx, r, r.Upward(covering...))
	return result, err
}

// NoteNamed returns the note that a subject is, or is a place in, or nil.
func (s *Service) NoteNamed(g *graph.Graph, subject Subject) *intent.Note {
	file := subject.Target
	if subject.Cursor != nil {
		file = subject.Cursor.File
	} else if m := placePattern.FindStringSubmatch(file); m != nil {
		file = m[1]
	}
	if len(g.Prose()) == 0 || file == "" {
		return nil
	}
	return s.Book(g).At(s.relative(file))
}

// NotesResult is all notes, and what they leave out.
type NotesResult struct {
	Notes []Note `json:"notes"`
	// Unmet has the files of the requirements that have no code.
	Unmet       []string         `json:"requirements_without_code"`
	Featureless []HandledRoute   `json:"routes_without_feature"`
	Mistakes    []intent.Mistake `json:"mistakes"`
}

// Notes lists the notes of the workspace.
func (s *Service) Notes(ctx context.Context, _ struct{}) (*NotesResult, error) {
	r, err := s.reading(ctx)
	if err != nil {
		return nil, err
	}
	result := &NotesResult{Unmet: []string{}, Featureless: []HandledRoute{}, Mistakes: append([]intent.Mistake{}, r.Mistakes...)}
	for _, file := range r.Snapshot.Graph().Noted() {
		if file.Kind == graph.Prose && file.Skipped != "" {
			result.Mistakes = append(result.Mistakes, intent.Mistake{File: file.Path, Line: 1, Message: "if this is a note, it was not read: " + file.Skipped})
		}
	}
	for _, n := range r.Unmet() {
		result.Unmet = append(result.Unmet, n.Path)
	}
	for _, route := range r.Featureless() {
		result.Featureless = append(result.Featureless, HandledRoute{route.Method, route.Path, Declare(r.Snapshot.Graph().Symbol(route.Handler))})
	}
	result.Notes, err = s.describeNotes(ctx, r, r.Notes)
	return result, err
}

// RecallRequest asks for the notes that have some words, or are near a subject. With neither, all are ranked.
type RecallRequest struct {
	Subject
	Query string `json:"query"`
	Limit int    `json:"limit"` // zero for the default
}

const defaultRecall = 10

// RecallResult has the best first.
type RecallResult struct {
	Notes   []RecalledNote `json:"notes"`
	Omitted int            `json:"omitted"`
}

// RecalledNote is a note with its rank.
type RecalledNote struct {
	Note
	Score float64 `json:"score"`
}

// Recall ranks notes by their text and by their nearness in the graph.
func (s *Service) Recall(ctx context.Context, request RecallRequest) (*RecallResult, error) {
	if request.Limit < 0 {
		return nil, errors.New("the limit cannot be negative")
	}
	r, err := s.reading(ctx)
	if err != nil {
		return nil, err
	}
	var near Target
	if request.Given() {
		if near, err = s.Resolve(r.Snapshot.Graph(), request.Subject); err != nil {
			return nil, err
		}
	}
	memories := r.Recall(request.Query, near.Symbol, time.Now())
	best := make([]*intent.Note, min(len(memories), cmp.Or(request.Limit, defaultRecall)))
	for i := range best {
		best[i] = memories[i].Note
	}
	notes, err := s.describeNotes(ctx, r, best)
	result := &RecallResult{Notes: []RecalledNote{}, Omitted: len(memories) - len(best)}
	for i, note := range notes {
		result.Notes = append(result.Notes, RecalledNote{note, shorten(memories[i].Score)})
	}
	return result, err
}

// ReachedNote is a feature or a requirement, with the highest score of what its code runs.
type ReachedNote struct {
	File  string       `json:"file"`
	Line  int          `json:"line"`
	Kind  intent.Kind  `json:"kind"`
	Title string       `json:"title"`
	Score impact.Score `json:"score"`
}

// State says in a word what a change does to it.
func (n ReachedNote) State() string {
	return map[impact.Score]string{impact.Hard: "broken", impact.Medium: "at risk", impact.Soft: "touched"}[n.Score]
}

// NotesReached returns the features and requirements that some changes of a report reach.
func (s *Service) NotesReached(report *impact.Report, changes ...*impact.Change) []ReachedNote {
	all := []ReachedNote{}
	for _, n := range s.Book(report.Now.Graph()).Reached(report, changes...) {
		all = append(all, ReachedNote{n.Path, n.TitleLine, n.Kind, n.Title, n.Score})
	}
	return all
}

// BrokenRule is a site that the pending change adds, and that a rule forbids.
type BrokenRule struct {
	Place
	Message string `json:"message"`
}

func (s *Service) brokenRules(report *impact.Report) []BrokenRule {
	all := []BrokenRule{}
	for _, v := range intent.NewViolations(s.Book(report.Now.Graph()).Rules, report.Before.Graph(), report.Now.Graph()) {
		all = append(all, BrokenRule{Place{v.File.Path, v.Line()}, v.Message()})
	}
	return all
}

// NoteCode is the code of a note, and of those that serve it.
type NoteCode struct {
	Symbols []graph.Symbol
	Routes  []graph.Route // that it covers, or that run its code
	Tests   []Test
}

// CodeOf returns what stands behind a note.
func (s *Service) CodeOf(snapshot *index.Snapshot, n *intent.Note) NoteCode {
	g := snapshot.Graph()
	code := s.Book(g).Against(snapshot).CodeOf(n)
	reach := g.Reach(0, code.Keys()...)
	found := NoteCode{Symbols: code.Symbols, Tests: trafficOf(snapshot, reach).tests()}
	for _, route := range g.Routes() {
		if reach.Hits(route) {
			found.Routes = append(found.Routes, route)
		}
	}
	return found
}
