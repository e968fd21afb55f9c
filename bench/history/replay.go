package main

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/faultline/faultline/index"
	"github.com/faultline/faultline/internal/ops"
)

// span is some commits of the first-parent history.
type span struct{ commits, skip int }

type history struct {
	name    string
	commits []commit // oldest first
}

type commit struct {
	id string
	*ops.CheckResult
	judged *ops.JudgeResult
}

func git(ctx context.Context, dir string, args ...string) (string, error) {
	output, err := exec.CommandContext(ctx, "git", append([]string{"-C", dir}, args...)...).CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("git %s: %w: %s", args[0], err, output)
	}
	return string(output), nil
}

// replay works in a clone, which one workspace follows as an editor's would.
func replay(ctx context.Context, checkout, clone string, r span) (h history, err error) {
	listed, err := git(ctx, checkout, "rev-list", "--first-parent", "--skip", strconv.Itoa(r.skip), "--max-count", strconv.Itoa(r.commits+1), "HEAD")
	if err != nil {
		return h, err
	}
	ids := strings.Fields(listed)
	if len(ids) < 2 {
		return h, errors.New("it has no commit with a parent there")
	}
	slices.Reverse(ids)
	if _, err := git(ctx, checkout, "clone", "--quiet", "--shared", "--no-checkout", ".", clone); err != nil {
		return h, err
	}
	workspace, err := index.Open(clone, index.Options{})
	if err != nil {
		return h, err
	}
	defer func() { err = errors.Join(err, workspace.Close()) }()

	h.name = filepath.Base(checkout)
	service := &ops.Service{Workspace: workspace}
	for i, id := range ids[1:] {
		if _, err := git(ctx, clone, "checkout", "--quiet", "--force", "--detach", id); err != nil {
			return h, err
		}
		workspace.Refresh()
		result, err := service.Check(ctx, ops.CheckRequest{Base: ids[i]})
		if err != nil {
			return h, fmt.Errorf("at %s: %w", id, err)
		}
		judged, err := service.Judge(ctx, ops.JudgeRequest{Base: ids[i]})
		if err != nil {
			return h, fmt.Errorf("at %s: %w", id, err)
		}
		h.commits = append(h.commits, commit{id[:10], result, judged})
	}
	return h, nil
}
