package ops

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/faultline/faultline/impact"
	"github.com/faultline/faultline/index"
)

// ProposalRequest asks what some edits would break. Each applies to the outcome of those before it.
type ProposalRequest struct {
	Edits []Replacement `json:"edits"`
	Base  string        `json:"base"`
}

// Replacement puts new text in the one place where a file has the old. Without old text, it is all of the file.
type Replacement struct {
	File string `json:"file"`
	Old  string `json:"old_text,omitempty"`
	New  string `json:"new_text"`
}

// ProposalResult compares the proposal with the present. Its lines are those that the files would have.
type ProposalResult struct {
	*CheckResult
	// Pending counts the findings of the pending change now, and Remaining those that it would have.
	Pending   int `json:"pending"`
	Remaining int `json:"remaining"`
}

// Fork returns a service whose workspace is a fork of this one's, and must be closed.
func (s *Service) Fork(ctx context.Context) (*Service, error) {
	workspace, err := s.Workspace.Fork(ctx)
	if err != nil {
		return nil, err
	}
	fork := &Service{Workspace: workspace, ClustersInBackground: s.ClustersInBackground}
	fork.clusters.Store(s.clusters.Load())
	fork.kept.Store(s.memory())
	return fork, nil
}

// Propose says what some edits would break, and makes none of them.
func (s *Service) Propose(ctx context.Context, request ProposalRequest) (_ *ProposalResult, err error) {
	pending, err := s.Report(ctx, request.Base)
	if err != nil {
		return nil, err
	}
	fork, err := s.Fork(ctx)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, fork.Workspace.Close()) }()

	present, texts := fork.Workspace.Latest(), map[string]string{}
	for i, edit := range request.Edits {
		if err := s.replace(ctx, present, texts, edit); err != nil {
			return nil, fmt.Errorf("edit %d: %w", i+1, err)
		}
	}
	for path, text := range texts {
		fork.Workspace.SetBuffer(path, []byte(text))
	}
	remaining, err := fork.Report(ctx, request.Base)
	if err != nil {
		return nil, err
	}
	proposed, err := impact.Compare(ctx, present, remaining.Now)
	if err != nil {
		return nil, err
	}
	result := &ProposalResult{Summarise(proposed), len(pending.Findings), len(remaining.Findings)}
	result.Base, result.NewCycles, result.Entries = "the present", s.NewCycles(proposed), EntryPointsOf(proposed)
	result.Notes, result.BrokenRules = s.NotesReached(proposed, proposed.Changes...), s.brokenRules(proposed)
	return result, nil
}

// replace applies an edit to texts, which has the files that earlier ones have altered.
func (s *Service) replace(ctx context.Context, present *index.Snapshot, texts map[string]string, edit Replacement) error {
	path := s.relative(edit.File)
	if err := present.Refusal(ctx, path); err != nil {
		return err
	}
	// The index has no other line ends.
	plain := strings.NewReplacer("\r\n", "\n", "\ufeff", "").Replace
	if edit.Old == "" {
		texts[path] = plain(edit.New)
		return nil
	}
	text, altered := texts[path]
	if !altered {
		current, err := present.Text(ctx, path)
		if err != nil {
			return err
		}
		text = string(current)
	}
	switch count := strings.Count(text, plain(edit.Old)); {
	case count == 0:
		return fmt.Errorf("%s does not have the old text", path)
	case count > 1:
		return fmt.Errorf("%s has the old text %d times: give more of it", path, count)
	}
	texts[path] = strings.Replace(text, plain(edit.Old), plain(edit.New), 1)
	return nil
}
