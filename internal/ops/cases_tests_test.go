package ops_test

import (
	"strings"
	"testing"

	"github.com/faultline/faultline/internal/ops"
)

func listed(list string) []string {
	if list == "none" {
		return nil
	}
	return strings.Split(list, ", ")
}

func testsOf(t *testing.T, s *ops.Service, target string) (result *ops.TestsResult, names []string) {
	t.Helper()
	result, err := s.Tests(t.Context(), ops.TestsRequest{Subject: ops.Subject{Target: target}})
	if err != nil {
		t.Fatalf("tests of %q: %v", target, err)
	}
	for _, test := range result.Tests {
		names = append(names, strings.TrimPrefix(test.ID, test.File+"::"))
	}
	return result, names
}

func (c caseFile) checkTests(t *testing.T, s *ops.Service) {
	for _, line := range c.header["tests "] {
		target, want, _ := strings.Cut(line, " => ")
		_, got := testsOf(t, s, target)
		expectSameSet(t, "tests that reach "+target, got, listed(want))
	}
	for _, line := range c.header["untested "] {
		target, want, _ := strings.Cut(line, " => ")
		result, _ := testsOf(t, s, target)
		var got, unknown []string
		for _, r := range result.Untested {
			got = append(got, routeName(r.Method, r.Path))
		}
		expectSameSet(t, "untested routes of "+target, got, listedRoutes(want))
		for _, r := range result.UnknownRequests {
			unknown = append(unknown, placeOf(r.File, r.Line))
		}
		expectSameSet(t, "unmatched requests", unknown, c.before.marked("unmatched"))
	}
}

func (c caseFile) checkRerun(t *testing.T, s *ops.Service) {
	for _, want := range c.header["rerun:"] {
		_, got := testsOf(t, s, "")
		expectSameSet(t, "tests that reach the edit", got, listed(want))
	}
}

func (c caseFile) checkEntryPoints(t *testing.T, s *ops.Service) {
	for _, line := range c.header["entries "] {
		target, want, _ := strings.Cut(line, " => ")
		result, err := s.Impact(t.Context(), ops.ImpactRequest{Subject: ops.Subject{Target: target}})
		if err != nil {
			t.Fatalf("impact of %s: %v", target, err)
		}
		var got []string
		for _, e := range result.Entries {
			got = append(got, e.Kind+" "+e.Name)
		}
		expectSameSet(t, "entry points that reach "+target, got, listed(want))
	}
}
