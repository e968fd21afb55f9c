package mcp

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/faultline/faultline/internal/gate"
	"github.com/faultline/faultline/internal/ops"
	"github.com/faultline/faultline/internal/session"
	"github.com/faultline/faultline/internal/words"
)

const (
	// grepTimeout ends a search well before a client gives up on it.
	grepTimeout = 20 * time.Second
	// maxQuoted is the number of characters of a line that a match shows.
	maxQuoted = 120
)

func grep(ctx context.Context, w *session.Session, a searchArguments) (*reply, error) {
	result, r, err := ask(ctx, w, session.Grep, ops.GrepRequest{Query: a.Pattern, Route: a.Target, Limit: a.Limit, Timeout: grepTimeout})
	if err != nil {
		return nil, err
	}
	r.say("%d found in %s.", len(result.Matches)+result.Omitted, words.Count(result.Searched, "file"))
	if result.Omitted > 0 {
		r.say("The first %d are listed; a larger limit gives more.", len(result.Matches))
	}
	var gaps []string
	if result.Unsearched > 0 {
		gaps = append(gaps, words.Count(result.Unsearched, "file")+" for which there was no time")
	}
	if len(result.Cut) > 0 {
		gaps = append(gaps, fmt.Sprintf("a part of %s, such as %s", words.Count(len(result.Cut), "file"), result.Cut[0].File))
	}
	r.admit(gaps, result.Skipped)
	for _, m := range result.Matches {
		routes := words.Count(len(m.Routes), "route")
		if len(m.Routes) == 1 {
			routes = m.Routes[0]
		}
		r.list(m.File, fmt.Sprintf("%d in %s (%s): %.*s", m.Line, gate.Name(m.Function.ID), routes, maxQuoted, strings.TrimSpace(m.Text)))
	}
	return r, nil
}
