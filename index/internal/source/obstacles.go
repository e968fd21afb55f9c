package source

import (
	"context"
	"fmt"
	"io/fs"
	"log/slog"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
)

// Unreadable is a folder whose files could not be listed. Those that git tracks are known all the same.
type Unreadable struct{ Folder, Reason string }

// Unreadable returns the folders that the survey had to pass over.
func (s *Survey) Unreadable() []Unreadable { return s.unreadable }

// warned keeps a server, which lists its files again and again, from repeating itself.
var warned sync.Map

func (s *Survey) passOver(dir, reason string) {
	s.unreadable = append(s.unreadable, Unreadable{dir, reason})
	if _, again := warned.LoadOrStore(s.tree.abs(dir), true); !again {
		slog.Warn("the files of a folder are left out", "folder", s.tree.abs(dir), "reason", reason)
	}
}

var unopenedFolder = regexp.MustCompile(`(?m)^warning: could not open directory '(.+)/': (.+)$`)

// runListing runs a git that walks the repository at dir, and notes the folders that it complains of.
func (s *Survey) runListing(ctx context.Context, dir string, args []string) (string, error) {
	g := git(s.tree.abs(dir))
	ctx, stop := g.mindingPipes(ctx)
	defer stop()
	var warnings strings.Builder
	cmd := g.command(ctx, args...)
	cmd.Env, cmd.Stderr = append(cmd.Env, "LC_ALL=C"), &warnings
	listing, err := g.output(ctx, cmd, args[0])
	for _, match := range unopenedFolder.FindAllStringSubmatch(warnings.String(), -1) {
		// Git names it from the top of the work tree.
		name, inside := s.tree.rel(filepath.Join(enclosingWorkTree(string(g)), match[1]))
		if inside && s.filter.folder(name) {
			s.passOver(name, strings.ToLower(match[2]))
		}
	}
	return listing, err
}

// slowListing is how long git may take before we look for what holds it up.
const slowListing = time.Second

// mindingPipes returns a context that ends, with a RefusalError for its cause, if git is
// slow and one of its ignore files is a named pipe. Git would wait for ever for a writer.
func (g git) mindingPipes(parent context.Context) (_ context.Context, stop func()) {
	ctx, cancel := context.WithCancelCause(parent)
	search := time.AfterFunc(slowListing, func() {
		_ = filepath.WalkDir(enclosingWorkTree(string(g)), func(name string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil: // git passes over it too
			case entry.IsDir() && slices.Contains(foreignFolders, entry.Name()):
				return filepath.SkipDir
			case entry.Name() == ignoreFile && entry.Type() == fs.ModeNamedPipe:
				cancel(&RefusalError{fmt.Sprintf("%s is a named pipe, on which git waits for ever: remove it", name)})
			}
			return ctx.Err()
		})
	})
	return ctx, func() {
		search.Stop()
		cancel(nil)
	}
}
