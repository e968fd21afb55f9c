package ops_test

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/faultline/faultline/impact"
	"github.com/faultline/faultline/index"
	"github.com/faultline/faultline/internal/dossier"
	"github.com/faultline/faultline/internal/ops"
)

func TestCases(t *testing.T) {
	t.Setenv("FAULTLINE_CACHE_DIR", t.TempDir())
	paths, err := filepath.Glob(filepath.Join("testdata", "cases", "*", "*.txtar"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("found no cases: %v", err)
	}
	for _, path := range paths {
		name := filepath.Base(filepath.Dir(path)) + "/" + strings.TrimSuffix(filepath.Base(path), ".txtar")
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := readCase(t, path)
			root := c.before.commit(t)
			s := serveCase(t, root)
			c.checkCalls(t, s)
			c.checkRoutes(t, s)
			c.checkReach(t, s)
			c.checkDossiers(t, s)
			c.checkTests(t, s)
			c.checkEntryPoints(t, s)
			if !maps.Equal(c.before, c.after) {
				c.after.write(t, root, c.before)
				s.Workspace.Refresh()
				t.Run("updated", func(t *testing.T) { c.checkFindings(t, s) })
				t.Run("reopened", func(t *testing.T) { c.checkFindings(t, serveCase(t, root)) })
			}
			c.checkSlices(t, s)
			c.checkRerun(t, s)
		})
	}
}

func serveCase(t *testing.T, root string) *ops.Service {
	t.Helper()
	workspace, err := index.Open(root, index.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := workspace.Close(); err != nil {
			t.Error(err)
		}
	})
	return &ops.Service{Workspace: workspace}
}

