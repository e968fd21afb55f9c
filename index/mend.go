package index

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/syntax"
)

// mend gives a file with a new syntax error the last good form of what the
// error damages. Errors that the last good version had too are not new.
func (w *Workspace) mend(ctx context.Context, j *job, ref string) {
	s := j.Source
	if s == nil || !j.differs() || len(s.Facts.Errors) == 0 {
		return
	}
	if w.isCommitted(ctx, s, ref) {
		return
	}
	parser := syntax.NewParser()
	defer parser.Close()

	good := w.lastGood[j.Path]
	if good == nil && j.old != nil && !j.old.Unparsed && j.old.Skipped == "" {
		good = j.old
	}
	if good == nil || good.Text == nil && len(s.Facts.Errors) > len(good.Facts.Errors) {
		committed, covered := w.committed(ctx, s, ref, parser)
		if good == nil && !covered {
			return // it has had these errors for as long as is known
		}
		if good == nil || committed != nil && committed.Hash == good.Hash {
			good = committed
		}
	}
	if good != nil && len(s.Facts.Errors) <= len(good.Facts.Errors) {
		return
	}
	s.Unparsed, j.good, j.Stored = true, good, nil
	switch {
	case good == nil: // a new file
	case good.Text == nil:
		s.SetFacts(good.Facts.Moved(s.Text, func(offset uint32) uint32 { return min(offset, uint32(len(s.Text))) }))
	default:
		s.SetFacts(repair(s, good, parser))
	}
}

func (w *Workspace) isCommitted(ctx context.Context, s *graph.Source, ref string) bool {
	past := w.baseline(ctx, ref).past
	return past != nil && past.Files[s.Path] == s.Hash
}

// acceptErrors adds a job for each mended file whose error the baseline has come to share, so that it is read as it is.
func (w *Workspace) acceptErrors(ctx context.Context, jobs []*job, ref string) []*job {
	for _, file := range w.state.Graph.Files() {
		if !file.Unparsed || !w.isCommitted(ctx, file.Source, ref) {
			continue
		}
		i, due := slices.BinarySearchFunc(jobs, file.Path, func(j *job, path string) int { return strings.Compare(j.Path, path) })
		if !due {
			stamp, onDisk := w.stamps[file.Path]
			jobs = slices.Insert(jobs, i, w.newJob(file.Path, stamp, onDisk, true))
		}
		jobs[i].again = true
	}
	return jobs
}

// committed returns the baseline's version of a file, and whether it has a baseline.
func (w *Workspace) committed(ctx context.Context, s *graph.Source, ref string, parser *syntax.Parser) (*graph.Source, bool) {
	past := w.baseline(ctx, ref).past
	if past == nil || !past.Covers(s.Path) {
		return nil, false
	}
	contents, _ := past.Read(ctx, []string{s.Path}) // without it, the file counts as new
	content, ok := contents[s.Path]
	if !ok {
		return nil, true
	}
	f, err := extract(s.Path, parser, content.Text)
	if err != nil {
		return nil, true
	}
	return &graph.Source{Hash: content.Hash, Text: content.Text, Facts: f}, true
}

// maxRepairs bounds the parses of one keystroke.
const maxRepairs = 4

// repair takes back the edits that are nearest to the errors, one at a time,
// so that sound edits elsewhere in the file still count.
func repair(s, good *graph.Source, parser *syntax.Parser) *facts.File {
	all := hunks(s.Text, good.Text)
	var taken []hunk
	errors, remaining := s.Facts.Errors, slices.Clone(all)
	for len(taken) < maxRepairs && len(remaining) > 1 {
		nearest := slices.MinFunc(remaining, func(a, b hunk) int { return cmp.Compare(a.distance(errors), b.distance(errors)) })
		remaining = slices.DeleteFunc(remaining, func(h hunk) bool { return h.Span == nearest.Span })
		taken = append(taken, nearest)
		slices.SortFunc(taken, func(a, b hunk) int { return cmp.Compare(a.Start, b.Start) })

		f, err := extract(s.Path, parser, takeBack(s.Text, taken))
		if err != nil {
			break
		}
		move := mover(taken)
		if len(f.Errors) <= len(good.Facts.Errors) {
			if hidesMoved(f, good.Facts, s.Text, taken) {
				break
			}
			return f.Moved(s.Text, move)
		}
		errors = nil
		for _, e := range f.Errors {
			errors = append(errors, facts.Span{Start: move(e.Start), End: move(e.End)})
		}
	}
	return good.Facts.Moved(s.Text, mover(all))
}

// hunk is a part of the present text, with what stood there before.
type hunk struct {
	facts.Span
	before string
}

// hunks compares by lines, then leaves out what each pair of runs shares at its ends.
func hunks(text, before []byte) (all []hunk) {
	var edits []udiff.Edit
	for _, e := range udiff.Lines(string(text), string(before)) {
		if last := len(edits) - 1; last >= 0 && edits[last].End == e.Start {
			edits[last].End, edits[last].New = e.End, edits[last].New+e.New
		} else {
			edits = append(edits, e)
		}
	}
	for _, e := range edits {
		for e.Start < e.End && e.New != "" && text[e.Start] == e.New[0] {
			e.Start, e.New = e.Start+1, e.New[1:]
		}
		for e.Start < e.End && e.New != "" && text[e.End-1] == e.New[len(e.New)-1] {
			e.End, e.New = e.End-1, e.New[:len(e.New)-1]
		}
		all = append(all, hunk{facts.Span{Start: uint32(e.Start), End: uint32(e.End)}, e.New})
	}
	return all
}

func (h hunk) distance(errors []facts.Span) int {
	nearest := int(^uint32(0) >> 1)
	for _, e := range errors {
		nearest = min(nearest, max(0, int(h.Start)-int(e.End), int(e.Start)-int(h.End)))
	}
	return nearest
}

func takeBack(text []byte, hunks []hunk) []byte {
	var repaired []byte
	at := uint32(0)
	for _, h := range hunks {
		repaired, at = append(append(repaired, text[at:h.Start]...), h.before...), h.End
	}
	return append(repaired, text[at:]...)
}

// mover returns the function from an offset in the repaired text to the present one.
func mover(hunks []hunk) func(uint32) uint32 {
	return func(offset uint32) uint32 {
		at := int(offset)
		for _, h := range hunks {
			if at < int(h.Start) {
				break
			}
			if at < int(h.Start)+len(h.before) {
				return min(uint32(at), h.End)
			}
			at += int(h.End-h.Start) - len(h.before)
		}
		return uint32(at)
	}
}

// hidesMoved reports whether a declaration is gone only because the place that
// it was moved to has been taken back.
func hidesMoved(repaired, good *facts.File, text []byte, taken []hunk) bool {
	kept := map[string]bool{}
	for id := range repaired.Decls {
		kept[repaired.QualifiedName(facts.DeclID(id))] = true
	}
	for id, d := range good.Decls {
		mentions := func(h hunk) bool {
			from := bytes.LastIndexByte(text[:h.Start], '\n') + 1
			rest, _, _ := bytes.Cut(text[h.End:], []byte{'\n'})
			return bytes.Contains(text[from:int(h.End)+len(rest)], []byte(good.Name(d.Name)))
		}
		if !kept[good.QualifiedName(facts.DeclID(id))] && slices.ContainsFunc(taken, mentions) {
			return true
		}
	}
	return false
}
