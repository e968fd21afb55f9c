package slice

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/faultline/faultline/index"
	"github.com/faultline/faultline/internal/graph"
)

const (
	// maxMisses is how many pieces of one rank may fail to fit before the rest are not tried.
	maxMisses = 8
	// crumbShare is the part of a limit that may as well stay unused.
	crumbShare = 16
)

// cutter is the work of one slice.
type cutter struct {
	ctx         context.Context
	now, before *index.Snapshot // there is a baseline only for a change
	graph       *graph.Graph
	Options
	err error // the first, after which nothing that is made counts

	meter  meter
	pages  map[*graph.Source]*page
	broken map[*graph.Source][]label
	draft
}

// draft is one attempt to fill a limit.
type draft struct {
	queues  [rankCount][]piece
	misses  [rankCount]int
	visited map[visit]bool

	notes, footer   []string
	shown           []*page // in order of their first piece
	tokens          int
	optional        int // how many pieces it has that could be dropped
	dropped, listed []piece
}

// visit is a declaration in one role.
type visit struct {
	key  graph.Key
	role role
}

func newCutter(ctx context.Context, now *index.Snapshot, options Options) *cutter {
	options.Depth = cmp.Or(options.Depth, defaultDepth)
	return &cutter{
		ctx: ctx, now: now, graph: now.Graph(), Options: options,
		meter: meter{}, pages: map[*graph.Source]*page{}, draft: draft{visited: map[visit]bool{}},
	}
}

func (c *cutter) propose(p piece) { c.queues[p.rank] = append(c.queues[p.rank], p) }

// later puts off the search for more pieces, and owns up to them if their rank never has a turn.
func (c *cutter) later(r rank, search func()) {
	p := deferred(r, search)
	p.role = someFlow
	c.propose(p)
}

// first reports whether s has not had this role before.
func (c *cutter) first(s graph.Symbol, r role) bool {
	seen := c.visited[visit{s.Key(), r}]
	c.visited[visit{s.Key(), r}] = true
	return !seen
}

// gradually proposes as many runs as fit, from the first on. It tries all at
// once, and halves the step at each failure.
func (c *cutter) gradually(p piece, runs []run, step int) {
	if step = min(step, len(runs)); step == 0 {
		return
	}
	attempt := p
	attempt.cut = func(e *excerpt) { e.keep(runs[:step]...) }
	attempt.then = func() { c.gradually(p, runs[step:], step) }
	if step > 1 {
		attempt.instead = func() { c.gradually(p, runs, step/2) }
	}
	c.propose(attempt)
}

// finish returns the best slice of what has been proposed.
func (c *cutter) finish(fallback int) (*Slice, error) {
	start := c.draft
	c.fill(start, 0)
	least := c.compose(0)
	needed := least.Tokens + c.Reserve
	budget := cmp.Or(c.Budget, max(min(fallback+c.Reserve, defaultBudget), needed+fallback/4)) - c.Reserve

	// The words for what is dropped take room too, and are known only afterwards.
	for limit := budget; c.err == nil; {
		c.fill(start, limit)
		s := c.compose(budget / listShare)
		if s.Tokens > budget && c.optional == 0 {
			s = c.compose(0)
		}
		switch {
		case c.err != nil:
		case s.Tokens <= budget:
			s.WholeTokens = wholeTokens(c.shown)
			return s, nil
		case c.optional == 0:
			return nil, &BudgetError{budget + c.Reserve, needed}
		}
		limit = min(limit, c.tokens) - (s.Tokens - budget)
	}
	return nil, c.err
}

// fill begins again from start, and takes pieces by rank while they fit a limit.
func (c *cutter) fill(start draft, limit int) {
	for _, p := range c.shown {
		p.clear()
	}
	c.draft = start.clone()
	for p, ok := c.next(); ok && c.err == nil; p, ok = c.next() {
		switch exhausted := c.exhausted(p.rank, limit); {
		case p.rank == essential:
			c.take(p, math.MaxInt)
		case exhausted && c.has(p) && c.take(p, c.tokens):
		case exhausted:
			c.drop(p)
		case c.take(p, limit):
			c.optional++
		case p.instead != nil:
			p.instead()
		default:
			c.misses[p.rank]++
			c.drop(p)
		}
		c.err = cmp.Or(c.err, c.ctx.Err())
	}
}

