package lsp

import (
	"context"
	"errors"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/faultline/faultline/index"
	"github.com/faultline/faultline/internal/graph"
)

// allFolders returns a list that is never modified.
func (s *server) allFolders() []*folder {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.folders
}

// holding yields the folders that a file is in, each with its path there. The
// outermost comes first, as it knows of the most callers.
func holding(folders []*folder, file string) iter.Seq2[*folder, string] {
	return func(yield func(*folder, string) bool) {
		for _, f := range folders {
			if path, ok := within(f.root, file); ok && !yield(f, path) {
				return
			}
		}
	}
}

func (s *server) didChangeWorkspaceFolders(params *protocol.DidChangeWorkspaceFoldersParams) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, removed := range params.Event.Removed {
		root, _ := pathOf(removed.URI)
		if i := s.folderIndex(root); i >= 0 {
			s.folders[i].close()
			s.folders = slices.Concat(s.folders[:i], s.folders[i+1:])
		}
	}
	for _, added := range params.Event.Added {
		s.adopting = false
		s.addFolder(added.URI)
	}
	return nil
}

// giveUp closes a folder whose update was refused, or each keystroke would list it again. Files
// that are opened then bring their own repositories, as suits an editor that was started at home.
func (s *server) giveUp(f *folder, err error) bool {
	if !isRefusal(err) {
		return false
	}
	s.mu.Lock()
	s.refused[f.root] = err
	s.folders = slices.DeleteFunc(slices.Clone(s.folders), func(other *folder) bool { return other == f })
	if s.adopting = s.adopting || len(s.folders) == 0 && s.options.Root == ""; s.adopting {
		for file := range s.documents {
			s.adoptFolderOf(file)
		}
	}
	s.mu.Unlock()
	s.client.warn(err.Error() + ". Then restart the server.")
	f.close()
	return true
}

func isRefusal(err error) bool {
	_, is := errors.AsType[*index.RefusalError](err)
	return is
}

func (s *server) whyClosed(f *folder) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if refusal := s.refused[f.root]; refusal != nil {
		return refusal
	}
	return failure(codeContentModified, "%s is no longer in the workspace", f.root)
}

func (s *server) whyNoFolder() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	reasons := []error{errors.New("no folder is open: open one, or a file in a git repository")}
	for _, root := range slices.Sorted(maps.Keys(s.refused)) {
		reasons = append(reasons, s.refused[root])
	}
	return errors.Join(reasons...)
}

func (s *server) folderIndex(root string) int {
	return slices.IndexFunc(s.folders, func(f *folder) bool { return f.root == root })
}

func (s *server) addFolderAt(dir string) {
	if abs, err := filepath.Abs(dir); err == nil {
		s.addFolder(uriOf(abs))
	}
}

// addFolder starts to serve a folder. The caller holds the lock.
func (s *server) addFolder(uri string) {
	root, ok := pathOf(uri)
	if !ok || s.folderIndex(root) >= 0 || s.life.Err() != nil {
		return
	}
	delete(s.refused, root)
	f, err := s.openFolder(root, strings.TrimSuffix(uri, "/"))
	if err != nil {
		go s.client.warn(err.Error())
		return
	}
	for file, d := range s.documents {
		if path, ok := within(root, file); ok {
			f.setDocument(path, d)
		}
	}
	s.folders = append(slices.Clone(s.folders), f)
	slices.SortFunc(s.folders, byRoot)
	s.working.Go(f.run)
}

func byRoot(a, b *folder) int { return strings.Compare(a.root, b.root) }

// adoptFolderOf finds a folder for a file that was opened by itself: its git
// work tree, or else the folder that the server was started in.
func (s *server) adoptFolderOf(file string) {
	if isMarkdown(file) {
		return // to read a README is no reason to index its repository
	}
	for range holding(s.folders, file) {
		return
	}
	root, err := index.FindRoot(filepath.Dir(file))
	if err != nil {
		return
	}
	if _, err := os.Lstat(filepath.Join(root, ".git")); err != nil {
		root, _ = os.Getwd()
	}
	// These hold much more than a project, and nobody has asked for them, so no refusal is due.
	home, _ := os.UserHomeDir()
	if _, inside := within(root, file); inside && root != home && root != filepath.Dir(root) && s.refused[root] == nil {
		s.addFolderAt(root)
	}
}

// patience bounds the wait of a request that the user did not ask for. An
// editor shows no other server's hover or lenses until it has ours.
const patience = 200 * time.Millisecond

var errStale = failure(codeContentModified, "the document is still being indexed")

// glance is like look, but gives up with errStale in place of waiting for a long update.
func (s *server) glance(ctx context.Context, uri string) (*view, *graph.File, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, patience, errStale)
	defer cancel()
	return s.look(ctx, uri)
}

// look returns a view that has the client's text of a file, and the file in
// it. The file is nil if no folder indexes it.
func (s *server) look(ctx context.Context, uri string) (*view, *graph.File, error) {
	file, ok := pathOf(uri)
	if !ok {
		return nil, nil, nil
	}
	for f, path := range holding(s.allFolders(), file) {
		d := f.document(path)
		v, err := f.await(ctx, func(v *view) bool { return v.describes(ctx, path, d) })
		if isRefusal(err) {
			continue // the user has been told
		} else if err != nil {
			return nil, nil, err
		}
		if found := v.graph.File(path); found != nil && found.IsCode() {
			return v, found, nil
		}
	}
	return nil, nil, nil
}
