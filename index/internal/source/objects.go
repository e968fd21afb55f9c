package source

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strings"
)

// The modes by which git marks what is not a plain file.
const (
	linkMode      = "120000"
	submoduleMode = "160000"
)

// treeEntry is one file of a commit.
type treeEntry struct{ mode, id, name string }

// listTree returns a commit's files under git's folder, relative to it.
func (g git) listTree(ctx context.Context, commit string) ([]treeEntry, error) {
	out, err := g.run(ctx, "ls-tree", "-r", "-z", commit)
	var entries []treeEntry
	for record := range records(out) { // "mode type id\tname"
		header, name, _ := strings.Cut(record, "\t")
		if mode, id, isBlob := strings.Cut(header, " blob "); isBlob {
			entries = append(entries, treeEntry{mode: mode, id: id, name: name})
		}
	}
	return entries, err
}

// readBlobs returns blobs by id, leaving out those that are missing or that
// NewContent refuses.
func (g git) readBlobs(ctx context.Context, ids []string) (map[string]Content, error) {
	blobs := make(map[string]Content, len(ids))
	for len(ids) > 0 {
		answered, err := g.catFile(ctx, ids, blobs)
		if err != nil {
			return nil, err
		}
		// In a partial clone, some versions of git exit at a blob that they may
		// not fetch instead of calling it missing. Go on after it.
		ids = ids[min(answered+1, len(ids)):]
	}
	return blobs, nil
}

// catFile adds to blobs, and returns how many of ids git answered for.
func (g git) catFile(ctx context.Context, ids []string, blobs map[string]Content) (int, error) {
	var stderr strings.Builder
	cmd := g.command(ctx, "cat-file", "--batch")
	cmd.Env = append(cmd.Env, "LC_ALL=C")
	cmd.Stdin, cmd.Stderr = strings.NewReader(strings.Join(ids, "\n")+"\n"), &stderr
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return 0, fmt.Errorf("git cat-file in %s: %w", g, err)
	}

	answered := 0
	for answers := bufio.NewReader(stdout); readAnswer(answers, blobs) == nil; {
		answered++
	}
	err = cmd.Wait()
	switch {
	case ctx.Err() != nil:
		return 0, ctx.Err()
	case err != nil && !strings.Contains(stderr.String(), "promisor remote"):
		return 0, fmt.Errorf("git cat-file in %s: %w: %s", g, err, strings.TrimSpace(stderr.String()))
	}
	return answered, nil
}

// readAnswer reads "id missing\n" or "id type size\nbytes\n".
func readAnswer(answers *bufio.Reader, blobs map[string]Content) error {
	header, err := answers.ReadString('\n')
	if err != nil {
		return err
	}
	var id, kind string
	var size int
	if fields, _ := fmt.Sscan(header, &id, &kind, &size); fields < 3 {
		return nil
	}
	if size > MaxFileSize {
		_, err := answers.Discard(size + 1)
		return err
	}
	raw := make([]byte, size+1)
	if _, err := io.ReadFull(answers, raw); err != nil {
		return err
	}
	if content, err := NewContent(raw[:size]); err == nil {
		blobs[id] = content
	}
	return nil
}
