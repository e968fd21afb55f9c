package inspect

import (
	"slices"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/shape"
)

// onward collects the destinations of one expression.
type onward struct {
	*Inspector
	source    *graph.Source
	f         *facts.File
	consumers *facts.Consumers
	id        facts.ExprID
	found     []shape.Destination
}

func (in *Inspector) onward(source *graph.Source, id facts.ExprID) *onward {
	return &onward{Inspector: in, source: source, f: source.Facts, consumers: in.Consumers(source, id), id: id}
}

// Destinations returns where the value of an expression goes next.
func (in *Inspector) Destinations(source *graph.Source, id facts.ExprID) []shape.Destination {
	o := in.onward(source, id)
	for _, consumer := range o.consumers.Operations[id] {
		o.operation(consumer)
	}
	for _, def := range o.consumers.Definitions[id] {
		o.assignment(def)
	}
	o.marked()
	o.returned()
	return o.found
}

// Visits returns where the results of a function go, if it is handed to the language's own library at a site.
func (in *Inspector) Visits(source *graph.Source, site facts.ExprID) []shape.Destination {
	o := in.onward(source, site)
	o.visited(site)
	return o.found
}

// Arrivals returns the names that read a parameter.
func (in *Inspector) Arrivals(function graph.Symbol, position int) []shape.Destination {
	first, end := function.Source.Facts.ExprsUnder(function.Decl().Stmt)
	if first == end {
		return nil
	}
	o := in.onward(function.Source, end-1)
	own := function.Params()[position].Def
	o.reads(own, false, map[facts.DefID]bool{})
	for i, read := range o.found {
		o.found[i].Uncertain = read.Uncertain || hangsOnOthers(o.f, read.Site, own)
	}
	return o.found
}

func (o *onward) add(d shape.Destination) { o.found = append(o.found, d) }

func (o *onward) use(site facts.ExprID, use shape.Use) {
	o.add(shape.Destination{Site: site, Use: use, Ends: true})
}

var markedUses = []struct {
	flag facts.ExprFlags
	op   shape.Op
}{{facts.Computed, shape.Compute}, {facts.Repeated, shape.Repeat}, {facts.Searched, shape.Search}, {facts.Discarded, shape.Discard}}

// marked adds the uses that no expression stands for.
func (o *onward) marked() {
	flags := o.f.Exprs[o.id].Flags
	var peer shape.Any
	if next := o.id + 1; int(next) < len(o.f.Exprs) && o.f.Exprs[next].Flags&flags&(facts.Compared|facts.Computed) != 0 && isScalarLiteral(o.f.Exprs[next].Kind) {
		peer = o.Value(o.source, next)
	}
	switch flags & (facts.Tested | facts.Compared) {
	case facts.Tested:
		o.use(o.id, shape.Use{Op: shape.Test})
	case facts.Tested | facts.Compared:
		if o.Pointers {
			o.use(o.id, shape.Use{Op: shape.Compare, Peer: o.Of(shape.Nothing)})
		}
	case facts.Compared:
		o.use(o.id, shape.Use{Op: shape.Compare, Peer: peer})
	}
	for _, marked := range markedUses {
		if flags&marked.flag != 0 {
			o.use(o.id, shape.Use{Op: marked.op, Peer: peer})
		}
	}
}

func isScalarLiteral(kind facts.ExprKind) bool { return kind >= facts.String && kind <= facts.Boolean }

func (o *onward) operation(consumer facts.ExprID) {
	c := &o.f.Exprs[consumer]
	present := o.f.Exprs[o.id].Flags&facts.Tested != 0
	switch isOperand := c.Operand() == o.id; {
	case c.Kind == facts.Either, c.Kind == facts.Otherwise:
		o.add(shape.Destination{Way: shape.Carried, Site: consumer, Present: present})
	case c.Kind == facts.Call && !isOperand:
		o.argument(consumer, o.id)
	case c.Kind == facts.Keyword:
		for _, call := range o.consumers.Operations[consumer] {
			o.argument(call, consumer)
		}
	case c.Kind == facts.Tuple, c.Kind == facts.List, c.Kind == facts.ListOf, c.Kind == facts.Pair && isOperand:
		o.contained(consumer)
	case c.Kind == facts.Lambda:
		o.visited(consumer)
	case c.Kind == facts.Assign && isOperand:
		o.stored(facts.ExprID(c.A))
	case c.Kind == facts.Add && isOperand && c.Flags&facts.Stored != 0 && o.mayExtend(facts.ExprID(c.A)):
		o.use(o.id, shape.Use{Op: shape.Add | shape.Iterate})
	case c.Kind == facts.Add:
		o.use(o.id, shape.Use{Op: shape.Add, Peer: o.Value(o.source, facts.ExprID(c.A+c.B)-o.id)})
	case c.Kind == facts.Template:
		o.use(o.id, shape.Use{Op: shape.Format})
	case isOperand && useBy(o.f, consumer).Op != 0 && c.Flags&facts.InType == 0:
		ends := c.Kind == facts.Spread || c.Kind == facts.SpreadKeywords || c.Kind == facts.Call || c.Flags&facts.Stored != 0
		o.add(shape.Destination{Site: consumer, Use: useBy(o.f, consumer), Ends: ends, Present: present})
		o.sought(consumer)
	}
}

