package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// git runs the git program in the folder that it names.
type git string

// inheritedVariables would point git away from the folder that it runs in, or
// change how it reads paths. Hooks set them.
var inheritedVariables = []string{
	"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_NAMESPACE",
	"GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH", "GIT_SHALLOW_FILE",
	"GIT_LITERAL_PATHSPECS", "GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS",
}

func isInherited(setting string) bool {
	name, _, _ := strings.Cut(setting, "=")
	return slices.Contains(inheritedVariables, name)
}

// command prepares a git that writes nothing, runs no program that the
// repository names, and fetches nothing, even in a partial clone.
func (g git) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", append([]string{"--no-optional-locks", "-c", "core.fsmonitor=false"}, args...)...)
	cmd.Dir = string(g)
	cmd.Env = append(slices.DeleteFunc(cmd.Environ(), isInherited), "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=")
	return cmd
}

// errNoMatch is exit status 1, by which git's queries answer "none".
var errNoMatch = errors.New("git found no match")

func (g git) run(ctx context.Context, args ...string) (string, error) {
	return g.feed(ctx, "", args...)
}

func (g git) feed(ctx context.Context, input string, args ...string) (string, error) {
	cmd := g.command(ctx, args...)
	cmd.Stdin = strings.NewReader(input)
	return g.output(ctx, cmd, args[0])
}

// onIndex is like run, with the index that the environment names.
func (g git) onIndex(ctx context.Context, args ...string) (string, error) {
	cmd := g.command(ctx, args...)
	if name := os.Getenv(indexVariable); name != "" {
		cmd.Env = append(cmd.Env, indexVariable+"="+name)
	}
	return g.output(ctx, cmd, args[0])
}

func (g git) output(ctx context.Context, cmd *exec.Cmd, name string) (string, error) {
	var stdout, stderr strings.Builder
	cmd.Stdout, cmd.Stderr = &stdout, io.MultiWriter(&stderr, cmp.Or(cmd.Stderr, io.Discard))
	err := cmd.Run()
	switch {
	case err == nil:
		return strings.TrimSuffix(stdout.String(), "\n"), nil
	case ctx.Err() != nil:
		return "", context.Cause(ctx)
	case cmd.ProcessState.ExitCode() == 1:
		return "", errNoMatch
	}
	message := strings.TrimPrefix(strings.Join(strings.Fields(stderr.String()), " "), "fatal: ")
	return "", fmt.Errorf("git %s in %s: %s", name, g, cmp.Or(message, err.Error()))
}

// ignored returns those of names that git ignores. A tracked file is never
// ignored, nor is a folder that holds one.
func (g git) ignored(ctx context.Context, names []string) ([]string, error) {
	ctx, stop := g.mindingPipes(ctx)
	defer stop()
	// The prefix keeps a leading colon from being read as pathspec magic. With
	// the index, git would search all of it for each name, taken as a glob.
	out, err := g.feed(ctx, "./"+strings.Join(names, "\x00./"), "check-ignore", "-z", "--stdin", "--no-index")
	if errors.Is(err, errNoMatch) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	ignored := map[string]bool{}
	for name := range records(out) {
		ignored[strings.TrimPrefix(name, "./")] = true
	}
	tracked, err := g.forced(ctx)
	for name := range records(tracked) {
		for ; name != "."; name = parent(name) {
			delete(ignored, name)
		}
	}
	return slices.Collect(maps.Keys(ignored)), err
}

// forced lists the files that are tracked although they match an ignore rule.
func (g git) forced(ctx context.Context) (string, error) {
	return g.run(ctx, "ls-files", "-z", "--cached", "--ignored", "--exclude-standard")
}

// records yields the parts of the output of a command run with -z.
func records(out string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for record := range strings.SplitSeq(out, "\x00") {
			if record != "" && !yield(record) {
				return
			}
		}
	}
}

// isWorkTree reports whether dir is the top of a work tree. In submodules and
// linked work trees .git is a file.
func isWorkTree(dir string) bool {
	info, err := os.Stat(filepath.Join(dir, ".git"))
	if err == nil && info.IsDir() {
		info, err = os.Stat(filepath.Join(dir, ".git", "HEAD"))
	}
	return err == nil && info.Mode().IsRegular()
}

// enclosingWorkTree returns the top of the work tree around dir, or "".
func enclosingWorkTree(dir string) string {
	for !isWorkTree(dir) {
		above := filepath.Dir(dir)
		if above == dir {
			return ""
		}
		dir = above
	}
	return dir
}
