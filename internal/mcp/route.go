package mcp

import (
	"context"
	"fmt"
	"strings"

	"github.com/faultline/faultline/internal/dossier"
	"github.com/faultline/faultline/internal/endpoint"
	"github.com/faultline/faultline/internal/gate"
	"github.com/faultline/faultline/internal/ops"
	"github.com/faultline/faultline/internal/session"
	"github.com/faultline/faultline/internal/words"
)

type routeArguments struct {
	Target string `json:"target,omitempty"`
	common
}

func routeTool(ctx context.Context, w *session.Session, a routeArguments) (*reply, error) {
	if strings.TrimSpace(a.Target) == "" {
		return routes(ctx, w)
	}
	result, r, err := ask(ctx, w, session.Route, ops.RouteRequest{Subject: ops.Subject{Target: a.Target}})
	if err != nil {
		return nil, err
	}
	r.say("%s %s, handled by %s, line %d.", result.Method, result.Path, result.Handler.ID, result.Handler.Line)
	if len(result.Unmet) > 0 {
		r.say("No route was found that provides %s.", strings.Join(result.Unmet, ", "))
	}
	outside := *result.Request
	outside.Body = nil
	r.list("Request:", dossier.Takes(&outside, 1)...)
	if body := result.Request.Body; body != nil {
		r.list(fmt.Sprintf("Body (%s):", result.Request.Encoding), fields(body)...)
	}
	r.list("Response:", fields(result.Response)...)
	if result.Example.Curl != "" {
		r.list("Example:", result.Example.Curl)
	}
	for _, need := range result.Needs {
		r.list("Call first, in order:", fmt.Sprintf("%s %s for %s: %s", need.Method, need.Path, need.Provides, need.Example.Curl))
	}
	for _, f := range result.Findings {
		r.list("Findings in what it runs:", fmt.Sprintf("%s:%d %s: %s", f.File, f.Line, gate.Severity(f.Score), f.Message))
	}
	r.list("Tables, to which trace shows the ways:", byFile(result.Data, func(a ops.Access) (string, string) { return a.Access + " ", a.Table })...)
	return r, nil
}

// fields gives each field of an object a line. Of an optional one, only the name of the type is given.
func fields(s *endpoint.Schema) (lines []string) {
	if s == nil || s.Type != endpoint.Object || len(s.Fields) == 0 {
		return []string{dossier.Outline(s, 1)}
	}
	for _, field := range s.Fields {
		depth := 0
		if field.Required {
			depth = 1
		}
		lines = append(lines, strings.TrimSpace(dossier.OutlineField(field, depth)+" "+dossier.Limits(&field.Schema)))
	}
	return lines
}

func routes(ctx context.Context, w *session.Session) (*reply, error) {
	result, r, err := ask(ctx, w, session.Routes, struct{}{})
	if err != nil {
		return nil, err
	}
	r.say("%s, by the file of their handler.", words.Count(len(result.Routes), "route"))
	var gaps []string
	if len(result.Remarks) > 0 {
		first := result.Remarks[0]
		gaps = append(gaps, fmt.Sprintf("%s, such as %s:%d (%s)", words.Count(len(result.Remarks), "router"), first.File, first.Line, first.Code))
	}
	r.admit(gaps, result.Skipped)
	for _, route := range result.Routes {
		r.list(route.Handler.File, route.Method+" "+route.Path)
	}
	return r, nil
}
