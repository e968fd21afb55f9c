package source

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

var (
	errOutside    = errors.New("leads outside the root")
	errNotRegular = errors.New("not a regular file")
)

// Read returns a file's text. If the file is gone the error is
// fs.ErrNotExist; the text of any other is a short reason for skipping it.
func (t *Tree) Read(path string) (Content, error) {
	if t.stage != nil {
		return t.readStaged(path)
	}
	return t.readDisk(path)
}

func (t *Tree) readDisk(path string) (Content, error) {
	if !isLocal(path) {
		return Content{}, errOutside
	}
	raw, err := t.readBytes(path)
	switch {
	case err == nil:
		return NewContent(raw)
	case isGone(err):
		return Content{}, fs.ErrNotExist
	case errors.Is(err, errOutside), errors.Is(err, errNotRegular), errors.Is(err, errTooLarge):
		return Content{}, err
	}
	return Content{}, fmt.Errorf("unreadable: %w", cause(err))
}

func (t *Tree) readBytes(name string) ([]byte, error) {
	file, err := t.open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()

	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errNotRegular
	case info.Size() > MaxFileSize:
		return nil, errTooLarge
	}
	// The file may be growing, so its size is only a hint.
	raw := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	_, err = raw.ReadFrom(io.LimitReader(file, MaxFileSize+1))
	return raw.Bytes(), err
}

// open opens a file under the root, without waiting for the writer of a pipe.
func (t *Tree) open(name string) (*os.File, error) {
	const flags = os.O_RDONLY | syscall.O_NONBLOCK
	root, err := os.OpenRoot(t.realRoot)
	if err != nil {
		return nil, err
	}
	defer func() { _ = root.Close() }()

	file, err := root.OpenFile(filepath.FromSlash(name), flags, 0)
	if err == nil || isGone(err) {
		return file, err
	}
	// os.Root refuses every absolute link, even one that ends under the root.
	target, linkErr := filepath.EvalSymlinks(t.abs(name))
	if linkErr != nil {
		return nil, err
	}
	name, inside := t.rel(target)
	if !inside {
		return nil, errOutside
	}
	return root.OpenFile(filepath.FromSlash(name), flags, 0)
}

// Leaves reports whether a path, which need not exist, leads outside the root by itself or by a link.
func (t *Tree) Leaves(path string) bool {
	if !isLocal(path) {
		return true
	}
	for ; path != "."; path = parent(path) {
		if target, err := filepath.EvalSymlinks(t.abs(path)); err == nil {
			_, inside := t.rel(target)
			return !inside
		}
	}
	return false
}

// isGone also covers a path whose folder has been replaced by a file.
func isGone(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// cause strips the operation and the path from an error of the file system.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
