package ops

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"strings"
	"time"

	"github.com/faultline/faultline/internal/intent"
)

// notesFolder is where notes are written unless another is named.
const notesFolder = "docs/notes"

// RememberRequest is a note to write. What it covers may be named as any target.
type RememberRequest struct {
	intent.Draft
	Folder string
}

// RememberResult is the note that was written, and the failures that it is like.
type RememberResult struct {
	Note      Note   `json:"note"`
	Resembles []Note `json:"resembles"`
}

// Remember writes a new note.
func (s *Service) Remember(ctx context.Context, request RememberRequest) (*RememberResult, error) {
	r, err := s.reading(ctx)
	if err != nil {
		return nil, err
	}
	draft := request.Draft
	draft.Kind, draft.Date = cmp.Or(draft.Kind, intent.Learning), time.Now()
	if draft.Covers, err = each(draft.Covers, func(text string) (string, error) { return s.coverOf(r, text) }); err != nil {
		return nil, err
	}
	for _, paths := range []*[]string{&draft.Serves, &draft.Supersedes} {
		if *paths, err = each(*paths, func(path string) (string, error) {
			_, err := s.noteAt(r.Book, path)
			return s.relative(path), err
		}); err != nil {
			return nil, err
		}
	}
	text, fresh, err := draft.Compose()
	if err != nil {
		return nil, err
	}
	folder := s.relative(cmp.Or(request.Folder, notesFolder))
	if err := r.Snapshot.Refusal(ctx, path.Join(folder, draft.Stem()+".md")); err != nil {
		return nil, fmt.Errorf("the note would never be read: %w", err)
	}
	if fresh.Path, err = intent.Create(s.Workspace.Root(), folder, draft.Stem(), text); err != nil {
		return nil, fmt.Errorf("cannot write a note in %s: %w", folder, err)
	}
	s.Workspace.Touch(fresh.Path)
	result := &RememberResult{Note: describeNote(r.Book, fresh, nil), Resembles: []Note{}}
	for _, failure := range r.Resembling(fresh) {
		result.Resembles = append(result.Resembles, describeNote(r.Book, failure, nil))
	}
	return result, nil
}

func each(texts []string, convert func(string) (string, error)) ([]string, error) {
	converted := make([]string, len(texts))
	for i, text := range texts {
		var err error
		if converted[i], err = convert(text); err != nil {
			return nil, err
		}
	}
	return converted, nil
}

// coverOf returns a target as a note writes it.
func (s *Service) coverOf(r *intent.Reading, text string) (string, error) {
	if t, err := intent.ParseTarget(s.relative(text)); err == nil && t.IsPlace() && r.Exists(t) {
		return t.Text, nil
	}
	switch target, err := s.Resolve(r.Snapshot.Graph(), Subject{Target: text}); {
	case err != nil:
		return "", err
	case target.Route != nil:
		return target.Route.String(), nil
	case strings.HasPrefix(text, "table:"):
		return text, nil
	default:
		return target.Symbol.ID(), nil
	}
}

func (s *Service) noteAt(b *intent.Book, file string) (*intent.Note, error) {
	if n := b.At(s.relative(file)); n != nil {
		return n, nil
	}
	return nil, fmt.Errorf("there is no note at %s", file)
}

// AcceptResult has the files that were rewritten, and those that were up to date.
type AcceptResult struct {
	Accepted  []string `json:"accepted"`
	Unchanged []string `json:"unchanged"`
	// Proposed has those that were passed over, as they were not named.
	Proposed []string `json:"proposed"`
	Refused  []string `json:"refused"` // a reason for each
}

// Clean reports whether none was refused.
func (r *AcceptResult) Clean() bool { return len(r.Refused) == 0 }

// Accept records in some notes the contracts of what they cover. Without any, it takes all but those that are proposed.
func (s *Service) Accept(ctx context.Context, files []string) (*AcceptResult, error) {
	r, err := s.reading(ctx)
	if err != nil {
		return nil, err
	}
	result := &AcceptResult{[]string{}, []string{}, []string{}, []string{}}
	var notes []*intent.Note
	for _, file := range files {
		n, err := s.noteAt(r.Book, file)
		if err != nil {
			return nil, err
		}
		notes = append(notes, n)
	}
	for _, n := range r.Notes {
		if len(files) == 0 && n.Proposed {
			result.Proposed = append(result.Proposed, n.Path)
		} else if len(files) == 0 && !n.Record && r.Holds(n) {
			notes = append(notes, n)
		}
	}
	for _, n := range notes {
		switch changed, err := intent.Rewrite(ctx, s.Workspace.Root(), n.Path, func(saved []byte) ([]byte, error) { return r.Accept(n, saved) }); {
		case errors.Is(err, context.Canceled):
			return nil, err
		case err != nil:
			result.Refused = append(result.Refused, err.Error())
		case changed:
			result.Accepted = append(result.Accepted, n.Path)
			s.Workspace.Touch(n.Path)
		default:
			result.Unchanged = append(result.Unchanged, n.Path)
		}
	}
	return result, nil
}
