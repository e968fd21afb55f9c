// Package mcp offers the operations to agents, as tools of the Model Context Protocol.
//
// Invariants: a reply is within its budget, names its work tree, and says what could not be
// resolved. Nothing outside the work trees of one repository is served.
package mcp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/sourcegraph/conc"
	"github.com/sourcegraph/conc/panics"

	"github.com/faultline/faultline/internal/session"
)

// Options configure a server.
type Options struct {
	Root, Version string
	// Detached keeps it from any editor that has the workspace open.
	Detached bool
	// MayWrite lets the agent write notes.
	MayWrite bool
}

const instructions = `Faultline knows the calls, routes and columns of this repository. Run check after each edit; slice each file:line that it lists.
A target is a name, path::Class.method, path:line or 'POST /orders'. All tools take budget (tokens, default 2000), page, and root (another git work tree).`

// Serve answers one client, until that closes its end, dies or falls too far behind, or ctx ends.
func Serve(ctx context.Context, in io.ReadCloser, out io.WriteCloser, options Options) (err error) {
	trees, err := openTrees(options)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, trees.close()) }()

	var preparing conc.WaitGroup
	defer preparing.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	preparing.Go(func() { trees.home.Prepare(ctx) })

	s := &server{trees, sdk.NewServer(&sdk.Implementation{Name: "faultline", Title: "Faultline", Version: options.Version}, &sdk.ServerOptions{Instructions: instructions}), options.MayWrite}
	s.addTools()
	return converse(ctx, s.Server, in, out)
}

type server struct {
	*trees
	*sdk.Server
	mayWrite bool
}

// common has the arguments of every tool. The instructions describe them, once.
type common struct {
	Budget int    `json:"budget,omitempty"`
	Page   int    `json:"page,omitempty"`
	Root   string `json:"root,omitempty"`
}

func (c common) shared() common { return c }

type arguments interface{ shared() common }

// addReader adds a tool that writes nothing.
func addReader[Arguments arguments](s *server, name, description string, run func(context.Context, *session.Session, Arguments) (*reply, error)) {
	addTool(s, name, description, &sdk.ToolAnnotations{ReadOnlyHint: true, OpenWorldHint: new(false)}, run)
}

func addTool[Arguments arguments](s *server, name, description string, hints *sdk.ToolAnnotations, run func(context.Context, *session.Session, Arguments) (*reply, error)) {
	tool := &sdk.Tool{Name: name, Description: description, InputSchema: schemaOf[Arguments](), Annotations: hints}
	sdk.AddTool(s.Server, tool, func(ctx context.Context, _ *sdk.CallToolRequest, a Arguments) (result *sdk.CallToolResult, _ any, err error) {
		var text string
		if failure := panics.Try(func() {
			text, err = s.answer(ctx, a.shared(), func(w *session.Session) (*reply, error) { return run(ctx, w, a) })
		}); failure != nil {
			slog.Error("cannot answer", "tool", name, "panic", failure.String())
			err = fmt.Errorf("internal error: %v", failure.Value)
		}
		return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: text}}}, nil, err
	})
}

func schemaOf[Arguments arguments]() *jsonschema.Schema {
	schema, err := jsonschema.For[Arguments](nil)
	if err != nil {
		panic(err) // the types are ours
	}
	// Some models refuse a tool that gives a property two types, as a list that may be null has.
	for _, property := range schema.Properties {
		if property.Items != nil {
			property.Type, property.Types = "array", nil
		}
	}
	return schema
}

func (s *server) answer(ctx context.Context, c common, run func(*session.Session) (*reply, error)) (string, error) {
	if c.Budget < 0 || c.Page < 0 {
		return "", errors.New("the budget and the page cannot be negative")
	}
	w, release, err := s.at(ctx, c.Root)
	if err != nil {
		return "", err
	}
	defer release()
	r, err := run(w)
	if err != nil {
		return "", fmt.Errorf("in %s: %w", w.Workspace.Root(), err)
	}
	// An answer about other files than were meant would be worse than none.
	if mistake := w.Workspace.ConfigError(); mistake != nil {
		return "", mistake
	}
	return r.page(c.Budget, c.Page)
}
