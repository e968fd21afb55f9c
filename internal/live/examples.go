package live

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
)

// Shop starts examples/shop, which is at root. Python is the interpreter, with any arguments before its own.
func Shop(root string, python ...string) Starter {
	return func(ctx context.Context, port int, data string) (*exec.Cmd, error) {
		args := slices.Concat([]string{"-B"}, python[1:], []string{"-m", "uvicorn", "shop.main:app", "--host", "127.0.0.1", "--port", strconv.Itoa(port)})
		cmd := exec.CommandContext(ctx, python[0], args...)
		cmd.Dir = root
		cmd.Env = append(cmd.Environ(), "SHOP_DATABASE_URL=sqlite:///"+filepath.Join(data, "shop.db"))
		return cmd, nil
	}
}

// Blog makes the tables of examples/blog in a scratch folder. The flags are for Node.
func Blog(ctx context.Context, root, scratch string, flags ...string) (Starter, error) {
	node := func(ctx context.Context, database string, args ...string) *exec.Cmd {
		cmd := exec.CommandContext(ctx, "node", args...)
		cmd.Dir = root
		cmd.Env = append(cmd.Environ(), "BLOG_DATABASE_URL=file:"+database, "CHECKPOINT_DISABLE=1")
		return cmd
	}
	empty := filepath.Join(scratch, "blog.db")
	if output, err := node(ctx, empty, "node_modules/prisma/build/index.js", "db", "push", "--skip-generate").CombinedOutput(); err != nil {
		return nil, fmt.Errorf("making the tables: %w\n%s", err, output)
	}
	tables, err := os.ReadFile(empty)
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, port int, data string) (*exec.Cmd, error) {
		database := filepath.Join(data, "blog.db")
		cmd := node(ctx, database, slices.Concat(flags, []string{"--import", "tsx", "src/main.ts"})...)
		cmd.Env = append(cmd.Env, "BLOG_PORT="+strconv.Itoa(port))
		return cmd, os.WriteFile(database, tables, 0o600)
	}, nil
}

// Library builds examples/library in a scratch folder. The flags are for go build.
func Library(ctx context.Context, root, scratch string, flags ...string) (Starter, error) {
	program := filepath.Join(scratch, "library.exe")
	build := exec.CommandContext(ctx, "go", append([]string{"-C", root, "build", "-buildvcs=false", "-o", program}, flags...)...)
	build.Env = append(build.Environ(), "CGO_CFLAGS=-O0") // SQLite is slow to optimise
	if output, err := build.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("building: %w\n%s", err, output)
	}
	return func(ctx context.Context, port int, data string) (*exec.Cmd, error) {
		return exec.CommandContext(ctx, program, "-address", "127.0.0.1:"+strconv.Itoa(port), "-database", filepath.Join(data, "library.db")), nil
	}, nil
}
