package mcp

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/faultline/faultline/internal/intent"
	"github.com/faultline/faultline/internal/ops"
	"github.com/faultline/faultline/internal/session"
	"github.com/faultline/faultline/internal/words"
)

type judgeArguments struct {
	Base  string   `json:"base,omitempty"`
	Scope []string `json:"scope,omitempty" jsonschema:"globs that may be edited"`
	common
}

func judgeTool(ctx context.Context, w *session.Session, a judgeArguments) (*reply, error) {
	if _, err := w.Workspace.Vet(ctx, a.Base); err != nil {
		return nil, err
	}
	result, r, err := ask(ctx, w, session.Judge, ops.JudgeRequest{Base: a.Base, Scope: a.Scope})
	if err != nil {
		return nil, err
	}
	r.say("Verdict: %s. %s since %s.", result.Verdict, words.Count(result.Changes, "change"), result.Base)
	var gaps []string
	if result.Unresolved > 0 {
		gaps = []string{words.Count(result.Unresolved, "unresolved call") + " of a changed name"}
	}
	r.admit(gaps, result.Skipped)
	r.reasons("Proven:", result.Reasons)
	if result.Slice != "" {
		r.list("", strings.Split(strings.TrimSuffix(result.Slice, "\n"), "\n")...)
	}
	r.reasons("Advice:", result.Advice)
	r.list("Tests to run:", byFile(result.Tests, func(t ops.Test) (string, string) { return declarationInFile(t.Declaration) })...)
	return r, nil
}

func (r *reply) reasons(heading string, all []intent.Reason) {
	for _, reason := range all {
		r.list(heading, fmt.Sprintf("%s:%d %s: %s", reason.File, reason.Line, reason.Check, reason.Message))
	}
}

type recallArguments struct {
	Target string `json:"target,omitempty"`
	Query  string `json:"query,omitempty"`
	common
}

// recallTool gives first what covers a target, and then what else ranks.
func recallTool(ctx context.Context, w *session.Session, a recallArguments) (*reply, error) {
	subject := ops.Subject{Target: a.Target}
	recalled, r, err := ask(ctx, w, session.Recall, ops.RecallRequest{Subject: subject, Query: a.Query})
	if err != nil {
		return nil, err
	}
	shown, heading := map[string]bool{}, "Notes, best first:"
	if subject.Given() {
		why, _, err := session.Ask(ctx, w, session.Why, subject)
		if err != nil {
			return nil, err
		}
		for _, n := range why.Notes {
			shown[n.File], heading = true, "Other notes, best first:"
			r.note("Notes on "+why.Target+", and those they serve:", n)
		}
	}
	for _, n := range recalled.Notes {
		if !shown[n.File] {
			r.note(heading, n.Note)
		}
	}
	if len(r.lines) == 0 {
		r.say("No note bears on this.")
	} else if recalled.Omitted > 0 {
		r.say("%s rank lower.", words.Count(recalled.Omitted, "more note"))
	}
	return r, nil
}

func (r *reply) note(heading string, n ops.Note) {
	text := strings.TrimSpace(fmt.Sprintf("%s (%s): %s. %s", n.File, n.Label, n.Title, n.Summary))
	for _, drift := range n.Drifts {
		text += " [stale: " + drift + "]"
	}
	for _, newer := range n.SupersededBy {
		text += " [superseded by " + newer + "]"
	}
	r.list(heading, text)
}

type rememberArguments struct {
	Title      string         `json:"title"`
	Text       string         `json:"text,omitempty"`
	Kind       intent.Kind    `json:"kind,omitempty" jsonschema:"learning|warning|pattern|decision"`
	Target     string         `json:"target,omitempty"`
	Targets    []string       `json:"targets,omitempty"`
	Outcome    intent.Outcome `json:"outcome,omitempty" jsonschema:"worked|failed"`
	Supersedes string         `json:"supersedes,omitempty" jsonschema:"a note's path"`
	common
}

var errReadOnly = errors.New(`writing notes is off: the user can turn it on by starting "faultline mcp --allow-writes"`)

func (s *server) rememberTool(ctx context.Context, w *session.Session, a rememberArguments) (*reply, error) {
	if !s.mayWrite {
		return nil, errReadOnly
	}
	draft := intent.Draft{Kind: a.Kind, Title: a.Title, Text: a.Text, Covers: a.Targets, Outcome: a.Outcome, Proposed: true}
	if a.Target != "" {
		draft.Covers = append([]string{a.Target}, a.Targets...)
	}
	if a.Supersedes != "" {
		draft.Supersedes = []string{a.Supersedes}
	}
	w.Workspace.Refresh()
	result, err := w.Remember(ctx, ops.RememberRequest{Draft: draft})
	if err != nil {
		return nil, err
	}
	r := &reply{head: []string{title(w, session.Origin{})}}
	r.say("Wrote %s. It is proposed until a person accepts it.", result.Note.File)
	for _, n := range result.Resembles {
		r.note("It resembles what failed before:", n)
	}
	return r, nil
}
