package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// A corpus is a scratch clone of a real repository, at its pinned commit.
type corpus struct {
	Name, Repo, Commit, Language string

	root    string
	sources []string
	ends    []int64 // of each source, were they laid end to end
}

type language struct {
	sources *regexp.Regexp
	kinds   []string // of edit
	judge   func(context.Context) (judge, error)
}

var commonKinds = []string{"new parameter", "removed parameter", "renamed function", "renamed method", "renamed field", "changed result"}

var languages = map[string]language{
	// Only Python's callers name parameters.
	"python": {regexp.MustCompile(`\.py$`), append(slices.Clip(commonKinds), "renamed parameter"), func(ctx context.Context) (judge, error) {
		return startJudge(ctx, ".tools/python/bin/python", "bench/slices/judges/judge.py")
	}},
	"typescript": {regexp.MustCompile(`\.tsx?$`), commonKinds, func(ctx context.Context) (judge, error) {
		return startJudge(ctx, "node", "bench/slices/judges/judge.mjs")
	}},
	"go": {regexp.MustCompile(`\.go$`), commonKinds, func(context.Context) (judge, error) { return goJudge{}, nil }},
}

// unused matches the files that nothing else calls, so that no edit of them breaks anything.
var unused = regexp.MustCompile(`(^|/)(tests?|migrations?|cypress)/|[._](test|spec)\.`)

func loadCorpora(names []string) (chosen []*corpus, err error) {
	text, err := os.ReadFile("bench/corpora.toml")
	if err != nil {
		return nil, fmt.Errorf("run this from the root of the repository: %w", err)
	}
	var file struct{ Corpus []*corpus }
	if err := toml.Unmarshal(text, &file); err != nil {
		return nil, err
	}
	for _, name := range names {
		i := slices.IndexFunc(file.Corpus, func(c *corpus) bool { return c.Name == name })
		if i < 0 {
			return nil, fmt.Errorf("bench/corpora.toml has no %q", name)
		}
		chosen = append(chosen, file.Corpus[i])
	}
	return chosen, nil
}

func (c *corpus) clone(ctx context.Context, checkouts, scratch string) error {
	c.root = filepath.Join(scratch, c.Name)
	checkout := filepath.Join(checkouts, strings.ReplaceAll(c.Repo, "/", "+"))
	var listed string
	for _, args := range [][]string{
		{"clone", "--quiet", "--shared", "--no-checkout", checkout, c.root},
		{"-C", c.root, "checkout", "--quiet", "--detach", c.Commit},
		{"-C", c.root, "remote", "remove", "origin"}, // so that the baseline is that commit
		{"-C", c.root, "ls-files", "-z"},
	} {
		var err error
		if listed, err = output(exec.CommandContext(ctx, "git", args...)); err != nil {
			return err
		}
	}
	var total int64
	for file := range strings.SplitSeq(listed, "\x00") {
		if !languages[c.Language].sources.MatchString(file) || unused.MatchString(file) {
			continue
		}
		info, err := os.Stat(filepath.Join(c.root, file))
		if err != nil {
			return err
		}
		total += info.Size()
		c.sources, c.ends = append(c.sources, file), append(c.ends, total)
	}
	return nil
}

// draw picks a source by its size, so that each line is about as likely as any other.
func (c *corpus) draw(random *rand.Rand) string {
	i, _ := slices.BinarySearch(c.ends, 1+random.Int64N(c.ends[len(c.ends)-1]))
	return c.sources[i]
}

func (c *corpus) read(file string) (string, error) {
	text, err := os.ReadFile(filepath.Join(c.root, file))
	return string(text), err
}

func output(cmd *exec.Cmd) (string, error) {
	var stderr strings.Builder
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", cmd, err, &stderr)
	}
	return string(stdout), nil
}
