package facts

// Consumers says where the value of each expression and definition goes.
type Consumers struct {
	// Operations has the expressions of which one is an operand, and Definitions those that it is the value of.
	Operations  map[ExprID][]ExprID
	Definitions map[ExprID][]DefID
	// Reads has the names that a definition reaches, and Merges the definitions that stand for it.
	Reads  map[DefID][]ExprID
	Merges map[DefID][]DefID
}

// Consumers turns around the references within a function or a module, and those nested in it.
func (f *File) Consumers(within DeclID) *Consumers {
	c := &Consumers{map[ExprID][]ExprID{}, map[ExprID][]DefID{}, map[DefID][]ExprID{}, map[DefID][]DefID{}}
	header := f.Decls[within].Stmt
	first, end := f.ExprsUnder(header)
	for id := first; id < end; id++ {
		if x := &f.Exprs[id]; x.Kind == Name && x.Flags&Stored == 0 {
			c.Reads[x.Def()] = append(c.Reads[x.Def()], id)
		}
		for operand := range f.Operands(id) {
			c.Operations[operand] = append(c.Operations[operand], id)
		}
	}
	for i := range f.Defs {
		switch d, id := &f.Defs[i], DefID(i); {
		case d.Kind == Merged:
			for _, part := range f.List(ListID(d.Of)) {
				c.Merges[DefID(part)] = append(c.Merges[DefID(part)], id)
			}
		case d.Kind == Narrowed:
			c.Merges[DefID(d.Of)] = append(c.Merges[DefID(d.Of)], id)
		case first <= d.Value && d.Value < end:
			c.Definitions[d.Value] = append(c.Definitions[d.Value], id)
		}
	}
	return c
}

// Operands yields the expressions whose values one uses.
func (f *File) Operands(id ExprID) func(yield func(ExprID) bool) {
	return func(yield func(ExprID) bool) {
		x := &f.Exprs[id]
		if x.Kind >= Call && x.Kind <= Either {
			for _, part := range f.Parts(x) {
				if !yield(ExprID(part)) {
					return
				}
			}
		} else if x.Kind >= Index && x.Kind <= Assign && !yield(ExprID(x.A)) {
			return
		}
		if x.Kind == Member || x.Kind == Keyword || x.Kind == Call || x.Kind >= Index && x.Kind <= Lambda && x.Kind != Given {
			yield(x.Operand())
		}
	}
}
