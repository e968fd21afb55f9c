package intent

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// Create writes a new note in one step, under a name that no other file has. It returns its path from the root.
func Create(root, folder, stem, text string) (string, error) {
	r, err := os.OpenRoot(root)
	if err != nil {
		return "", err
	}
	defer func() { _ = r.Close() }()
	folder = filepath.FromSlash(folder)
	if err := r.MkdirAll(folder, 0o777); err != nil {
		return "", err
	}
	draft, err := writeDraft(r, folder, []byte(text), 0o666)
	defer func() { _ = r.Remove(draft) }()
	for number := 1; err == nil; number++ {
		name := filepath.Join(folder, stem+".md")
		if number > 1 {
			name = filepath.Join(folder, fmt.Sprintf("%s-%d.md", stem, number))
		}
		// Unlike a rename, a link never takes the place of a file.
		if err = r.Link(draft, name); err == nil {
			return filepath.ToSlash(name), nil
		} else if errors.Is(err, fs.ErrExist) {
			err = nil
		}
	}
	return "", err
}

// Rewrite replaces a file in one step with what edit makes of it, and reports whether that differs.
// Those who rewrite take turns, and none writes over what another program has saved meanwhile.
func Rewrite(ctx context.Context, root, path string, edit func(saved []byte) ([]byte, error)) (changed bool, err error) {
	// A link stays one.
	file, err := filepath.EvalSymlinks(filepath.Join(root, filepath.FromSlash(path)))
	if err != nil {
		return false, err
	}
	r, err := os.OpenRoot(filepath.Dir(file))
	if err != nil {
		return false, err
	}
	defer func() { _ = r.Close() }()
	lock := flock.New(filepath.Join(os.TempDir(), fmt.Sprintf("faultline-notes-%d.lock", os.Getuid())))
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return false, err
	}
	defer func() { _ = lock.Unlock() }()

	info, err := os.Stat(file)
	if err != nil {
		return false, err
	}
	saved, err := os.ReadFile(file)
	if err != nil {
		return false, err
	}
	edited, err := edit(saved)
	if err != nil || bytes.Equal(edited, saved) {
		return false, err
	}
	draft, err := writeDraft(r, ".", edited, info.Mode().Perm())
	defer func() { _ = r.Remove(draft) }()
	if err = errors.Join(err, r.Chmod(draft, info.Mode().Perm())); err != nil {
		return false, err
	}
	if now, err := os.ReadFile(file); err != nil || !bytes.Equal(now, saved) {
		return false, errors.Join(fmt.Errorf("%s changed while it was being written: try again", path), err)
	}
	return true, r.Rename(draft, filepath.Base(file))
}

func writeDraft(r *os.Root, folder string, text []byte, mode fs.FileMode) (name string, err error) {
	name = filepath.Join(folder, ".faultline-"+rand.Text())
	file, err := r.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return name, err
	}
	_, err = file.Write(text)
	return name, errors.Join(err, file.Sync(), file.Close())
}
