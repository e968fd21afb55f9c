package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"time"
)

// quiet is how long a trace must not grow for a request to be over, with any thread that it started.
const quiet = 50 * time.Millisecond

// A pair is a function, by its symbol id, and a route.
type pair struct{ function, route string }

// A recorder puts what a tracer logs down to routes, which are requested one at a time.
type recorder struct {
	layout
	product *product
	trace   string // the log's path

	requests int
	ran      map[pair]entrance
	served   map[string]bool // the routes that answered a request with success
}

// record attributes to a route all that runs during a request.
func (r *recorder) record(ctx context.Context, route string, request func() (succeeded bool, err error)) error {
	if _, err := r.drain(); err != nil {
		return err
	}
	succeeded, err := request()
	if err != nil {
		return err
	}
	r.requests++
	r.served[route] = r.served[route] || succeeded
	log, err := r.drain()
	if err != nil {
		return err
	}
	if succeeded && len(log) == 0 {
		return fmt.Errorf("the tracer saw nothing of %s", route)
	}
	for line := range bytes.Lines(log) {
		var start struct {
			Line  int
			Stack []string
		}
		if err := json.Unmarshal(line, &start); err != nil {
			return err
		}
		if r.kindOf(start.Stack[0]) != own {
			continue // generated, as Prisma's client is
		}
		function, err := r.product.functionAt(ctx, start.Stack[0], start.Line)
		if err != nil {
			return err
		}
		p, way := pair{function, route}, r.entranceOf(start.Stack)
		if earlier, seen := r.ran[p]; !seen || way < earlier {
			r.ran[p] = way
		}
	}
	return nil
}

// drain waits until the log is quiet, and empties it.
func (r *recorder) drain() ([]byte, error) {
	for length := 0; ; {
		time.Sleep(quiet)
		log, err := os.ReadFile(r.trace)
		if err != nil {
			return nil, err
		}
		if len(log) == length {
			return log, os.Truncate(r.trace, 0)
		}
		length = len(log)
	}
}