func (d *draft) drop(p piece) {
	if d.dropped = append(d.dropped, p.standsFor...); p.standsFor == nil {
		d.dropped = append(d.dropped, p)
	}
}

// exhausted reports whether pieces of a rank are no longer worth a try. The
// crumbs that better pieces have left are not spent on scraps.
func (d *draft) exhausted(r rank, limit int) bool {
	outranked := slices.ContainsFunc(d.misses[:r], func(n int) bool { return n > 0 })
	return d.tokens >= limit || d.misses[r] >= maxMisses || r >= details && outranked && limit-d.tokens < limit/crumbShare
}

func (d draft) clone() draft {
	for r, queue := range d.queues {
		d.queues[r] = slices.Clip(queue)
	}
	d.visited = maps.Clone(d.visited)
	return d
}

func (d *draft) next() (piece, bool) {
	for r, queue := range d.queues {
		if len(queue) > 0 {
			d.queues[r] = queue[1:]
			return queue[0], true
		}
	}
	return piece{}, false
}

// has reports whether other pieces have brought all of p, which is then no loss.
func (c *cutter) has(p piece) bool {
	if p.role == aChange || p.of.Exists() && c.pages[p.of.Source] == nil {
		return false
	}
	var e excerpt
	p.cut(&e)
	return len(e.runs) > 0 && len(e.notes)+len(e.labels)+len(e.failing) == 0 && !slices.ContainsFunc(e.runs, func(r run) bool {
		return c.pages[r.source] == nil || !c.pages[r.source].shows(r)
	})
}

// take adds a piece, unless that would pass the limit.
func (c *cutter) take(p piece, limit int) bool {
	var e excerpt
	if p.cut(&e); c.err != nil {
		return false
	}
	touched := c.mark(&e, 1)
	total := c.tokens + c.meter.lines(e.notes) + c.meter.lines(e.footer)
	for _, page := range touched {
		total -= page.tokens
	}
	sizes := make([]int, len(touched))
	for i, page := range touched {
		sizes[i] = page.measure(c.meter, limit-total)
		if total += sizes[i]; total > limit {
			break
		}
	}
	if total > limit {
		c.mark(&e, -1)
		return false
	}

	c.tokens, c.notes = total, append(c.notes, e.notes...)
	c.footer, c.listed = append(c.footer, e.footer...), append(c.listed, p.standsFor...)
	for i, page := range touched {
		if page.tokens == 0 {
			c.shown = append(c.shown, page)
			c.proposeImports(page.Source, p.rank)
		}
		page.tokens = sizes[i]
	}
	if p.then != nil {
		p.then()
	}
	c.surround(e.anchors)
	return true
}

// mark adds an excerpt to its pages, or takes it back, and returns those to which it adds something.
func (c *cutter) mark(e *excerpt, by int32) (touched []*page) {
	touch := func(source *graph.Source) *page {
		p := c.page(c.now, source)
		if !slices.Contains(touched, p) {
			touched = append(touched, p)
		}
		return p
	}
	for _, r := range e.runs {
		if c.page(c.now, r.source).mark(r, by) {
			touch(r.source)
		}
	}
	for _, l := range e.labels {
		p := touch(l.source)
		p.labels = stack(p.labels, l, by)
	}
	for _, s := range e.failing {
		p := touch(s.source)
		p.failing = stack(p.failing, s, by)
	}
	if e.imports != nil {
		touch(e.imports).imports = by > 0
	}
	return touched
}

// page returns a file of a snapshot with its text, which is blank after an error.
func (c *cutter) page(snapshot *index.Snapshot, source *graph.Source) *page {
	if c.pages[source] == nil {
		text, err := snapshot.Text(c.ctx, source.Path)
		if err == nil && len(text) != int(source.Facts.Layout.Size) {
			err = fmt.Errorf("the text of %s is not the one that was indexed", source.Path)
		}
		if err != nil {
			c.err, text = cmp.Or(c.err, err), make([]byte, source.Facts.Layout.Size)
		}
		c.pages[source] = newPage(source, string(text))
	}
	c.pages[source].broken = c.broken[source]
	return c.pages[source]
}
