package main

import (
	"context"
	"os/exec"
	"strconv"
)

// codegraph runs the peer in a clone. Without these variables it reports home, may download itself, and starts a daemon.
func (b *bench) codegraph(ctx context.Context, c *corpus, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, b.peer, args...)
	cmd.Dir = c.root
	cmd.Env = append(cmd.Environ(), "DO_NOT_TRACK=1", "CODEGRAPH_TELEMETRY=0", "CODEGRAPH_NO_UPDATE_CHECK=1", "CODEGRAPH_NO_DOWNLOAD=1", "CODEGRAPH_NO_DAEMON=1")
	return output(cmd)
}

// askCodegraph scores its two ways to show a caller with its callee. It has no findings, so it is told both
// names and both files. It sees no buffers, and a rename would cost it the edge, so it reads the code before the edit.
func (b *bench) askCodegraph(ctx context.Context, c *corpus, t *trial) error {
	n := t.unedited
	caller := []string{"node", n.site.Caller, "--file", n.failing.path}
	if lines := n.site.Function; n.site.Caller == "" {
		caller = []string{"node", "--file", n.failing.path, "--offset", strconv.Itoa(lines[0]), "--limit", strconv.Itoa(lines[1] - lines[0] + 1)}
	}
	for m, commands := range map[method][][]string{
		codegraphNodes:   {caller, {"node", n.declaration.Name, "--file", n.changed.path}},
		codegraphExplore: {{"explore", "--max-files", "2", n.site.Caller, n.declaration.Name, n.failing.path, n.changed.path}},
	} {
		text := ""
		for _, args := range commands {
			reply, err := b.codegraph(ctx, c, args...)
			if err != nil {
				return err
			}
			text += reply
		}
		t.scores[m] = n.grade(text)
	}
	return nil
}
