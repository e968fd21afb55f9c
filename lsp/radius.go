package lsp

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/faultline/faultline/impact"
	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/intent"
	"github.com/faultline/faultline/internal/ops"
)

// The blast radius is the pending change as a tree, for a view that follows the typing.
type (
	radiusFolder struct {
		URI            string         `json:"uri"`
		Name           string         `json:"name"`
		Base           string         `json:"base"`
		Unparsed       []string       `json:"unparsed"`
		Changes        []radiusChange `json:"changes"`
		OmittedChanges int            `json:"omittedChanges"`
		Notes          []radiusNote   `json:"notes"`
	}
	radiusNote struct {
		Kind     intent.Kind       `json:"kind"`
		Title    string            `json:"title"`
		State    string            `json:"state"`
		Score    impact.Score      `json:"score"`
		Location protocol.Location `json:"location"`
	}
	radiusChange struct {
		ID            string                `json:"id"`
		Name          string                `json:"name"`
		Kind          impact.ChangeKind     `json:"kind"`
		Score         impact.Score          `json:"score"`
		Summary       string                `json:"summary"`
		Location      *protocol.Location    `json:"location"`
		Findings      []radiusFinding       `json:"findings"` // in the order of repair
		Extent        string                `json:"extent"`
		Clusters      []ops.AffectedCluster `json:"clusters"`
		Routes        []radiusRoute         `json:"routes"`
		OmittedRoutes int                   `json:"omittedRoutes"`
	}
	radiusFinding struct {
		Location protocol.Location `json:"location"`
		Score    impact.Score      `json:"score"`
		Message  string            `json:"message"`
		Cluster  string            `json:"cluster"`
	}
	radiusRoute struct {
		Method   string             `json:"method"`
		Path     string             `json:"path"`
		Score    impact.Score       `json:"score"`
		Location *protocol.Location `json:"location"`
		Chain    []radiusStep       `json:"chain"`
	}
	radiusStep struct {
		Name     string             `json:"name"`
		Location *protocol.Location `json:"location"`
	}
)

// A long-lived branch has thousands of changes, and each costs a walk of the graph.
const (
	radiusChanges = 200
	radiusRoutes  = 100
)

func (s *server) blastRadius(ctx context.Context, _ argument) (any, error) {
	folders, err := s.settle(ctx)
	if err != nil {
		return nil, err
	}
	all := []radiusFolder{}
	for _, f := range folders {
		if v := f.latest(); v.report != nil {
			all = append(all, v.radius())
		}
	}
	return map[string]any{"folders": all}, nil
}

func (v *view) radius() radiusFolder {
	r := radiusFolder{URI: v.folder.uri, Name: filepath.Base(v.folder.root), Base: v.report.Before.Name(), Unparsed: []string{}, Changes: []radiusChange{}}
	for _, path := range v.report.Unparsed {
		r.Unparsed = append(r.Unparsed, v.uri(path))
	}
	r.Notes = []radiusNote{}
	for _, n := range v.folder.NotesReached(v.report, v.report.Changes...) {
		r.Notes = append(r.Notes, radiusNote{n.Kind, n.Title, n.State(), n.Score, protocol.Location{URI: v.uri(n.File), Range: wholeLine(n.Line)}})
	}
	changes := slices.Clone(v.report.Changes)
	slices.SortStableFunc(changes, func(a, b *impact.Change) int {
		return cmp.Or(v.damage[b].broken-v.damage[a].broken, len(b.Findings)-len(a.Findings), cmp.Compare(b.Score, a.Score))
	})
	for _, change := range changes[:min(len(changes), radiusChanges)] {
		r.Changes = append(r.Changes, v.radiusOf(change))
	}
	r.OmittedChanges = len(changes) - len(r.Changes)
	return r
}

func (v *view) radiusOf(change *impact.Change) radiusChange {
	spread, repairs := v.repairOf(change)
	c := radiusChange{
		ID: change.ID, Name: strings.TrimPrefix(change.ID, change.Subject().Source.Path+"::"), Kind: change.Kind, Score: change.Score,
		Summary: v.damage[change].describe(), Findings: make([]radiusFinding, len(repairs)), Routes: []radiusRoute{},
		Extent: spread.Extent(), Clusters: spread.Clusters,
	}
	if file, span := v.placeOf(change); file != nil {
		c.Location = new(v.location(file, span))
	}
	for i, f := range change.Findings {
		c.Findings[repairs[i].Order-1] = radiusFinding{v.location(f.File.Source, f.Span()), f.Score, f.Message, repairs[i].Cluster}
	}
	routes := v.report.RoutesOf(change)
	for _, route := range routes[:min(len(routes), radiusRoutes)] {
		r := radiusRoute{route.Method, route.Path, route.Score, v.declaredAt(v.graph.Symbol(route.Handler)), []radiusStep{}}
		for _, link := range route.Chain() {
			r.Chain = append(r.Chain, radiusStep{link.QualifiedName(), v.declaredAt(link)})
		}
		c.Routes = append(c.Routes, r)
	}
	c.OmittedRoutes = len(routes) - len(c.Routes)
	return c
}

func (v *view) declaredAt(s graph.Symbol) *protocol.Location {
	if !s.Exists() {
		return nil
	}
	return new(v.location(s.Source, s.Source.Facts.NameSpan(s.Index)))
}
