package link

import (
	"cmp"
	"log/slog"
	"maps"
	"slices"
	"strings"

	"github.com/sourcegraph/conc"
	"github.com/sourcegraph/conc/panics"

	"github.com/faultline/faultline/internal/graph"
)

// SetUp is the code of one language that may register routes.
type SetUp struct {
	*Evaluator
	Files []*graph.File // those with marks, by path

	update *update
	called map[graph.Key]bool
}

// replayed is what the routes were worked out from.
type replayed struct {
	asked  []graph.Question
	called map[graph.Key]bool // the functions whose callers were looked for
}

// Callers returns the calls of some functions outside tests, by file and in order of evaluation.
func (s *SetUp) Callers(functions map[graph.Key]bool) (calls []graph.Use) {
	maps.Copy(s.called, functions)
	search := func(file *graph.File) {
		if file.Kind != graph.Code || !s.speaks(file.Source) {
			return
		}
		for _, e := range file.Edges {
			if e.Kind == graph.Calls && functions[e.To] {
				calls = append(calls, graph.Use{File: file, Edge: e})
			}
		}
	}
	searched := map[*graph.File]bool{}
	for key := range functions {
		for _, use := range s.update.old.UsesWhere(key, graph.Calls.Is) {
			if _, replaced := s.update.world.changed[use.File.Path]; !replaced && s.update.files[use.File.Path] == nil && !searched[use.File] {
				searched[use.File] = true
				search(use.File)
			}
		}
	}
	for _, file := range s.update.files {
		search(file)
	}
	slices.SortStableFunc(calls, func(a, b graph.Use) int { return byPath(a.File, b.File) })
	for _, call := range calls {
		s.Consult(call.File.Source)
	}
	return calls
}

// touches reports whether an update may alter the routes.
func (u *update) touches(last replayed, put []*graph.File) bool {
	columns := map[graph.Key]bool{}
	for _, file := range put {
		for _, s := range file.Stores {
			columns[s.Decl] = true
		}
	}
	changed := maps.Clone(u.changed)
	for _, file := range put {
		if u.differsOnlyInColumns(file, columns) {
			delete(changed, wholeQuestion(file.Source))
		} else if last.restsOn(file) {
			return true
		}
	}
	return anyChanged(last.asked, changed, slices.Collect(maps.Keys(changed)))
}

// differsOnlyInColumns reports whether a file that was not edited links as it did,
// but for its uses of columns. No route is made of those.
func (u *update) differsOnlyInColumns(file *graph.File, columns map[graph.Key]bool) bool {
	old := u.old.File(file.Path)
	if old == nil || old.Source != file.Source || !slices.Equal(old.SetUp, file.SetUp) || !slices.Equal(old.Unresolved, file.Unresolved) {
		return false
	}
	usesColumn := func(e graph.Edge) bool {
		return (e.Kind == graph.Reads || e.Kind == graph.Writes) && (columns[e.To] || len(u.old.Stores(e.To)) > 0)
	}
	missesColumn := func(m graph.Miss) bool { return len(u.old.Stores(m.Owner)) > 0 }
	return old.Sum != file.Sum && slices.Equal(old.Answers, file.Answers) &&
		equalBut(old.Edges, file.Edges, usesColumn) && equalBut(old.Misses, file.Misses, missesColumn)
}

// equalBut reports whether two lists are equal once some items are left out. It asks only where they differ.
func equalBut[T comparable](a, b []T, mayDiffer func(T) bool) bool {
	for len(a) > 0 || len(b) > 0 {
		switch {
		case len(a) > 0 && len(b) > 0 && a[0] == b[0]:
			a, b = a[1:], b[1:]
		case len(a) >= len(b) && mayDiffer(a[0]):
			a = a[1:]
		case len(b) > 0 && mayDiffer(b[0]):
			b = b[1:]
		default:
			return false
		}
	}
	return true
}

// routes replays the workspace's set-up code.
func (u *update) routes() (all graph.Routing, from replayed) {
	marked := slices.SortedFunc(u.latest(u.old.Noted(), func(file *graph.File) bool { return len(file.SetUp) > 0 }), byPath)
	from.called = map[graph.Key]bool{}
	var languages []*SetUp
	for _, file := range marked {
		language := u.Languages[file.Language]
		i := slices.IndexFunc(languages, func(s *SetUp) bool { return s.language == language })
		if i < 0 {
			i, languages = len(languages), append(languages, &SetUp{Evaluator: u.borrow(language, replaying), update: u, called: from.called})
		}
		languages[i].Files = append(languages[i].Files, file)
		languages[i].Consult(file.Source)
	}
	for _, s := range languages {
		var found graph.Routing
		if failure := panics.Try(func() { found = u.Routes(s) }); failure != nil {
			slog.Error("cannot replay routes", "panic", failure.String())
		}
		all.Routes, all.Remarks = append(all.Routes, found.Routes...), append(all.Remarks, found.Remarks...)
		from.asked = append(from.asked, s.takeQuestions()...)
		s.giveBack(replaying)
	}
	slices.Sort(from.asked)
	slices.SortStableFunc(all.Routes, func(a, b graph.Route) int {
		return cmp.Or(strings.Compare(a.Path, b.Path), strings.Compare(a.Method, b.Method))
	})
	return all, from
}

// routesAhead begins a replay while the edited files are still being linked, if the last one read them
// and their links are unlikely to matter. The result says whether it stands, once they are known.
func (u *update) routesAhead(last replayed) (await func(put []*graph.File) (graph.Routing, replayed, bool)) {
	due := false
	for path := range u.world.changed {
		old := u.old.File(path)
		if old == nil || last.restsOn(old) {
			return nil
		}
		_, read := slices.BinarySearch(last.asked, wholeQuestion(old.Source))
		due = due || read
	}
	if !due {
		return nil
	}
	var routing graph.Routing
	var from replayed
	ahead := conc.NewWaitGroup()
	ahead.Go(func() { routing, from = (&update{world: u.world}).routes() })
	return func(put []*graph.File) (graph.Routing, replayed, bool) {
		ahead.Wait()
		return routing, from, !slices.ContainsFunc(put, func(file *graph.File) bool {
			old := u.old.File(file.Path)
			same := old.Source == file.Source && old.Sum == file.Sum && slices.Equal(old.SetUp, file.SetUp)
			return !same && (from.restsOn(file) || from.restsOn(old))
		})
	}
}

// restsOn reports whether a replay reads the links of a file.
func (r replayed) restsOn(file *graph.File) bool {
	callsSetUp := func(e graph.Edge) bool { return e.Kind == graph.Calls && r.called[e.To] }
	return len(file.SetUp) > 0 || file.Kind == graph.Code && slices.ContainsFunc(file.Edges, callsSetUp)
}
