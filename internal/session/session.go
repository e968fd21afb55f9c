// Package session runs operations for the command line and for agents. Where an editor has the
// workspace open they go to its server, which has the unsaved buffers and has loaded the index.
//
// Invariants: an answer is current with the disk at the moment of the call, and says where it came
// from. Only this user can reach a server, and one that cannot be reached costs nothing but time.
package session

import (
	"context"
	"errors"
	"fmt"

	"github.com/faultline/faultline/internal/ops"
	"github.com/faultline/faultline/internal/words"
)

// Session answers for one workspace. It is safe for concurrent use.
type Session struct {
	// Service answers where no editor does. Its index is not loaded until then.
	*ops.Service
	Version string
	// Detached keeps it from any editor.
	Detached bool
}

// Origin is where an answer came from.
type Origin struct {
	Editor  string   `json:"editor"` // empty for the disk alone
	Unsaved []string `json:"unsaved"`
	// Overtaken has the open files that were read from disk, where they are newer.
	Overtaken []string `json:"overtaken"`
}

func (o Origin) String() string {
	if o.Editor == "" {
		return "read from disk"
	}
	text := fmt.Sprintf("read through %s, with %s unsaved", o.Editor, some(o.Unsaved))
	if len(o.Overtaken) > 0 {
		text += fmt.Sprintf(", and %s newer on disk than there", some(o.Overtaken))
	}
	return text
}

func some(files []string) string {
	switch len(files) {
	case 0:
		return "nothing"
	case 1:
		return files[0]
	}
	return files[0] + " and " + words.Count(len(files)-1, "other file")
}

// Ask runs an operation.
func Ask[Request, Result any](ctx context.Context, s *Session, op Operation[Request, Result], request Request) (*Result, Origin, error) {
	if !s.Detached {
		result := new(Result)
		origin, err := s.askEditor(ctx, op.name, request, result)
		if err == nil {
			return result, origin, nil
		} else if !errors.Is(err, errNoEditor) {
			return nil, origin, err
		}
	}
	s.Workspace.Refresh()
	result, err := op.run(s.Service, ctx, request)
	return result, Origin{}, err
}

// Prepare loads the index ahead of the first question, unless an editor has it.
func (s *Session) Prepare(ctx context.Context) {
	if !s.Detached {
		if editor := s.dial(ctx); editor != nil {
			editor.close()
			return
		}
	}
	_, _ = s.Workspace.Snapshot(ctx) // the first question will meet the same trouble, and tell of it
}
