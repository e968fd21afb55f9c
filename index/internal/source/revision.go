package source

import (
	"context"
	"errors"
	"fmt"
	"regexp"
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
		return revision{}, fmt.Errorf("base %q is not a branch, tag or commit of %s: %s", ref, g, g.cureUnknown(ctx, ref))
	case head == "":
		return revision{ref: "HEAD"}, nil
	}
	base, err := g.run(ctx, "merge-base", head, tip)
	if errors.Is(err, errNoMatch) {
		if g.isShallow(ctx) {
			return revision{}, fmt.Errorf("the clone is shallow, and lacks the merge base of HEAD with %q: %s", ref, cureShallow)
		}
		return revision{}, fmt.Errorf("base %q shares no history with HEAD: choose a base that this branch grew from", ref)
	}
	return revision{ref: ref, commit: base}, err
}

const cureShallow = `run "git fetch --unshallow", or check out all history (in GitHub Actions, with "fetch-depth: 0")`

func (g git) isShallow(ctx context.Context) bool {
	answer, _ := g.run(ctx, "rev-parse", "--is-shallow-repository")
	return answer == "true"
}

// cureUnknown says what to do about a ref that git does not know.
func (g git) cureUnknown(ctx context.Context, ref string) string {
	listed, _ := g.run(ctx, "remote")
	remotes := strings.Fields(listed)
	for _, remote := range remotes {
		if _, err := g.commit(ctx, "refs/remotes/"+remote+"/"+ref); err == nil {
			return fmt.Sprintf("did you mean %q?", remote+"/"+ref)
		}
	}
	cure, deepen := "check its spelling, or fetch it", ""
	if g.isShallow(ctx) {
		cure, deepen = "check its spelling. The clone is shallow, so it may be missing: "+cureShallow, " --unshallow"
	}
	if remote, branch, _ := strings.Cut(ref, "/"); slices.Contains(remotes, remote) && branchName.MatchString(branch) {
		// A clone of one branch records no other unless it is told where.
		cure = fmt.Sprintf(`check its spelling, or run "git fetch%s %s %s:refs/remotes/%s"`, deepen, remote, branch, ref)
		if deepen != "" {
			cure += ", as the clone is shallow"
		}
	}
	if branch, _ := g.defaultBranch(ctx); branch != "" {
		cure += fmt.Sprintf(". The default branch is %q", strings.TrimPrefix(branch, "refs/remotes/"))
	}
	return cure
}

// branchName matches the names that are safe to show in a command.
var branchName = regexp.MustCompile(`^\w[\w./-]*$`)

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
