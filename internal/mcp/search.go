package mcp

import (
	"context"
	"fmt"
	"strings"

	"github.com/faultline/faultline/internal/ops"
	"github.com/faultline/faultline/internal/session"
	"github.com/faultline/faultline/internal/words"
)

type searchArguments struct {
	Target  string   `json:"target,omitempty"`
	Pattern string   `json:"pattern,omitempty" jsonschema:"tree-sitter query, or a name such as swallowed-error; target is then a route to search in"`
	Kinds   []string `json:"kinds,omitempty" jsonschema:"function|method|class|route|table|column|test"`
	Limit   int      `json:"limit,omitempty"`
	common
}

func searchTool(ctx context.Context, w *session.Session, a searchArguments) (*reply, error) {
	if a.Pattern != "" {
		return grep(ctx, w, a)
	}
	result, r, err := ask(ctx, w, session.Search, ops.SearchRequest{Query: a.Target, Kinds: a.Kinds, Limit: a.Limit})
	if err != nil {
		return nil, err
	}
	if result.Omitted > 0 {
		r.say("The best %d of %d; a larger limit gives more.", len(result.Results), len(result.Results)+result.Omitted)
	} else {
		r.say("%s.", words.Count(len(result.Results), "result"))
	}
	r.admit(nil, result.Skipped)
	for _, m := range result.Results {
		r.list("", fmt.Sprintf("%s %s, line %d", m.ID, strings.TrimSpace(string(m.Kind)+" "+m.Name), m.Line))
	}
	return r, nil
}
