package main

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/zeebo/xxh3"
)

// A workspace is a scratch repository with only a corpus's sources and
// project files, so that every tool reads the same files and none can harm the corpus.
type workspace struct {
	corpus
	root, cache  string
	origins      map[string]string // of each file, in its checkout
	sources      []string
	lines, bytes int
	figures      figures
	grown        []*workspace // of other sizes
	edges        int          // known once it is indexed
}

const mainBranch = "main"

func newWorkspace(ctx context.Context, c corpus, corpora, scratch string) (*workspace, error) {
	origins := map[string]string{}
	for _, r := range c.repositories() {
		checkout := filepath.Join(corpora, strings.ReplaceAll(r.Repo, "/", "+"))
		files, err := pinnedFiles(ctx, checkout, r.Commit)
		if err != nil {
			return nil, fmt.Errorf("%s must be a clean checkout of %s at %s: %w", checkout, r.Repo, r.Commit, err)
		}
		folder := ""
		if c.isLarge() {
			folder = path.Base(r.Repo)
		}
		for _, file := range files {
			if slices.ContainsFunc(c.languages, func(l language) bool { return matches(l.Sources, file) || matches(l.Project, file) }) {
				origins[path.Join(folder, file)] = filepath.Join(checkout, file)
			}
		}
	}
	return assemble(ctx, c, scratch, origins, verbatim)
}

func verbatim(_ string, text []byte) []byte { return text }

// assemble makes a workspace of files from elsewhere, or takes up the one that an earlier run made of the same.
func assemble(ctx context.Context, c corpus, scratch string, origins map[string]string, alter func(file string, text []byte) []byte) (*workspace, error) {
	w := &workspace{
		corpus: c, origins: origins, figures: figures{},
		root: filepath.Join(scratch, "workspaces", c.Name), cache: filepath.Join(scratch, "caches", c.Name),
	}
	files := slices.Sorted(maps.Keys(origins))
	stamp := fmt.Sprintf("%x", xxh3.HashString(fmt.Sprint(c.repositories(), files)))
	made, _ := git(ctx, w.root, "--git-dir=.git", "log", "-1", "--format=%s", mainBranch) // fails if there is none
	if made != stamp {
		if err := os.RemoveAll(w.root); err != nil {
			return nil, err
		}
	}
	for _, file := range files {
		text, err := os.ReadFile(origins[file])
		if err != nil {
			return nil, err
		}
		if text = alter(file, text); made != stamp {
			if err := writeAged(w.path(file), text); err != nil {
				return nil, err
			}
		}
		if c.languageOf(file) != nil {
			w.sources = append(w.sources, file)
			w.lines += bytes.Count(text, []byte("\n"))
			w.bytes += len(text)
		}
	}
	if made != stamp {
		return w, w.commit(ctx, stamp)
	}
	_, err := git(ctx, w.root, "switch", "--discard-changes", mainBranch) // The earlier run may have been cut short.
	return w, err
}

func (w *workspace) dropCache() error { return os.RemoveAll(w.cache) }

func (w *workspace) path(file string) string { return filepath.Join(w.root, filepath.FromSlash(file)) }

func (w *workspace) commit(ctx context.Context, message string) error {
	if _, err := git(ctx, w.root, "init", "--initial-branch", mainBranch); err != nil {
		return err
	}
	return w.commitAll(ctx, message)
}

func (w *workspace) commitAll(ctx context.Context, message string) error {
	for _, args := range [][]string{
		{"config", "gc.auto", "0"}, // A collection in the background would take a core.
		{"add", "--force", "."},
		{"-c", "user.name=bench", "-c", "user.email=bench@example.invalid", "commit", "--no-gpg-sign", "--no-verify", "-m", message},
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
