package ops

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/faultline/faultline/index"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/intent"
	"github.com/faultline/faultline/internal/tokens"
	"github.com/faultline/faultline/internal/words"
	"github.com/faultline/faultline/slice"
)

// Notes take at most a part of a budget that was given, and else some tokens.
const (
	notesShare  = 3
	notesTokens = 250
)

// noteSubjects returns the first of the things that a note covers.
func (s *Service) noteSubjects(snapshot *index.Snapshot, n *intent.Note) (subjects []slice.Subject) {
	code := s.Book(snapshot.Graph()).Against(snapshot).CodeOf(n)
	// Whole files come last.
	slices.SortStableFunc(code.Symbols, func(a, b graph.Symbol) int { return int(min(b.Index, 1) - min(a.Index, 1)) })
	for _, route := range code.Routes {
		if snapshot.Graph().Symbol(route.Handler).Exists() {
			subjects = append(subjects, slice.Route(route))
		}
	}
	for _, symbol := range code.Symbols {
		subjects = append(subjects, slice.Symbol(symbol, slice.Place{}))
	}
	return subjects[:min(len(subjects), maxSubjects)]
}

// cutWithNotes gives a slice some notes, and the decisions and warnings that govern its code.
func (s *Service) cutWithNotes(ctx context.Context, snapshot *index.Snapshot, options slice.Options, notes []*intent.Note, subjects ...slice.Subject) (*slice.Slice, error) {
	bare, err := slice.Cut(ctx, snapshot, options, subjects...)
	if err != nil {
		return nil, err
	}
	r := s.Book(snapshot.Graph()).Against(snapshot)
	if notes = append(notes, governing(r, bare)...); len(notes) == 0 {
		return bare, nil
	}
	room := notesTokens
	if options.Budget > 0 {
		room = (options.Budget - options.Reserve) / notesShare
	}
	for ; room > 0; room /= 2 {
		options.Remarks = remarksOn(r, notes, room)
		cut, err := slice.Cut(ctx, snapshot, options, subjects...)
		if _, tooSmall := errors.AsType[*slice.BudgetError](err); !tooSmall {
			return cut, err
		}
	}
	for _, n := range notes {
		bare.Omitted = append(bare.Omitted, n.Path)
	}
	return bare, nil
}

// governing returns the decisions and warnings on the declarations that a slice shows, in its order.
func governing(r *intent.Reading, cut *slice.Slice) (notes []*intent.Note) {
	g := r.Snapshot.Graph()
	for _, shown := range cut.Files {
		file := g.File(shown.Path)
		for id := 0; len(r.Notes) > 0 && file != nil && id < len(file.Keys); id++ {
			s := file.Symbol(facts.DeclID(id))
			if line := s.Line(); s.Index == facts.Module || slices.ContainsFunc(shown.Kept, func(run [2]int) bool { return run[0] <= line && line <= run[1] }) {
				notes = append(notes, slices.DeleteFunc(r.Upward(r.Covering(g, s)...), func(n *intent.Note) bool { return !n.Governs() })...)
			}
		}
	}
	return notes
}

// remarksOn gives as many titles as fit in some tokens, and then as many summaries.
func remarksOn(r *intent.Reading, all []*intent.Note, room int) (remarks []string) {
	var notes []*intent.Note
	left := map[*intent.Note]bool{}
	for _, n := range all {
		if slices.Contains(notes, n) || left[n] {
			continue
		} else if len(left) > 0 {
			left[n] = true
			continue
		}
		label := n.Label()
		if len(r.Drifts(n, nil)) > 0 {
			label += ", stale"
		}
		remark := fmt.Sprintf("%s, in %s: %s", label, n.Path, n.Title)
		if cost := tokens.Count(remark) + 2; cost <= room {
			notes, remarks, room = append(notes, n), append(remarks, remark), room-cost
		} else {
			left[n] = true
		}
	}
	for i, n := range notes {
		if cost := tokens.Count(n.Summary) + 1; n.Summary != "" && cost <= room {
			remarks[i], room = remarks[i]+". "+n.Summary, room-cost
		}
	}
	if len(left) > 0 {
		remarks = append(remarks, words.Count(len(left), "note")+" left out")
	}
	return remarks
}
