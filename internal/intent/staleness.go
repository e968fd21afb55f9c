package intent

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/faultline/faultline/impact"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/words"
)

// Drift is one way in which the code has left a note behind.
type Drift struct {
	Target Target
	// Was is the contract that was accepted, if any was. Now is empty for a target that is gone.
	Was, Now string
	// Successor is the target that one which is gone has become, if that is known.
	Successor string
}

func (d Drift) String() string {
	switch {
	case d.Successor != "":
		return fmt.Sprintf("%s is now %s", d.Target.Text, d.Successor)
	case d.Now == "":
		return d.Target.Text + " does not exist"
	case d.Target.IsPlace():
		was, _, _ := strings.Cut(d.Was, " #")
		now, _, _ := strings.Cut(d.Now, " #")
		if was == now {
			return "a signature in " + d.Target.Text + " changed"
		}
		return fmt.Sprintf("%s had %s, and now has %s", d.Target.Text, was, now)
	}
	was, now := contrast(d.Was, d.Now)
	return fmt.Sprintf("%s was %s, and is now %s", d.Target.Text, was, now)
}

// contrast cuts two long texts down to where they first differ.
func contrast(a, b string) (string, string) {
	const shown, lead = 120, 30
	shared := 0
	for shared < min(len(a), len(b)) && a[shared] == b[shared] {
		shared++
	}
	cut := func(text string) string {
		if from := strings.LastIndexByte(text[:max(shared-lead, 0)], ' '); max(len(a), len(b)) > shown && from > 0 {
			text = "…" + text[from+1:]
		}
		return words.Clip([]byte(text), shown)
	}
	return cut(a), cut(b)
}

// Drifts returns how a note is stale, if it is. The pending change, which may be nil, says what was renamed.
func (r *Reading) Drifts(n *Note, pending *impact.Report) (drifts []Drift) {
	if n.Record || !r.Holds(n) {
		return nil
	}
	for _, t := range n.Covers {
		switch was := n.Accepted[t.Text]; {
		case r.isGone(t):
			drifts = append(drifts, Drift{Target: t, Was: was, Successor: r.successor(t, was, pending)})
		case was != "" && r.contract(t) != "" && r.contract(t) != was:
			drifts = append(drifts, Drift{Target: t, Was: was, Now: r.contract(t)})
		}
	}
	return drifts
}

// Review is the stale notes of a book at one version of the code. It never changes.
type Review struct {
	book  *Book
	graph *graph.Graph
	Stale map[*Note][]Drift
}

// Review holds all notes against the code, but for those that cannot have gone stale since an earlier review.
func (r *Reading) Review(ctx context.Context, earlier Review, pending *impact.Report) (Review, error) {
	if len(r.Notes) == 0 {
		return Review{}, nil
	}
	doubtful := r.Notes
	if earlier.book == r.Book {
		doubtful = slices.Concat(slices.Collect(maps.Keys(earlier.Stale)), r.bySource[""])
		for was, is := range graph.Differences(earlier.graph, r.graph) {
			if was == nil || is == nil || was.Source != is.Source {
				path := norm.NFC.String(cmp.Or(is, was).Path)
				doubtful = append(append(doubtful, r.bySource[path]...), r.coveringFile(path)...)
			}
		}
	}
	review := Review{r.Book, r.graph, map[*Note][]Drift{}}
	for _, n := range r.closure(doubtful, nil) {
		if ctx.Err() != nil {
			return Review{}, ctx.Err()
		} else if drifts := r.Drifts(n, pending); drifts != nil {
			review.Stale[n] = drifts
		}
	}
	return review, nil
}

func (r *Reading) successor(t Target, contract string, pending *impact.Report) string {
	if pending != nil {
		for _, change := range pending.Changes {
			if heir := heirOf(t, change); heir != "" {
				if target, err := ParseTarget(heir); err == nil && !r.isGone(target) {
					return heir
				}
			}
		}
	}
	// The rename may be older than the baseline. Only a contract that says something, and that one sibling alone has, tells.
	path, name, _ := strings.Cut(t.key, "::")
	file := r.file(path)
	if t.form != symbolForm || file == nil || !strings.Contains(contract, ": ") && !strings.Contains(contract, ", ") {
		return ""
	}
	var heirs []string
	scope := name[:strings.LastIndexByte(name, '.')+1]
	for id := 1; id < len(file.Keys); id++ {
		if s := file.Symbol(facts.DeclID(id)); s.QualifiedName() == scope+s.Name() && contractOf(s) == contract {
			heirs = append(heirs, s.ID())
		}
	}
	if len(heirs) != 1 {
		return ""
	}
	return heirs[0]
}

// heirOf returns what a change has made of a target, or of what it is in.
func heirOf(t Target, change *impact.Change) string {
	if change.Kind == impact.Rerouted {
		if method, path, _ := strings.Cut(change.ID, " "); address(method, path) == t.key {
			return change.Successor
		}
		return ""
	}
	rest, within := strings.CutPrefix(t.key, change.ID)
	if within && change.Heir.Exists() && (rest == "" || rest[0] == '.' || rest[0] == ':') {
		return change.Heir.ID() + rest
	}
	return ""
}
