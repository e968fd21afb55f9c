package walk

import "github.com/faultline/faultline/internal/facts"

// Narrowing says that a name or dotted path holds an instance of one class, or none of another.
type Narrowing struct {
	Name      facts.NameID
	IsPath    bool
	Is, IsNot facts.ExprID
}

// Knowledge is what the outcome of a condition proves.
type Knowledge struct{ IfTrue, IfFalse []Narrowing }

// Negated returns what the opposite condition proves.
func (k Knowledge) Negated() Knowledge { return Knowledge{k.IfFalse, k.IfTrue} }

// Assume makes narrowings hold from here on.
func (w *Walker) Assume(narrowings []Narrowing) {
	for _, n := range narrowings {
		if n.IsPath {
			w.Scopes.NarrowPath(n.Name, n.Is, n.IsNot)
			w.NarrowsPaths = true
		} else {
			w.Scopes.Narrow(n.Name, n.Is, n.IsNot)
		}
	}
}

// Assuming walks an expression that is evaluated only where narrowings hold.
func (w *Walker) Assuming(narrowings []Narrowing, walk func()) {
	if len(narrowings) == 0 {
		walk()
		return
	}
	narrowed := w.Scopes.Branch(func() {
		w.Assume(narrowings)
		walk()
	})
	w.Scopes.Join(narrowed, w.Scopes.Branch(func() {}))
}
