package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/faultline/faultline/internal/words"
)

// Vet says whether a verdict on the change since ref can be trusted. An editor
// does its best in any state of the repository, but a gate must not pass a
// change that it could not see. The notes are for states that allow a verdict.
func (t *Tree) Vet(ctx context.Context, ref string) (notes []string, err error) {
	if !t.InGit() {
		return nil, nil
	}
	g, ref := git(t.realRoot), t.baseRef(ref)
	out, err := g.run(ctx, "rev-parse", "--is-shallow-repository", "--absolute-git-dir")
	if err != nil {
		return nil, err
	}
	shallow, dir, _ := strings.Cut(out, "\n")
	unfinished, err := t.vetOperation(ctx, g.operation(ctx, dir))
	if err != nil {
		return nil, err
	}
	blind := ""
	if shallow == "true" && ref == "" {
		if blind, err = g.vetShallow(ctx); err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc([]string{unfinished, blind}, func(note string) bool { return note == "" }), t.vetPartial(ctx, ref)
}

// operation returns the git command that has stopped half-way, or "".
func (g git) operation(ctx context.Context, gitDir string) string {
	for _, sign := range [][2]string{{"rebase-apply/applying", "am"}, {"rebase-apply", "rebase"}, {"rebase-merge", "rebase"}} {
		if _, err := os.Stat(filepath.Join(gitDir, filepath.FromSlash(sign[0]))); err == nil {
			return sign[1]
		}
	}
	// These are refs, which need not be files.
	commands := []string{"merge", "cherry-pick", "revert"}
	kinds, _ := g.feed(ctx, "MERGE_HEAD\nCHERRY_PICK_HEAD\nREVERT_HEAD\n", "cat-file", "--batch-check=%(objecttype)")
	if i := slices.Index(strings.Split(kinds, "\n"), "commit"); i >= 0 {
		return commands[i]
	}
	return ""
}

func (t *Tree) vetOperation(ctx context.Context, operation string) (note string, err error) {
	conflicts, err := t.conflicts(ctx)
	if err != nil {
		return "", err
	}
	state := fmt.Sprintf("there is a git %s in progress", operation)
	cure := fmt.Sprintf(`"git %s --continue", or give up with "git %[1]s --abort"`, operation)
	switch {
	case conflicts != "" && operation == "":
		return "", fmt.Errorf(`there are conflicts in %s: resolve them and run "git add"`, conflicts)
	case conflicts != "":
		return "", fmt.Errorf(`%s, with conflicts in %s: resolve them, run "git add" and %s`, state, conflicts, cure)
	case operation == "":
		return "", nil
	case operation == "merge" && t.stage == nil:
		return "", fmt.Errorf("%s, so the other branch's work would count as this one's: finish it with %s. Until then, --staged checks what it brings in", state, cure)
	}
	// Hooks and "git rebase --exec" run at such times, and must be able to pass.
	return fmt.Sprintf("%s: this checks it as far as it has come. Go on with %s", state, cure), nil
}

// conflicts names the files under the root that are not merged, or returns "".
func (t *Tree) conflicts(ctx context.Context) (string, error) {
	list := git(t.realRoot).run
	if t.stage != nil {
		list = git(t.realRoot).onIndex
	}
	out, err := list(ctx, "ls-files", "-z", "--unmerged")
	var names []string
	for record := range records(out) {
		_, name, _ := strings.Cut(record, "\t")
		names = append(names, name)
	}
	return sample(slices.Compact(names)), err
}

// sample names the first of some files, and counts the rest.
func sample(names []string) string {
	switch len(names) {
	case 0:
		return ""
	case 1:
		return fmt.Sprintf("%q", names[0])
	}
	return fmt.Sprintf("%q and %s", names[0], words.Count(len(names)-1, "other file"))
}

// vetShallow looks at a default baseline, which falls back on HEAD where history is missing.
func (g git) vetShallow(ctx context.Context) (note string, err error) {
	branch, err := g.defaultBranch(ctx)
	if err != nil {
		return "", err
	} else if branch == "" {
		return "the clone is shallow and lacks the remote's default branch, so only what is not committed is checked: fetch that branch and name it with --base", nil
	}
	_, err = g.revision(ctx, strings.TrimPrefix(branch, "refs/remotes/"))
	return "", err
}

// vetPartial fails if a partial clone lacks the old version of a file, which would then seem unchanged.
func (t *Tree) vetPartial(ctx context.Context, ref string) error {
	g := git(t.realRoot)
	if _, err := g.run(ctx, "config", "--get-regexp", `^(remote\..*\.promisor|extensions\.partialclone)$`); errors.Is(err, errNoMatch) {
		return nil
	}
	b, err := t.Baseline(ctx, ref)
	if err != nil || b.Commit == "" {
		return err
	}
	out, err := g.run(ctx, "rev-list", "--objects", "--no-walk", "--no-object-names", "--missing=print", b.Commit)
	if err != nil {
		return err
	}
	missing := map[string]bool{}
	for line := range strings.SplitSeq(out, "\n") {
		if id, is := strings.CutPrefix(line, "?"); is {
			missing[id] = true
		}
	}
	var names []string
	for name, hash := range b.Files {
		// What is staged as it was needs no old version, and may be outside a sparse checkout.
		if id := cmp.Or(b.longIDs[name], hash.String()); missing[id] && !t.stage.has(name, id) {
			names = append(names, name)
		}
	}
	if slices.Sort(names); len(names) > 0 {
		return fmt.Errorf(`the clone is partial, and lacks the baseline's version of %s: "git diff --stat %.12s" fetches what is needed`, sample(names), b.Commit)
	}
	return nil
}
