package gate

import (
	"errors"
	"slices"
	"strings"

	"github.com/faultline/faultline/impact"
	"github.com/faultline/faultline/internal/ops"
)

// Policy says what fails a check. The zero value fails on errors, and on files that no longer parse.
type Policy struct {
	Warnings bool // also on warnings
	Routes   bool // also on changes that break a route's clients
	Never    bool
}

// ParsePolicy reads words such as "warning" and "route", which add up.
func ParsePolicy(names []string) (p Policy, err error) {
	for _, name := range names {
		switch strings.ToLower(strings.TrimSpace(name)) {
		case "error":
		case "warning":
			p.Warnings = true
		case "route":
			p.Routes = true
		case "never":
			p.Never = true
		default:
			return p, errors.New("it takes error, warning, route or never")
		}
	}
	if p.Never && len(names) > 1 {
		return p, errors.New("never cannot be combined with another")
	}
	return p, nil
}

// Fails gives the verdict on a result.
func (p Policy) Fails(r *ops.CheckResult) bool {
	return !p.Never && (!r.Clean() || p.Warnings && len(r.Findings) > 0 || slices.ContainsFunc(RouteChanges(r), p.refuses))
}

// refuses reports whether the change of a route fails the check. One that is not proven needs both words.
func (p Policy) refuses(c ops.Change) bool {
	return p.Routes && (c.Score == impact.Hard || p.Warnings)
}
