package ops

// Branch is one line of a trace that is written as a tree.
type Branch struct {
	Level int
	// Node is the end of the edge that is further from the subject.
	Node string
	TraceEdge
	// Again is set where the node has been shown before, with all that is past it.
	Again bool
}

// Above returns the edges that lead to the subject, as a tree.
func (r *TraceResult) Above() []Branch {
	return r.tree(func(e TraceEdge, depths map[string]int) (near, far string, belongs bool) {
		return e.To, e.From, depths[e.From] < 0 && depths[e.To] <= 0 && (r.Direction != "side" || e.To == r.Target || depths[e.To] < 0) || e.To == r.Target && r.Direction == "both"
	})
}

// Below returns the edges that lead from the subject, or in a sideways trace from its users.
func (r *TraceResult) Below() []Branch {
	return r.tree(func(e TraceEdge, depths map[string]int) (near, far string, belongs bool) {
		if r.Direction == "side" {
			return e.From, e.To, e.To != r.Target
		}
		return e.From, e.To, depths[e.From] >= 0 && r.Direction != "up" && r.Direction != "routes"
	})
}

func (r *TraceResult) tree(orient func(TraceEdge, map[string]int) (near, far string, belongs bool)) (all []Branch) {
	depths, past := map[string]int{}, map[string][]Branch{}
	for _, n := range r.Nodes {
		depths[n.ID] = n.Depth
	}
	for _, e := range r.Edges {
		if near, far, belongs := orient(e, depths); belongs {
			past[near] = append(past[near], Branch{Node: far, TraceEdge: e})
		}
	}
	// A node is opened where it is nearest to the subject.
	shown := map[string]bool{}
	var open func(id string, level int)
	open = func(id string, level int) {
		shown[id] = true
		for _, b := range past[id] {
			isNext := abs(depths[b.Node]) > abs(depths[id]) && !shown[b.Node]
			b.Level, b.Again = level, !isNext && len(past[b.Node]) > 0
			if all = append(all, b); isNext {
				open(b.Node, level+1)
			}
		}
	}
	open(r.Target, 0)
	for _, n := range r.Nodes {
		if !shown[n.ID] && len(past[n.ID]) > 0 {
			all = append(all, Branch{Node: n.ID, TraceEdge: TraceEdge{File: n.File, Line: n.Line}})
			open(n.ID, 1)
		}
	}
	return all
}

func abs(n int) int { return max(n, -n) }
