package main

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/faultline/faultline/internal/dossier"
	"github.com/faultline/faultline/internal/endpoint"
	"github.com/faultline/faultline/internal/ops"
	"github.com/faultline/faultline/internal/session"
)

func routeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "route ROUTE",
		Short: "Show how to call a route: its schemas, an example, and the routes to call first",
		Long: `Show how to call a route: what it takes and gives, an example request, the routes to call
first, and the tables that it reads and writes. ROUTE is a method and a path, or a handler.`,
		Example: "  faultline route 'POST /orders'\n  faultline route place_order --json",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 || len(args) > 2 {
				return errors.New("route takes one ROUTE, such as 'POST /orders'")
			}
			return nil
		},
	}
	var request ops.RouteRequest
	cmd.Flags().StringVar(&request.Base, "base", "", "show the findings of the change since this `ref`")
	reporting(cmd, func(s *ops.Service, args []string) (*ops.RouteResult, error) {
		request.Target = strings.Join(args, " ")
		return ask(cmd, s, session.Route, request)
	}, showRoute)
	return drawing(cmd, func(args []string) ops.PictureRequest {
		return ops.PictureRequest{Route: &ops.Subject{Target: strings.Join(args, " ")}}
	})
}

func showRoute(p *printer, r *ops.RouteResult) {
	p.line(cell{cyan, r.Method + " "}, cell{bold, r.Path}, cell{plain, "  " + shortName(r.Handler.ID) + "  "}, p.place(r.Handler.File, r.Handler.Line))
	showRequest(p, r.Request)
	p.heading("Response")
	p.table("  ", schemaRows("", r.Response))
	if r.Example.Curl != "" {
		p.heading("Example")
		p.linef(plain, "  %s", r.Example.Curl)
	}
	if len(r.Needs)+len(r.Unmet) > 0 {
		p.heading("Call first")
	}
	for i, need := range r.Needs {
		p.linef(plain, "  %d. %s %s provides %s: %s", i+1, need.Method, need.Path, need.Provides, need.Reason)
		p.linef(dim, "     %s", need.Example.Curl)
	}
	if len(r.Unmet) > 0 {
		p.linef(yellow, "  No route was found that provides %s.", strings.Join(r.Unmet, ", "))
	}

	var rows [][]cell
	for _, a := range r.Data {
		chain := make([]string, len(a.Via))
		for i, id := range a.Via {
			chain[i] = shortName(id)
		}
		rows = append(rows, []cell{{cyan, a.Access}, {bold, a.Table}, {dim, strings.Join(chain, " → ")}, {plain, strings.Join(a.Columns, ", ")}})
	}
	p.section("Data", rows)
	rows = nil
	for _, f := range r.Findings {
		rows = append(rows, p.finding(f))
	}
	p.section("Findings", rows)
}

func showRequest(p *printer, request *endpoint.Contract) {
	var rows [][]cell
	for _, s := range request.Security {
		rows = append(rows, []cell{{plain, string(s.In) + " " + s.Name}, {cyan, strings.TrimSpace(s.Scheme + " token")}, {dim, need(!s.Optional)}})
	}
	for _, parameter := range request.Parameters {
		parameter.Name = string(parameter.In) + " " + parameter.Name
		rows = append(rows, fieldRows("", parameter.Field)...)
	}
	if request.Body != nil {
		rows = append(rows, []cell{{plain, "body"}, {cyan, dossier.Outline(request.Body, 0)}, {dim, string(request.Encoding)}})
		rows = append(rows, memberRows("  ", request.Body)...)
	}
	p.section("Request", rows)
}

func schemaRows(indent string, s *endpoint.Schema) [][]cell {
	if rows := memberRows(indent, s); len(rows) > 0 && s.Type == endpoint.Object {
		return rows
	}
	return append([][]cell{{{cyan, dossier.Outline(s, 0)}}}, memberRows(indent+"  ", s)...)
}

func memberRows(indent string, s *endpoint.Schema) (rows [][]cell) {
	for s != nil && s.Type == endpoint.Array {
		s = s.Items
	}
	if s != nil {
		for _, field := range s.Fields {
			rows = append(rows, fieldRows(indent, field)...)
		}
	}
	return rows
}

func fieldRows(indent string, f endpoint.Field) [][]cell {
	row := []cell{{plain, indent + f.Name}, {cyan, dossier.Outline(&f.Schema, 0)}, {dim, strings.TrimSuffix(need(f.Required)+", "+dossier.Limits(&f.Schema), ", ")}}
	members := memberRows(indent+"  ", &f.Schema)
	if len(members) > longestOptional && !f.Required {
		row[2].text += "; --json lists its fields"
		members = nil
	}
	return append([][]cell{row}, members...)
}

// longestOptional is the number of rows past which an optional object is only named.
const longestOptional = 10

func need(required bool) string {
	if required {
		return "required"
	}
	return "optional"
}
