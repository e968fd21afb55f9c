package ops

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/faultline/faultline/index"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// OverviewResult is a repository at a glance. Each list has the greatest first.
type OverviewResult struct {
	// Text has as much of the rest as fits in 1,000 tokens.
	Text      string   `json:"text"`
	Languages Rankings `json:"languages"`    // by lines
	Clusters  Rankings `json:"clusters"`     // by declarations
	Routes    Rankings `json:"routes"`       // by the beginning of their paths
	Entries   Rankings `json:"entry_points"` // by kind and file
	Tables    Rankings `json:"tables"`       // by the declarations that use them
	Central   Rankings `json:"central"`      // declarations, by the files outside tests that use them
	// RecentNotes has those that give a date, the latest first.
	RecentNotes []Note `json:"recent_notes"`
	StaleNotes  []Note `json:"stale_notes"`
	Notes       int    `json:"notes"`

	Files      int       `json:"files"`
	Tests      int       `json:"tests"`
	Unresolved int       `json:"unresolved_calls"`
	Skipped    []Skipped `json:"skipped"`
}

// Rankings are names with what they count.
type Rankings []Ranking

// Ranking is one of those.
type Ranking struct {
	Name  string `json:"name"`
	Count int    `json:"count"`
}

func ranked(counts map[string]int) Rankings {
	all := Rankings{}
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		all = append(all, Ranking{name, counts[name]})
	}
	slices.SortStableFunc(all, func(a, b Ranking) int { return b.Count - a.Count })
	return all
}

// maxCentral is how many declarations are ranked.
const maxCentral = 30

// Overview sums up the workspace.
func (s *Service) Overview(ctx context.Context, _ struct{}) (*OverviewResult, error) {
	snapshot, err := s.Workspace.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	g := snapshot.Graph()
	found, err := s.FindClusters(ctx, g)
	if err != nil {
		return nil, err
	}
	result := &OverviewResult{Skipped: SkippedIn(g)}
	lines, clusters, entries := map[string]int{}, map[string]int{}, map[string]int{}
	for _, file := range g.Files() {
		if !file.IsCode() || file.Skipped != "" {
			continue
		}
		result.Files, result.Unresolved = result.Files+1, result.Unresolved+len(file.Unresolved)
		lines[file.Language] += file.Facts.Layout.Line(max(file.Facts.Layout.Size, 1) - 1)
		for id := range file.Keys {
			if file.Symbol(facts.DeclID(id)).IsTest() {
				result.Tests++
			}
		}
	}
	for _, c := range found.Clusters {
		clusters[c.Name] = len(c.Members)
	}
	for _, entry := range g.EntryPoints() {
		entries[entry.Kind.String()+"s in "+entry.File.Path]++
	}
	result.Languages, result.Clusters, result.Entries = ranked(lines), ranked(clusters), ranked(entries)
	result.Routes = ranked(routeGroups(g.Routes()))
	result.Tables, result.Central = mostUsed(g)
	if err := s.brief(ctx, snapshot, result); err != nil {
		return nil, err
	}
	result.Text = result.fit()
	return result, nil
}

// maxRecent is how many notes are recent.
const maxRecent = 10

func (s *Service) brief(ctx context.Context, snapshot *index.Snapshot, result *OverviewResult) error {
	r := s.Book(snapshot.Graph()).Against(snapshot)
	notes, err := s.describeNotes(ctx, r, r.Notes)
	result.Notes, result.RecentNotes, result.StaleNotes = len(notes), []Note{}, []Note{}
	slices.SortStableFunc(notes, func(a, b Note) int { return strings.Compare(b.Date, a.Date) })
	for _, n := range notes {
		if n.Stale {
			result.StaleNotes = append(result.StaleNotes, n)
		} else if n.Date != "" && len(n.SupersededBy) == 0 && len(result.RecentNotes) < maxRecent {
			result.RecentNotes = append(result.RecentNotes, n)
		}
	}
	return err
}

// routeGroups counts routes by the first parts of their paths. It takes one more part for a group that has over a third of them.
func routeGroups(routes []graph.Route) map[string]int {
	const deepest, few = 5, 12
	counts, pending := map[string]int{}, routes
	for parts := 1; len(pending) > 0; parts++ {
		groups := map[string][]graph.Route{}
		for _, route := range pending {
			segments := strings.SplitAfter(route.Path, "/")
			prefix := cmp.Or(strings.TrimSuffix(strings.Join(segments[:min(parts+1, len(segments))], ""), "/"), "/")
			groups[prefix] = append(groups[prefix], route)
		}
		pending = nil
		for prefix, group := range groups {
			if parts < deepest && len(group) > max(len(routes)/3, few) {
				pending = append(pending, group...)
			} else {
				counts[prefix] += len(group)
			}
		}
	}
	return counts
}

func mostUsed(g *graph.Graph) (tables, central Rankings) {
	type use struct {
		table string
		by    graph.Key
	}
	tableOf, byTable, counted := map[graph.Key]string{}, map[string]int{}, map[use]bool{}
	for _, store := range g.AllStores() {
		if byTable[store.Table], tableOf[store.Key()] = 0, store.Table; len(g.Stores(store.Decl)) == 1 {
			tableOf[store.Decl] = store.Table
		}
	}
	files, last := map[graph.Key]int{}, map[graph.Key]*graph.File{}
	for _, file := range g.Files() {
		for _, e := range file.Edges {
			if file.Kind != graph.Code || !e.Kind.Spreads() {
				continue
			}
			if u := (use{tableOf[e.To], file.Keys[e.From]}); u.table != "" && !counted[u] {
				counted[u] = true
				byTable[u.table]++
			} else if u.table == "" && last[e.To] != file && e.Flags&graph.Implicit == 0 {
				files[e.To], last[e.To] = files[e.To]+1, file
			}
		}
	}
	byID := map[string]int{}
	for key, count := range files {
		if s := g.Symbol(key); count > 1 && s.Exists() && s.Decl().Kind != facts.Field {
			byID[s.ID()] = count
		}
	}
	central = ranked(byID)
	return ranked(byTable), central[:min(len(central), maxCentral)]
}
