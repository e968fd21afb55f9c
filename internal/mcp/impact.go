package mcp

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/faultline/faultline/internal/gate"
	"github.com/faultline/faultline/internal/ops"
	"github.com/faultline/faultline/internal/session"
	"github.com/faultline/faultline/internal/words"
)

type impactArguments struct {
	Target string `json:"target"`
	Depth  int    `json:"depth,omitempty"`
	common
}

// firstRoutes is how many routes come before the dependents. The others would push those off the first page.
const firstRoutes = 20

func impactTool(ctx context.Context, w *session.Session, a impactArguments) (*reply, error) {
	result, r, err := ask(ctx, w, session.Impact, ops.ImpactRequest{Subject: ops.Subject{Target: a.Target}, Depth: a.Depth})
	if err != nil {
		return nil, err
	}
	direct := slices.IndexFunc(append(result.Functions, ops.Reached{Depth: 2}), func(f ops.Reached) bool { return f.Depth > 1 })
	r.say("%s, line %d: %s (%d direct), %s, %s.", result.Target, result.Line,
		words.Count(len(result.Functions), "dependent"), direct, words.Count(len(result.Routes), "route"), words.Count(len(result.Tests), "test"))
	if left := result.Omitted; left.Functions+left.Routes+left.Tests > 0 {
		r.say("Past that depth: %s, %s, %s.", words.Count(left.Functions, "dependent"), words.Count(left.Routes, "route"), words.Count(left.Tests, "test"))
	}
	r.admit(result.Gaps(), result.Skipped)

	slices.SortStableFunc(result.Routes, func(a, b ops.ReachedRoute) int { return len(a.Via) - len(b.Via) })
	var routes []string
	for _, route := range result.Routes {
		routes = append(routes, fmt.Sprintf("%s %s via %s", route.Method, route.Path, chain(route.Via[:max(len(route.Via)-1, 1)])))
	}
	first := min(len(routes), firstRoutes)
	r.list("Routes, nearest first:", routes[:first]...)
	for _, entry := range result.Entries {
		r.list("Other entry points:", fmt.Sprintf("%s %s", entry.Kind, entry.ID))
	}
	r.list("Direct dependents:", byFile(result.Functions[:direct], inFile)...)
	r.list("Tests:", byFile(result.Tests, inFile)...)
	r.list("More routes:", routes[first:]...)
	r.list("Indirect dependents:", byFile(result.Functions[direct:], inFile)...)
	return r, nil
}

func inFile(f ops.Reached) (file, name string) { return declarationInFile(f.Declaration) }

func declarationInFile(d ops.Declaration) (file, name string) {
	if d.ID == d.File {
		return d.File, ""
	}
	return d.File + "::", gate.Name(d.ID)
}

func chain(ids []string) string {
	names := make([]string, len(ids))
	for i, id := range ids {
		names[i] = gate.Name(id)
	}
	return strings.Join(names, " > ")
}
