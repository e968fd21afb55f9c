package source

import (
	"context"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/sourcegraph/conc/iter"
)

// maxWalked bounds a walk outside git, where the root may be a whole disk.
const maxWalked = 500_000

// List returns the files that are on disk and admitted, sorted by path.
func (t *Tree) List(ctx context.Context) ([]Entry, error) {
	if t.stage != nil {
		return t.listStaged(ctx)
	}
	s, err := t.Survey(ctx)
	if err != nil {
		return nil, err
	}
	return s.List(), nil
}

// Survey is one pass over the root: through git in each repository, and by
// walking between them. It is most of the cost of both Tree.List and
// Tree.Baseline, so a caller that needs both should ask one Survey.
// It is safe for concurrent use.
type Survey struct {
	tree    *Tree
	filter  filter
	ignores ignoreFiles
	walked  int

	files        []string        // sorted; git also lists those that were deleted
	repositories []string        // outer before inner
	sparse       map[string]bool // the files that git does not expect on disk
}

// Survey finds which files and repositories there are now.
func (t *Tree) Survey(ctx context.Context) (*Survey, error) {
	s := &Survey{tree: t, filter: t.newFilter(), ignores: t.newIgnoreFiles(), sparse: map[string]bool{}}
	if t.stage != nil {
		s.repositories = []string{"."} // those within have indexes of their own
		return s, nil
	}
	if err := s.visit(ctx, "."); err != nil {
		return nil, err
	}
	slices.Sort(s.files)
	s.files = slices.Compact(s.files) // a conflict lists a file once for each side
	return s, nil
}

// List is Tree.List for the files that the survey found.
func (s *Survey) List() []Entry {
	entries := iter.Map(s.files, func(name *string) Entry {
		// A copy, or one path would keep all of git's output alive.
		entry, _ := s.tree.Stat(strings.Clone(*name))
		return entry
	})
	return slices.DeleteFunc(entries, func(entry Entry) bool { return entry.Path == "" })
}

func (s *Survey) visit(ctx context.Context, dir string) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if !s.tree.isRepository(dir) {
		return s.walk(ctx, dir)
	}
	s.repositories = append(s.repositories, dir)

	args := []string{"ls-files", "-z", "-t", "--stage", "--cached", "--others", "--exclude-standard"}
	for _, name := range foreignFolders {
		args = append(args, "--exclude="+name+"/") // spares git the walk
	}
	listing, err := git(s.tree.abs(dir)).run(ctx, args...)
	if err != nil {
		// The files of a repository that git refuses can still be read, and
		// Baseline reports the refusal.
		return s.walk(ctx, dir)
	}
	return s.addListing(ctx, dir, listing)
}

// addListing reads records of the forms "? path" and "tag mode id stage\tpath".
func (s *Survey) addListing(ctx context.Context, dir, listing string) error {
	for record := range records(listing) {
		tag, name, _ := strings.Cut(record, " ")
		nested := strings.HasSuffix(name, "/")
		if tag != "?" {
			nested = strings.HasPrefix(name, submoduleMode)
			_, name, _ = strings.Cut(name, "\t")
		}
		name = path.Join(dir, name)
		switch {
		case !isLocal(name):
		case nested:
			if name != dir && s.filter.folder(name) && s.tree.isRepository(name) && !slices.Contains(s.repositories, name) {
				if err := s.visit(ctx, name); err != nil {
					return err
				}
			}
		case s.filter.file(name):
			s.files = append(s.files, name)
			if tag == "S" {
				s.sparse[name] = true
			}
		}
	}
	return nil
}

func (s *Survey) walk(ctx context.Context, dir string) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	// As in git, a folder that cannot be read is passed over.
	children, err := os.ReadDir(s.tree.abs(dir))
	if err != nil && dir == "." {
		return fmt.Errorf("cannot list folder %s: %w", s.tree.root, cause(err))
	}
	if s.walked += len(children); s.walked > maxWalked {
		return fmt.Errorf("%s holds more than %d files outside git: open one project's folder, or set include in %s",
			s.tree.root, maxWalked, ConfigFile)
	}
	for _, child := range children {
		name := path.Join(dir, child.Name())
		switch {
		case !child.IsDir():
			if s.filter.file(name) && !s.ignores.ignore(name, false) {
				s.files = append(s.files, name)
			}
		case s.filter.folder(name) && !s.ignores.ignore(name, true):
			if err := s.visit(ctx, name); err != nil {
				return err
			}
		}
	}
	return nil
}