// mayExtend reports whether a place may be a list, to which anything with items can be added.
func (o *onward) mayExtend(place facts.ExprID) bool {
	return o.Value(o.source, place).Has(shape.List, shape.Unknown)
}

// sought adds the look-up of a literal key by a method.
func (o *onward) sought(method facts.ExprID) {
	if x := &o.f.Exprs[method]; x.Kind != facts.Member || o.f.Name(facts.NameID(x.A)) != "get" || o.Structural {
		return
	}
	for _, call := range o.consumers.Operations[method] {
		if c := &o.f.Exprs[call]; c.Kind == facts.Call && c.Operand() == method && o.f.Literal(o.f.Argument(call, 0, "")) != "" {
			o.use(call, shape.Use{Op: shape.Seek, Key: o.f.Literal(o.f.Argument(call, 0, ""))})
		}
	}
}

// contained follows a value into a container that is written around it.
func (o *onward) contained(consumer facts.ExprID) {
	c := &o.f.Exprs[consumer]
	switch c.Kind {
	case facts.Pair:
		for _, whole := range o.consumers.Operations[consumer] {
			if key := o.f.Literal(facts.ExprID(c.A)); key != "" && o.f.Exprs[whole].Kind == facts.Dict {
				o.keyed(whole, key)
			}
		}
	case facts.Tuple:
		parts := o.f.Parts(c)
		if slices.ContainsFunc(parts, func(id int32) bool { return o.f.Exprs[id].Kind == facts.Spread }) {
			return
		}
		o.add(shape.Destination{Way: shape.Carried, Site: consumer, Wrap: func(item shape.Any) shape.Any {
			items := make([]shape.Any, len(parts))
			items[slices.Index(parts, int32(o.id))] = item
			return o.Of(shape.Tuple, items...)
		}})
	default:
		o.add(shape.Destination{Way: shape.Carried, Site: consumer, Uncertain: c.Kind == facts.List && len(o.f.Parts(c)) > 1, Wrap: func(item shape.Any) shape.Any {
			return o.Of(shape.List, item)
		}})
	}
}

func (o *onward) keyed(whole facts.ExprID, key string) {
	o.add(shape.Destination{Way: shape.Carried, Site: whole, Wrap: func(item shape.Any) shape.Any {
		s := o.Of(shape.Mapping, item)
		s[0].Keys = []string{key}
		return s
	}})
}

func (o *onward) stored(place facts.ExprID) {
	if x := &o.f.Exprs[place]; x.Kind == facts.Member || x.Kind == facts.Name {
		if s := o.Resolve(o.source, place).Decl; s.Exists() && (s.Decl().Kind == facts.Field || s.Decl().Kind == facts.Variable) {
			o.kept(s)
		}
	} else if whole := o.Value(o.source, x.Operand()); x.Kind == facts.Index && o.Pointers && len(whole) == 1 {
		o.declared(whole[0].Item(0))
	}
}

func (o *onward) declared(as shape.Any) {
	o.add(shape.Destination{Way: shape.Declared, Site: o.id, Type: as})
}

func (o *onward) kept(s graph.Symbol) {
	d := shape.Destination{Way: shape.Kept, Site: o.id, Symbol: s}
	if s.Decl().Type != 0 {
		d.Type = o.Held(s)
	}
	o.add(d)
}

func (o *onward) returned() {
	stmt := o.f.StmtOf(o.id)
	function := o.source.Symbol(o.f.Runner(stmt))
	d := function.Decl()
	position := slices.Index(o.f.List(d.Returns), int32(o.id))
	if position < 0 || d.Flags&facts.Generator != 0 {
		return
	}
	to := shape.Destination{Way: shape.Returned, Site: o.id, Symbol: function}
	if d.Type != 0 {
		to.Type = o.Type(o.source, d.Type)
	}
	if count := int(d.Results) - 1; count > 1 {
		to.Type = to.Type[0].Item(position % count)
	}
	o.add(to)
}
