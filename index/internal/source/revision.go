package source

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// revision is where the work in one repository began.
type revision struct {
	ref    string // as a user would name it
	commit string // empty before the first commit
}

// revision finds the merge base of HEAD with ref, or if ref is empty with the
// remote's default branch, or else HEAD itself.
func (g git) revision(ctx context.Context, ref string) (revision, error) {
	head, err := g.commit(ctx, "HEAD")
	switch {
	case err != nil && !errors.Is(err, errNoMatch):
		return revision{}, err
	case ref == "HEAD", ref == "" && head == "":
		return revision{ref: "HEAD", commit: head}, nil
	case ref == "":
		return g.defaultRevision(ctx, head)
	}

	tip, err := g.commit(ctx, ref)
	switch {
	case ctx.Err() != nil:
		return revision{}, ctx.Err()
	case err != nil, strings.HasPrefix(tip, "^"): // git also reads "^main", as "not main"
		return revision{}, fmt.Errorf("base %q is not a branch, tag or commit of %s: check its spelling, or fetch it", ref, g)
	case head == "":
		return revision{ref: "HEAD"}, nil
	}
	base, err := g.run(ctx, "merge-base", head, tip)
	if errors.Is(err, errNoMatch) {
		cure := "choose a base that this branch grew from"
		if shallow, _ := g.run(ctx, "rev-parse", "--is-shallow-repository"); shallow == "true" {
			cure = `the clone is shallow, so run "git fetch --unshallow"`
		}
		return revision{}, fmt.Errorf("base %q shares no history with HEAD: %s", ref, cure)
	}
	return revision{ref: ref, commit: base}, err
}

func (g git) defaultRevision(ctx context.Context, head string) (revision, error) {
	branch, err := g.defaultBranch(ctx)
	if err != nil || branch == "" {
		return revision{ref: "HEAD", commit: head}, err
	}
	base, err := g.run(ctx, "merge-base", head, branch)
	if errors.Is(err, errNoMatch) {
		return revision{ref: "HEAD", commit: head}, nil
	}
	return revision{ref: strings.TrimPrefix(branch, "refs/remotes/"), commit: base}, err
}

// defaultBranch returns the full name of the remote's default branch, or "".
// Only a clone records which that is, so main and master stand in for it.
func (g git) defaultBranch(ctx context.Context) (string, error) {
	out, err := g.run(ctx, "for-each-ref", "--format=%(refname) %(symref)",
		"refs/remotes/*/HEAD", "refs/remotes/*/main", "refs/remotes/*/master")
	if err != nil || out == "" {
		return "", err
	}
	lines := strings.Split(out, "\n") // sorted, which puts HEAD before main before master
	origin := slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, "refs/remotes/origin/") })
	names := strings.Fields(lines[max(origin, 0)])
	return names[len(names)-1], nil
}

func (g git) commit(ctx context.Context, ref string) (string, error) {
	return g.run(ctx, "rev-parse", "--quiet", "--verify", "--end-of-options", ref+"^{commit}")
}
