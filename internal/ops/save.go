package ops

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// Save writes fixed files. Each is replaced in one step, and none before all are ready.
func (s *Service) Save(files []FixedFile) error {
	drafts := map[string]string{} // by the file that each is to replace
	defer func() {
		for _, draft := range drafts {
			_ = os.Remove(draft) // it is gone if all went well
		}
	}()
	for _, file := range files {
		// A link stays one.
		target, err := filepath.EvalSymlinks(filepath.Join(s.Workspace.Root(), filepath.FromSlash(file.File)))
		if err == nil && drafts[target] == "" {
			drafts[target], err = draft(target, file)
		}
		if err != nil {
			return fmt.Errorf("nothing was written, because of %s: %w", file.File, err)
		}
	}
	var failures []error
	for target, draft := range drafts {
		failures = append(failures, os.Rename(draft, target))
	}
	return errors.Join(failures...)
}

// draft writes the new bytes beside a file, with its mode.
func draft(target string, file FixedFile) (name string, err error) {
	info, err := os.Stat(target)
	if err != nil {
		return "", err
	}
	if saved, err := os.ReadFile(target); err != nil || !bytes.Equal(saved, file.Old) {
		return "", errors.Join(errors.New("it changed while it was being fixed"), err)
	}
	out, err := os.CreateTemp(filepath.Dir(target), ".faultline-*")
	if err != nil {
		return "", err
	}
	_, err = out.Write(file.Fixed)
	return out.Name(), errors.Join(err, out.Chmod(info.Mode()), out.Sync(), out.Close())
}
