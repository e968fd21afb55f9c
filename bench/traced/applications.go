package main

import (
	"context"
	"net/url"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"

	"github.com/faultline/faultline/internal/live"
)

// An application is one that can be run under a tracer.
type application struct {
	name, root, extension string
	// framework matches the files of the packages that take a request to its handler.
	framework *regexp.Regexp
	// prepare returns how to start it. The tracer logs to $TRACE_FILE.
	prepare func(ctx context.Context, scratch string) (live.Starter, error)
	// request goes through all of its routes.
	request func(ctx context.Context, r *recorder, start live.Starter, scratch string) error
}

func applications(repository, microblog string) []application {
	example := func(name string) string { return filepath.Join(repository, "examples", name) }
	tracer := func(name string) string { return filepath.Join(repository, "bench", "traced", "tracers", name) }
	python := func(env string) string { return filepath.Join(repository, ".tools", env, "bin", "python") }
	return []application{
		{
			"shop", example("shop"), ".py", regexp.MustCompile(`/(fastapi|starlette|anyio)/`),
			func(context.Context, string) (live.Starter, error) {
				return live.Shop(example("shop"), python("python"), tracer("tracer.py")), nil
			},
			followDossiers,
		},
		{
			"blog", example("blog"), ".ts", regexp.MustCompile(`/node_modules/(express|router)/`),
			func(ctx context.Context, scratch string) (live.Starter, error) {
				module := url.URL{Scheme: "file", Path: tracer("tracer.mjs")}
				return live.Blog(ctx, example("blog"), scratch, "--import", module.String())
			},
			followDossiers,
		},
		{
			"library", example("library"), ".go", regexp.MustCompile(`/go-chi/chi/`),
			func(ctx context.Context, scratch string) (live.Starter, error) {
				flags, err := instrumentGo(example("library"), tracer("tracer.go"), scratch)
				if err != nil {
					return nil, err
				}
				return live.Library(ctx, example("library"), scratch, flags...)
			},
			followDossiers,
		},
		{
			"microblog", microblog, ".py", regexp.MustCompile(`/site-packages/(flask|werkzeug)/`),
			func(context.Context, string) (live.Starter, error) {
				return func(ctx context.Context, port int, data string) (*exec.Cmd, error) {
					cmd := exec.CommandContext(ctx, python("microblog"), "-B", tracer("tracer.py"), tracer("serve_microblog.py"), strconv.Itoa(port), data)
					cmd.Dir = microblog
					return cmd, nil
				}, nil
			},
			followScript,
		},
	}
}
