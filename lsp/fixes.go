package lsp

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/faultline/faultline/impact"
	"github.com/faultline/faultline/internal/fix"
	"github.com/faultline/faultline/internal/words"
)

// fixes plans those of one view when they are first asked for. Editors ask again at each move of the cursor.
type fixes struct {
	mu      sync.Mutex
	planner *fix.Planner
}

func (v *view) fixFor(finding *impact.Finding) *fix.Fix {
	v.fixes.mu.Lock()
	defer v.fixes.mu.Unlock()
	if v.fixes.planner == nil {
		v.fixes.planner = fix.NewPlanner(v.folder.life, v.report)
	}
	return v.fixes.planner.For(finding)
}

// fixer makes the quick fixes of one request.
type fixer struct {
	*view
	actions []protocol.CodeAction
}

// quickFixes offers to mend each of some findings, and then all the sites of their changes and of some others.
func (v *view) quickFixes(ctx context.Context, findings []*impact.Finding, changes []*impact.Change) []protocol.CodeAction {
	x := fixer{view: v}
	for _, finding := range findings {
		if found := v.fixFor(finding); found != nil {
			x.offer(found.Title, found.Edits, v.findingDiagnostic(finding))
			if !slices.Contains(changes, finding.Cause) {
				changes = append(changes, finding.Cause)
			}
		}
	}
	if len(x.actions) > 0 {
		x.actions[0].IsPreferred = new(true)
	}
	for _, change := range changes {
		x.offerAll(ctx, change)
	}
	return x.actions
}

func (x *fixer) offerAll(ctx context.Context, change *impact.Change) {
	var all []*fix.Fix
	for _, finding := range change.Findings {
		if ctx.Err() != nil {
			return
		} else if found := x.fixFor(finding); found != nil {
			all = append(all, found)
		}
	}
	edits, count := fix.Together(all)
	if count == 0 || count == 1 && len(x.actions) > 0 {
		return
	}
	sites := "all " + words.Count(count, "use")
	if total := len(change.Findings); count < total {
		sites = fmt.Sprintf("%d of the %d uses", count, total)
	} else if count == 1 {
		sites = "the use"
	}
	files := 0
	for range fix.ByFile(edits) {
		files++
	}
	x.offer(fmt.Sprintf("Update %s of %s, in %s", sites, nameOf(change), words.Count(files, "file")), edits)
}

// offer leaves out an action that is already there, and one for a file that has been typed in since.
func (x *fixer) offer(title string, edits []fix.Edit, mends ...protocol.Diagnostic) {
	if slices.ContainsFunc(x.actions, func(a protocol.CodeAction) bool { return a.Title == title }) {
		return
	}
	edit := &protocol.WorkspaceEdit{}
	for path, own := range fix.ByFile(edits) {
		d := x.documents[path]
		if d != x.folder.document(path) {
			return
		}
		var changes []protocol.TextEdit
		for _, e := range own {
			changes = append(changes, protocol.TextEdit{Range: x.rangeOf(e.File, e.Span), NewText: x.withLineEnds(path, e.Text)})
		}
		x.addEdits(edit, path, changes)
	}
	x.actions = append(x.actions, protocol.CodeAction{Title: title, Kind: new(protocol.CodeActionKindQuickFix), Diagnostics: mends, Edit: edit})
}

// addEdits names the version of an open file where the client can heed it.
func (x *fixer) addEdits(edit *protocol.WorkspaceEdit, path string, changes []protocol.TextEdit) {
	if !x.folder.server.client.Capabilities.Workspace.WorkspaceEdit.DocumentChanges {
		if edit.Changes == nil {
			edit.Changes = map[string][]protocol.TextEdit{}
		}
		edit.Changes[x.uri(path)] = changes
		return
	}
	var file protocol.TextDocumentEdit
	if file.TextDocument.URI = x.uri(path); x.documents[path] != nil {
		file.TextDocument.Version = &x.documents[path].version
	}
	for _, change := range changes {
		file.Edits = append(file.Edits, change)
	}
	edit.DocumentChanges = append(edit.DocumentChanges, file)
}

func (x *fixer) withLineEnds(path, text string) string {
	if !strings.Contains(text, "\n") {
		return text
	}
	whole := cmp.Or(x.documents[path], new(document)).text
	if whole == nil {
		whole, _ = os.ReadFile(filepath.Join(x.folder.root, filepath.FromSlash(path))) // it has just been read
	}
	return strings.ReplaceAll(text, "\n", fix.LineEnd(whole))
}
