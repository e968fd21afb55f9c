package source

import (
	"context"
	"time"
)

// pollLimits keep polling cheap.
type pollLimits struct {
	first, last time.Duration // the pause doubles from the one to the other, and then polling stops
	restPerWork int           // no pause is shorter than this many polls take
}

// poller says when to list the files that cannot be watched.
type poller struct {
	limits pollLimits
	rounds int // since the user last did anything
	cost   time.Duration
	timer  <-chan time.Time
}

// Stir says that the user is at work. A watcher that polls does so less and less often without that.
func (w *Watcher) Stir() {
	if w.Watching().Polling {
		signal(w.stirred)
	}
}

func (p *poller) hasten() {
	if p.rounds > 0 {
		p.rounds, p.timer = 0, nil
	}
}

// due returns nil if no poll is to come.
func (p *poller) due(polling bool) <-chan time.Time {
	pause := max(p.limits.first, p.cost*time.Duration(p.limits.restPerWork)) << p.rounds
	switch {
	case !polling:
		p.rounds, p.timer = 0, nil
	case p.timer == nil && (p.rounds == 0 || pause <= p.limits.last):
		p.timer = time.After(pause)
	}
	return p.timer
}

func (p *poller) run(poll func()) {
	began := time.Now()
	poll()
	p.rounds, p.cost, p.timer = p.rounds+1, time.Since(began), nil
}

func (k *tracker) poll(ctx context.Context) Change {
	c := k.relist(ctx)
	c.Git, c.Config = true, k.configChanged()
	c.Rescan = c.Rescan || c.Config
	return c
}

// relist lists the files and reports what differs, so that the index is not held up where nothing does.
func (k *tracker) relist(ctx context.Context) (c Change) {
	entries, err := k.tree.List(ctx)
	if err != nil {
		return Change{}
	}
	c.Rescan = !k.ready || len(entries) != len(k.listed)
	for _, entry := range entries {
		switch stamp, listed := k.listed[entry.Path]; {
		case !listed:
			c.Rescan = true
		case stamp != entry.Stamp || stamp == Stamp{}:
			k.listed[entry.Path] = entry.Stamp
			c.Paths = append(c.Paths, entry.Path)
		}
	}
	return c
}
