package lsp

import (
	"strconv"
	"strings"

	"github.com/faultline/faultline/impact"
	"github.com/faultline/faultline/internal/fingerprint"
)

const statusMethod = "faultline/status"

// status sums up all folders, for a status bar.
type status struct {
	State        string `json:"state"` // indexing or ready
	Changes      int    `json:"changes"`
	Errors       int    `json:"errors"`
	Warnings     int    `json:"warnings"`
	BrokenRoutes int    `json:"brokenRoutes"`
	Unparsed     int    `json:"unparsed"`
	// Routes changes whenever the list of routes does, or their places.
	Routes  string `json:"routes"`
	Problem string `json:"problem,omitempty"`
}

// announce tells a client that asked for it. It does so after every update, as
// the same counts may stand for other places.
func (s *server) announce() {
	if !s.client.Capabilities.Experimental.FaultlineStatus {
		return
	}
	s.announcing.Lock() // so that the last to be sent is the latest
	defer s.announcing.Unlock()
	now := status{State: "ready"}
	var routes uint64
	var problems []string
	for _, f := range s.allFolders() {
		v := f.latest()
		if v == nil {
			now.State = "indexing"
			continue
		}
		if v.problem != "" {
			problems = append(problems, v.problem)
		}
		for _, route := range v.graph.Routes() {
			routes = fingerprint.Mix(routes+fingerprint.String(route.Method), fingerprint.String(route.Path)+uint64(route.Handler))
			if handler := v.graph.Symbol(route.Handler); handler.Exists() {
				routes += uint64(handler.Line())
			}
		}
		if v.report != nil {
			now.add(v.report)
			now.Errors += len(v.violations)
		}
	}
	now.Routes, now.Problem = strconv.FormatUint(routes, 36), strings.Join(problems, "\n")
	s.client.notify(statusMethod, now)
}

func (s *status) add(report *impact.Report) {
	s.Changes += len(report.Changes)
	s.Unparsed += len(report.Unparsed)
	for _, f := range report.Findings {
		if f.Score == impact.Hard {
			s.Errors++
		} else {
			s.Warnings++
		}
	}
	for _, route := range report.Routes {
		if route.Score == impact.Hard {
			s.BrokenRoutes++
		}
	}
}
