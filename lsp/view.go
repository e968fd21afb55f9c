package lsp

import (
	"bytes"
	"context"
	"slices"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/faultline/faultline/impact"
	"github.com/faultline/faultline/index"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/intent"
	"github.com/faultline/faultline/internal/ops"
)

// view is a folder at the end of one update. What it says never changes. All
// conversion between the index's offsets and the client's positions is here.
type view struct {
	folder    *folder
	settings  settings
	documents map[string]*document // the graph has these versions, or later ones

	snapshot *index.Snapshot // nil, with an empty graph, if the folder cannot be read
	graph    *graph.Graph
	partial  bool // the graph is a preview, and there is no snapshot
	skipped  []ops.Skipped
	mistakes []ops.Skipped // in project files

	problem string                       // why there is no report
	report  *impact.Report               // nil without a baseline
	changes map[graph.Key]*impact.Change // of the declarations that exist now
	damage  map[*impact.Change]damage    // of the changes that have findings

	book       *intent.Book
	violations []intent.Violation // the new ones
	drifts     drifts

	contracts contracts
	fixes     fixes
}

// load fills in as much as can be had, even if it fails.
func (v *view) load(ctx context.Context) (err error) {
	if v.report, err = v.folder.Report(ctx, ""); err == nil {
		v.snapshot = v.report.Now
		v.changes, v.damage = map[graph.Key]*impact.Change{}, map[*impact.Change]damage{}
		for _, change := range v.report.Changes {
			if change.After.Exists() && change.Kind != impact.Rerouted {
				v.changes[change.After.Key()] = change
			}
			if len(change.Findings) > 0 && ctx.Err() == nil {
				v.damage[change] = assess(v.report, change)
			}
		}
	} else if ctx.Err() != nil {
		return err
	} else if v.snapshot, _ = v.folder.Workspace.Snapshot(ctx); v.snapshot == nil {
		return err
	}
	v.graph = v.snapshot.Graph()
	if v.book = v.folder.Book(v.graph); v.report != nil {
		v.violations = intent.NewViolations(v.book.Rules, v.report.Before.Graph(), v.graph)
	}
	for _, skipped := range ops.SkippedIn(v.graph) {
		if skipped.Line > 0 {
			v.mistakes = append(v.mistakes, skipped)
		} else {
			v.skipped = append(v.skipped, skipped)
		}
	}
	return err
}

// describes reports whether the positions in a file hold for a version of it,
// which is nil for a file that is not open.
func (v *view) describes(ctx context.Context, path string, d *document) bool {
	seen := v.documents[path]
	if d == nil || seen != nil && seen.edited >= d.edited {
		return true
	}
	if v.snapshot == nil || seen.margin(0) != 0 {
		return false
	}
	// A file that has only been opened need not wait for anything.
	text, err := v.snapshot.Text(ctx, path)
	return err == nil && bytes.Equal(text, bytes.ReplaceAll(d.text, []byte("\r\n"), []byte("\n")))
}

// uri spells a file as the client has, as far as that is known.
func (v *view) uri(path string) string {
	if d := v.documents[path]; d != nil {
		return d.uri
	}
	return v.folder.uri + "/" + escapePath(path)
}

func (v *view) position(file *graph.Source, offset uint32) protocol.Position {
	layout := &file.Facts.Layout
	line := protocol.UInteger(layout.Line(offset) - 1)
	return protocol.Position{Line: line, Character: protocol.UInteger(layout.Column(offset)) + v.documents[file.Path].margin(line)}
}

func (v *view) rangeOf(file *graph.Source, span facts.Span) protocol.Range {
	return protocol.Range{Start: v.position(file, span.Start), End: v.position(file, span.End)}
}

func (v *view) location(file *graph.Source, span facts.Span) protocol.Location {
	return protocol.Location{URI: v.uri(file.Path), Range: v.rangeOf(file, span)}
}

func (v *view) nameRange(s graph.Symbol) protocol.Range {
	return v.rangeOf(s.Source, s.Source.Facts.NameSpan(s.Index))
}

// cursor is the inverse of position.
func (v *view) cursor(path string, at protocol.Position) *ops.Cursor {
	return &ops.Cursor{File: path, Line: int(at.Line) + 1, Column: max(int(at.Character)-int(v.documents[path].margin(at.Line)), 0)}
}

// symbolAt returns what the name at a position declares or stands for, and where that name is.
func (v *view) symbolAt(file *graph.File, at protocol.Position) (graph.Symbol, facts.Span) {
	c := v.cursor(file.Path, at)
	return ops.SymbolAt(v.graph, file, file.Facts.Layout.Offset(c.Line, c.Column))
}

// placeOf returns where a change is shown. Its file is nil if that is gone.
func (v *view) placeOf(change *impact.Change) (*graph.Source, facts.Span) {
	at := change.At
	if !at.Exists() {
		return nil, facts.Span{}
	}
	f := at.Source.Facts
	if !change.After.Exists() && at.Key() != change.Before.Key() && at.Source.Path == change.Before.Source.Path {
		// What was removed left a gap under the neighbour above it.
		if above := v.neighbourAbove(change.Before); above.Exists() {
			last := f.Layout.Line(max(above.Decl().Span.End, 1) - 1)
			end := f.Layout.LineSpan(last + 1).Start
			return at.Source, facts.Span{Start: end, End: end}
		}
	}
	if at.Index == facts.Module {
		return at.Source, f.Layout.LineSpan(1)
	}
	return at.Source, f.NameSpan(at.Index)
}

// neighbourAbove returns the nearest of the declarations before a former one that is still there.
func (v *view) neighbourAbove(former graph.Symbol) graph.Symbol {
	file := former.Source
	for id, d := range slices.Backward(file.Facts.Decls[:former.Index]) {
		if id > 0 && d.Parent == former.Decl().Parent && d.Pos < former.Decl().Pos {
			if s := v.graph.Symbol(file.Keys[id]); s.Exists() {
				return s
			}
		}
	}
	return graph.Symbol{}
}
