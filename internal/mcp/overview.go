package mcp

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/faultline/faultline/internal/ops"
	"github.com/faultline/faultline/internal/session"
	"github.com/faultline/faultline/internal/words"
)

type overviewArguments struct {
	Of     string `json:"of,omitempty" jsonschema:"cycles|clusters|unused"`
	Target string `json:"target,omitempty" jsonschema:"a cluster"`
	common
}

func overviewTool(ctx context.Context, w *session.Session, a overviewArguments) (*reply, error) {
	switch {
	case a.Of == "cycles":
		return cycles(ctx, w)
	case a.Of == "unused":
		return unused(ctx, w)
	case a.Of == "clusters", a.Of == "" && a.Target != "":
		return clusters(ctx, w, a.Target)
	case a.Of != "":
		return nil, fmt.Errorf("there is no overview of %q: choose cycles, clusters or unused", a.Of)
	}
	result, r, err := ask(ctx, w, session.Overview, struct{}{})
	if err != nil {
		return nil, err
	}
	r.list("", slices.DeleteFunc(strings.Split(result.Text, "\n"), func(line string) bool { return line == "" })...)
	return r, nil
}

func cycles(ctx context.Context, w *session.Session) (*reply, error) {
	result, r, err := ask(ctx, w, session.Cycles, struct{}{})
	if err != nil {
		return nil, err
	}
	r.say("%s as files load, and %d that only close in functions or for types.", words.Count(len(result.Cycles), "import cycle"), len(result.Details)-len(result.Cycles))
	r.admit(nil, result.Skipped)
	for i, cycle := range result.Details {
		heading := fmt.Sprintf("%d. %s:", i+1, cycle.Summary())
		for _, cut := range cycle.Cut {
			r.list(heading, strings.TrimSpace(fmt.Sprintf("%s:%d imports %s %s", cut.File, cut.Line, cut.Target, cut.When())))
		}
	}
	return r, nil
}

func unused(ctx context.Context, w *session.Session) (*reply, error) {
	result, r, err := ask(ctx, w, session.Unused, struct{}{})
	if err != nil {
		return nil, err
	}
	r.say("%s that nothing reaches, and %d that only tests do.", words.Count(len(result.Unused), "declaration"), len(result.Tested))
	r.admit([]string{
		words.Count(result.Doubtful, "declaration") + " that an unresolved name may mean", words.Count(len(result.Unimported), "file") + " that may be loaded by name",
	}, result.Skipped)
	r.list("Unused:", byFile(result.Unused, declarationInFile)...)
	r.list("Only tested:", byFile(result.Tested, declarationInFile)...)
	return r, nil
}

func clusters(ctx context.Context, w *session.Session, target string) (*reply, error) {
	result, r, err := ask(ctx, w, session.Clusters, ops.ClustersRequest{Subject: ops.Subject{Target: target}})
	if err != nil {
		return nil, err
	}
	r.admit(nil, result.Skipped)
	for _, c := range result.Clusters {
		r.list("Clusters, with their size, cohesion and hub:", fmt.Sprintf("%s; %d; %s; %s", c.Name, c.Size, c.Strength, c.Hubs[0].ID))
	}
	r.list("Members:", byFile(result.Members, func(m ops.Member) (string, string) { return declarationInFile(m.Declaration) })...)
	return r, nil
}
