package lsp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/faultline/faultline/internal/ops"
)

// scope returns the settled folders that a command is about: the one that its
// URI is in, or else all. There is at least one.
func (s *server) scope(ctx context.Context, a argument) ([]*folder, error) {
	folders, err := s.settle(ctx)
	switch {
	case err != nil:
		return nil, err
	case len(folders) == 0:
		return nil, s.whyNoFolder()
	case a.URI == "":
		return folders, nil
	}
	f, err := folderNamed(folders, a.URI)
	return []*folder{f}, err
}

// subject returns what a command is about, and the view of the folder that has it.
func (s *server) subject(ctx context.Context, a argument) (*view, ops.Subject, error) {
	subject := ops.Subject{Target: a.Target}
	folders, err := s.scope(ctx, a)
	switch {
	case err != nil:
		return nil, subject, err
	case a.Target != "":
		f, err := folderWith(folders, subject)
		if err != nil {
			return nil, subject, err
		}
		return f.latest(), subject, nil
	case a.URI == "":
		return busiest(folders), subject, nil
	}

	v := folders[0].latest()
	file, _ := pathOf(a.URI)
	switch path, _ := within(v.folder.root, file); {
	case a.Position != nil:
		subject.Cursor = v.cursor(path, *a.Position)
	case len(a.Ranges) > 0:
		subject.Target = path + ":" + linesOf(a.Ranges)
	case path != ".":
		subject.Target = path
	}
	return v, subject, nil
}

// linesOf spells ranges as a target does. A single line is a range too, as
// without an end it would stand for its whole declaration.
func linesOf(ranges []protocol.Range) string {
	lines := make([]string, len(ranges))
	for i, r := range ranges {
		first, last := int(r.Start.Line)+1, int(r.End.Line)+1
		if r.End.Character == 0 && last > first {
			last-- // a selection of whole lines ends at the start of the next
		}
		lines[i] = fmt.Sprintf("%d-%d", first, last)
	}
	return strings.Join(lines, ",")
}

// folderNamed returns the folder that a URI names, or else the one that answers for that file.
func folderNamed(folders []*folder, uri string) (named *folder, err error) {
	file, ok := pathOf(uri)
	if !ok {
		return nil, fmt.Errorf("%s is not a file on disk", uri)
	}
	for f, path := range holding(folders, file) {
		if named = f; f.latest().graph.File(path) != nil {
			break
		}
	}
	if named == nil {
		return nil, fmt.Errorf("%s is in no folder of the workspace", file)
	}
	return named, nil
}

// folderWith returns the one folder in which a target is found.
func folderWith(folders []*folder, subject ops.Subject) (*folder, error) {
	if len(folders) == 1 {
		return folders[0], nil
	}
	var found *folder
	var ids, misses []string
	for _, f := range folders {
		if f.NoteNamed(f.latest().graph, subject) != nil {
			return f, nil
		}
		target, err := f.Resolve(f.latest().graph, subject)
		if err != nil {
			misses = append(misses, fmt.Sprintf("in %s: %v", f.root, err))
		} else if id := f.absolute(target.Symbol.ID()); !slices.Contains(ids, id) {
			found, ids = cmp.Or(found, f), append(ids, id)
		}
	}
	switch len(ids) {
	case 0:
		return nil, errors.New(strings.Join(misses, "\n"))
	case 1:
		return found, nil
	}
	return nil, fmt.Errorf("%s is in several folders. Name one of:\n  %s", subject.Target, strings.Join(ids, "\n  "))
}

// busiest returns the view of the folder whose pending change the user most
// likely means: of those that have one, that which was typed in last.
func busiest(folders []*folder) (best *view) {
	highest := -1
	for _, f := range folders {
		v, rank := f.latest(), 0
		if v.report != nil && len(v.report.Changes) > 0 {
			rank = 1
			for _, d := range v.documents {
				rank = max(rank, 1+d.edited)
			}
		}
		if rank > highest {
			best, highest = v, rank
		}
	}
	return best
}
