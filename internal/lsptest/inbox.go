package lsptest

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/sourcegraph/jsonrpc2"
)

// inbox handles what the server sends unasked.
type inbox struct{ *Client }

func (in inbox) Handle(ctx context.Context, conn *jsonrpc2.Conn, message *jsonrpc2.Request) {
	params := json.RawMessage("null")
	if message.Params != nil {
		params = *message.Params
	}
	if err := in.record(message.Method, params); err != nil {
		// No caller could be told, and to go on would let a test pass on stale diagnostics.
		panic(fmt.Sprintf("lsptest: malformed %s: %v: %s", message.Method, err, params))
	}
	if !message.Notif {
		// Aside, as the server may not read until we have read more. It fails only on a closed connection.
		go func() { _ = conn.Reply(ctx, message.ID, in.answer(message.Method, params)) }()
	}
}

func (in inbox) record(method string, params json.RawMessage) error {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.received[method] = append(in.received[method], params)
	close(in.arrival)
	in.arrival = make(chan struct{})
	if method != "textDocument/publishDiagnostics" {
		return nil
	}

	var published struct {
		URI         string
		Diagnostics []Diagnostic
	}
	if err := json.Unmarshal(params, &published); err != nil {
		return err
	}
	switch file := in.File(published.URI); {
	case published.Diagnostics == nil:
		return errors.New("editors need a list of diagnostics, even an empty one")
	case len(published.Diagnostics) == 0:
		delete(in.diagnostics, file)
	default:
		in.diagnostics[file] = published.Diagnostics
	}
	return nil
}

// answer agrees to whatever the server asks.
func (in inbox) answer(method string, params json.RawMessage) any {
	switch method {
	case "workspace/configuration":
		var asked struct{ Items []json.RawMessage }
		if json.Unmarshal(params, &asked) == nil {
			return slices.Repeat([]any{in.Settings}, len(asked.Items))
		}
	case "window/showDocument":
		return Object{"success": !in.RefusesDocuments}
	}
	return nil
}

// Received returns the parameters of each request or notification of a method so far, oldest first.
func (c *Client) Received(method string) []json.RawMessage {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.received[method])
}

// Diagnostics returns what an editor would show now, for each file that has any.
func (c *Client) Diagnostics() map[string][]Diagnostic {
	c.mu.Lock()
	defer c.mu.Unlock()
	return maps.Clone(c.diagnostics)
}

// A Place is a file and a line, counted from 1 as in Faultline's reports.
type Place struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

func (p Place) String() string { return fmt.Sprintf("%s:%d", p.File, p.Line) }

// SortedPlaces sorts places by file and line, and drops the repeats.
func SortedPlaces(places []Place) []Place {
	slices.SortFunc(places, func(a, b Place) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})
	return slices.Compact(places)
}

// Findings returns the sorted places that show a diagnostic of a severity.
// The summary on a changed declaration is not a finding.
func (c *Client) Findings(severity Severity) []Place {
	var places []Place
	for file, diagnostics := range c.Diagnostics() {
		for _, d := range diagnostics {
			if d.Severity == severity && d.Code != "blast-radius" {
				places = append(places, Place{file, d.Range.Start.Line + 1})
			}
		}
	}
	return SortedPlaces(places)
}

// WaitUntil tries done now and after each message from the server, until it
// holds, the context ends or the server hangs up.
func (c *Client) WaitUntil(ctx context.Context, done func() bool) error {
	for {
		c.mu.Lock()
		arrival := c.arrival
		c.mu.Unlock()
		if done() {
			return nil
		}
		select {
		case <-arrival:
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-c.conn.DisconnectNotify():
			if done() {
				return nil
			}
			return jsonrpc2.ErrClosed
		}
	}
}

// WaitForFindings waits until the findings of a severity are at exactly these places.
func (c *Client) WaitForFindings(ctx context.Context, severity Severity, places ...Place) error {
	want := SortedPlaces(slices.Clone(places))
	if err := c.WaitUntil(ctx, func() bool { return slices.Equal(c.Findings(severity), want) }); err != nil {
		return fmt.Errorf("findings are at %v, want %v: %w", c.Findings(severity), want, err)
	}
	return nil
}

// WaitForMessages waits until count messages of a method have come, since the connection began.
func (c *Client) WaitForMessages(ctx context.Context, method string, count int) error {
	if err := c.WaitUntil(ctx, func() bool { return len(c.Received(method)) >= count }); err != nil {
		return fmt.Errorf("got %d of %d %s: %w", len(c.Received(method)), count, method, err)
	}
	return nil
}
