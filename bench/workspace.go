package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A workspace is a scratch repository with only a corpus's sources and
// project files, so that every tool reads the same files and none can harm the corpus.
type workspace struct {
	corpus
	root    string
	sources []string
	lines   int
	figures figures
}

func newWorkspace(ctx context.Context, c corpus, corpora, scratch string) (*workspace, error) {
	checkout := filepath.Join(corpora, strings.ReplaceAll(c.Repo, "/", "+"))
	files, err := pinnedFiles(ctx, checkout, c.Commit)
	if err != nil {
		return nil, fmt.Errorf("%s must be a clean checkout of %s at %s: %w", checkout, c.Repo, c.Commit, err)
	}
	w := &workspace{corpus: c, root: filepath.Join(scratch, c.Name), figures: figures{}}
	for _, file := range files {
		isSource := matches(c.language.Sources, file)
		if !isSource && !matches(c.language.Project, file) {
			continue
		}
		text, err := os.ReadFile(filepath.Join(checkout, file))
		if err != nil {
			return nil, err
		}
		if err := writeAged(w.path(file), text); err != nil {
			return nil, err
		}
		if isSource {
			w.sources = append(w.sources, file)
			w.lines += strings.Count(string(text), "\n")
		}
	}
	return w, w.commit(ctx)
}

func (w *workspace) path(file string) string { return filepath.Join(w.root, filepath.FromSlash(file)) }

func (w *workspace) commit(ctx context.Context) error {
	for _, args := range [][]string{
		{"init"},
		{"config", "gc.auto", "0"}, // A collection in the background would take a core.
		{"add", "--force", "."},
		{"-c", "user.name=bench", "-c", "user.email=bench@example.invalid", "commit", "--no-gpg-sign", "--no-verify", "-m", "Baseline"},
		{"repack", "-a", "-d"}, // as in a clone
	} {
		if _, err := git(ctx, w.root, args...); err != nil {
			return err
		}
	}
	return nil
}

func pinnedFiles(ctx context.Context, checkout, commit string) ([]string, error) {
	head, err := git(ctx, checkout, "rev-parse", "HEAD")
	if err != nil {
		return nil, err
	}
	if head != commit {
		return nil, fmt.Errorf("it is at %s", head)
	}
	changes, err := git(ctx, checkout, "status", "--porcelain", "--untracked-files=no")
	if err != nil {
		return nil, err
	}
	if changes != "" {
		return nil, fmt.Errorf("it has changes:\n%s", changes)
	}
	files, err := git(ctx, checkout, "ls-files", "-z")
	return strings.Split(strings.TrimSuffix(files, "\x00"), "\x00"), err
}

func matches(patterns []string, file string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matched, _ := path.Match(pattern, path.Base(file))
		return matched
	})
}

// writeAged backdates the file, since git and caches distrust a time stamp as fresh as their own.
func writeAged(path string, text []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	if err := os.WriteFile(path, text, 0o644); err != nil {
		return err
	}
	return os.Chtimes(path, time.Time{}, time.Now().Add(-time.Hour))
}

func git(ctx context.Context, dir string, args ...string) (string, error) {
	return output(exec.CommandContext(ctx, "git", append([]string{"--no-optional-locks", "-C", dir}, args...)...))
}