func (c caseFile) checkCalls(t *testing.T, s *ops.Service) {
	type site struct{ place, name string }
	targets := map[site][]string{}
	err := s.ExportCalls(t.Context(), func(call ops.CallSite) error {
		target := "none"
		if call.Target != nil {
			target = placeOf(call.Target.File, call.Target.Line)
		}
		at := site{placeOf(call.File, call.Line), call.Name}
		targets[at] = append(targets[at], target)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	markers, labels := c.before.markers(), map[string]string{"none": "none"}
	for _, m := range markers {
		if m.kind == "def" {
			if other, taken := labels[m.args[0]]; taken {
				t.Fatalf("%s: the label %s already means %s", m.place, m.args[0], other)
			}
			labels[m.args[0]] = m.place
		}
	}
	for _, m := range markers {
		if m.kind != "call" {
			continue
		}
		name, label := m.args[0], m.args[1]
		want, known := labels[label]
		if !known {
			t.Fatalf("%s: nothing has the label %s", m.place, label)
		}
		if got := slices.Compact(targets[site{m.place, name}]); !slices.Equal(got, []string{want}) {
			t.Errorf("%s: the call of %s goes to %v, want %s", m.place, name, got, want)
		}
	}
}

func (c caseFile) checkRoutes(t *testing.T, s *ops.Service) {
	want := c.header["routes:"]
	if want == nil {
		return
	}
	result, err := s.Routes(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, r := range result.Routes {
		got = append(got, routeName(r.Method, r.Path))
	}
	expectSameSet(t, "routes", got, listedRoutes(want...))
	if want := c.header["remarks:"]; want != nil {
		var got []string
		for _, r := range result.Remarks {
			got = append(got, string(r.Code)+" "+placeOf(r.File, r.Line))
		}
		expectSameSet(t, "remarks", got, listedRoutes(want...))
	}
}

func (c caseFile) checkReach(t *testing.T, s *ops.Service) {
	for _, line := range c.header["reaches "] {
		target, want, _ := strings.Cut(line, " => ")
		result, err := s.Impact(t.Context(), ops.ImpactRequest{Subject: ops.Subject{Target: target}})
		if err != nil {
			t.Errorf("impact of %s: %v", target, err)
			continue
		}
		var got []string
		for _, r := range result.Routes {
			got = append(got, routeName(r.Method, r.Path))
		}
		expectSameSet(t, "routes that reach "+target, got, listedRoutes(want))
	}
}

func (c caseFile) checkDossiers(t *testing.T, s *ops.Service) {
	for _, key := range []string{"needs ", "takes ", "gives "} {
		for _, line := range c.header[key] {
			target, want, _ := strings.Cut(line, " => ")
			result, err := s.Route(t.Context(), ops.RouteRequest{Subject: ops.Subject{Target: target}})
			if err != nil {
				t.Errorf("%s: %v", target, err)
				continue
			}
			got := dossier.Outline(result.Response, 9)
			switch key {
			case "takes ":
				got = cmp.Or(strings.Join(dossier.Takes(result.Request, 9), "; "), "none")
			case "needs ":
				var needs []string
				for _, need := range result.Needs {
					needs = append(needs, routeName(need.Method, need.Path))
				}
				expectSameSet(t, key+target, needs, listedRoutes(want))
				continue
			}
			if got != want {
				t.Errorf("%s%s:\n got %s\nwant %s", key, target, got, want)
			}
		}
	}
}

func (c caseFile) checkFindings(t *testing.T, s *ops.Service) {
	result, err := s.Check(t.Context(), ops.CheckRequest{})
	if err != nil {
		t.Fatal(err)
	}
	scores := map[string]impact.Score{}
	optional := c.after.marked("maybe")
	for _, f := range result.Findings {
		place := placeOf(f.File, f.Line)
		t.Logf("%s: %s", place, f.Message)
		if !slices.Contains(optional, place) {
			scores[place] = max(scores[place], f.Score)
		}
	}
	places := map[impact.Score][]string{}
	for place, score := range scores {
		places[score] = append(places[score], place)
	}
	expectSameSet(t, "hard findings", places[impact.Hard], c.after.marked("break"))
	expectSameSet(t, "medium findings", places[impact.Medium], c.after.marked("warn"))

	if want := c.header["changes:"]; want != nil {
		var got []string
		for _, change := range result.Changes {
			if method, path, _ := strings.Cut(change.ID, " "); change.Kind == impact.Rerouted {
				got = append(got, routeName(method, path))
			}
		}
		expectSameSet(t, "changed routes", got, listedRoutes(want...))
	}
	if want := c.header["broken:"]; want != nil {
		var got []string
		for _, r := range result.Routes {
			if r.Score == impact.Hard {
				got = append(got, routeName(r.Method, r.Path))
			}
		}
		expectSameSet(t, "broken routes", got, listedRoutes(want...))
	}
}

func (c caseFile) checkSlices(t *testing.T, s *ops.Service) {
	for _, target := range c.header["slice:"] {
		result, err := s.Slice(t.Context(), ops.SliceRequest{Subject: ops.Subject{Target: target}})
		if err != nil {
			t.Fatal(err)
		}
		want := c.after.marked("keep")
		judged := slices.Concat(want, c.after.marked("prune"))
		var got []string
		for _, file := range result.Files {
			for _, kept := range file.Kept {
				for line := kept[0]; line <= kept[1]; line++ {
					if place := placeOf(file.File, line); slices.Contains(judged, place) {
						got = append(got, place)
					}
				}
			}
		}
		expectSameSet(t, "lines of the slice", got, want)
	}
}

func listedRoutes(lists ...string) []string {
	var routes []string
	for route := range strings.SplitSeq(strings.Join(lists, ","), ",") {
		if route = strings.TrimSpace(route); route != "none" {
			routes = append(routes, routeName(strings.Fields(route)[0], strings.Fields(route)[1]))
		}
	}
	return routes
}

// routeName leaves out a last slash, to which the cases pay no heed.
func routeName(method, path string) string {
	return method + " " + cmp.Or(strings.TrimSuffix(path, "/"), "/")
}

func expectSameSet(t *testing.T, what string, got, want []string) {
	t.Helper()
	without := func(all, some []string) []string {
		return slices.DeleteFunc(slices.Sorted(slices.Values(all)), func(s string) bool { return slices.Contains(some, s) })
	}
	if missing := without(want, got); len(missing) > 0 {
		t.Errorf("%s: missing %q", what, missing)
	}
	if unexpected := without(got, want); len(unexpected) > 0 {
		t.Errorf("%s: unexpected %q", what, unexpected)
	}
}
