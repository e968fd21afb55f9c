package main

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/faultline/faultline/internal/dossier"
	"github.com/faultline/faultline/internal/live"
)

// followDossiers requests each route on a server of its own: as its dossier says, and then with each usual mistake.
func followDossiers(ctx context.Context, r *recorder, start live.Starter, scratch string) error {
	for _, route := range r.product.snapshot.Graph().Routes() {
		d, err := live.ThroughJSON(r.product.Dossiers(r.product.snapshot).Of(route))
		if err != nil {
			return err
		}
		data, err := os.MkdirTemp(scratch, "data-")
		if err != nil {
			return err
		}
		server, err := live.Serve(ctx, start, data)
		if err != nil {
			return err
		}
		err = followDossier(ctx, r, server.Client(), d)
		if output := server.Stop(); err != nil {
			return fmt.Errorf("%s: %w\n%s", route, err, output)
		}
	}
	return nil
}

func followDossier(ctx context.Context, r *recorder, client *live.Client, d *dossier.Dossier) error {
	if err := client.Prepare(ctx, d); err != nil {
		return err
	}
	route, e := d.Method+" "+d.Path, d.Example
	if err := r.record(ctx, route, func() (bool, error) { return true, client.Call(ctx, d.Method, d.Path, e) }); err != nil {
		return err
	}
	for _, mistake := range mistakes(*e) {
		err := r.record(ctx, route, func() (bool, error) {
			_, _, err := client.Send(ctx, d.Path, &mistake)
			return false, err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// mistakes returns a request that has succeeded once more, which may now conflict; then without its
// credentials, with an empty body, and with each value wrong in turn.
func mistakes(e dossier.Example) []dossier.Example {
	all := []dossier.Example{e}
	add := func(spoil func(*dossier.Example)) {
		all = append(all, e)
		spoil(&all[len(all)-1])
	}
	if len(e.Headers) > 0 {
		add(func(e *dossier.Example) { e.Headers = nil })
	}
	if e.Body != nil {
		add(func(e *dossier.Example) { e.Body = map[string]any{} })
	}
	for _, headers := range wrong(e.Headers) {
		add(func(e *dossier.Example) { e.Headers = headers.(map[string]any) })
	}
	for _, parameters := range wrong(e.Parameters) {
		add(func(e *dossier.Example) { e.Parameters = parameters.(map[string]any) })
	}
	for _, body := range wrong(e.Body) {
		add(func(e *dossier.Example) { e.Body = body })
	}
	return all
}

// wrong returns a copy of a JSON value for each string and number in it, with that one altered.
func wrong(value any) (copies []any) {
	switch v := value.(type) {
	case string:
		return []any{v + "x"}
	case float64:
		return []any{v + 900} // an id that nothing has, or more than is in stock
	case []any:
		for i, item := range v {
			for _, altered := range wrong(item) {
				copies = append(copies, slices.Replace(slices.Clone(v), i, i+1, altered))
			}
		}
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(v)) {
			for _, altered := range wrong(v[name]) {
				object := maps.Clone(v)
				object[name] = altered
				copies = append(copies, object)
			}
		}
	}
	return copies
}
