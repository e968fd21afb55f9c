package main

import (
	"regexp"
	"strings"
	"testing"
)

func TestEntrances(t *testing.T) {
	const code, page, framework, orm, standard = "/app/a.py", "/app/a.html", "/site-packages/flask/app.py", "/site-packages/orm/a.py", "/lib/threading.py"
	l := layout{map[string]bool{code: true, page: true}, ".py", regexp.MustCompile(`/flask/`)}
	for name, c := range map[string]struct {
		stack []string
		want  entrance
	}{
		"a handler":                   {[]string{code, framework, standard}, direct},
		"a handler behind a guard":    {[]string{code, orm, framework}, direct},
		"a handler behind middleware": {[]string{code, framework, code, framework}, direct},
		"a thread":                    {[]string{code, standard}, direct},
		"a key for sorting":           {[]string{code, standard, code, framework}, direct},
		"a listener":                  {[]string{code, orm, code, framework}, asCallback},
		"what a listener calls":       {[]string{code, code, orm, code, framework}, asCallback},
		"what a page calls":           {[]string{code, code, page, orm, code, framework}, fromTemplate},
	} {
		if got := l.entranceOf(c.stack); got != c.want {
			t.Errorf("%s: got entrance %d, want %d", name, got, c.want)
		}
	}
}

func TestScores(t *testing.T) {
	on := func(function string) pair { return pair{function, "GET /"} }
	results := []result{{
		name: "app", routes: 1, requests: 2,
		ran:       map[pair]entrance{on("a"): direct, on("b"): direct, on("hidden"): direct, on("shown"): fromTemplate, on("listener"): asCallback},
		predicted: map[pair]bool{on("a"): true, on("b"): true, on("listener"): true, {"a", "POST /"}: true, {"listener", "POST /"}: true},
	}}
	report := table(results) + differences(results)
	for _, want := range []string{"| app | 1 | 2 | 1 | 1 | 1 | 3 | 1 | 2 | 0.667 | 1.33 |", "app, missed: `hidden` on 1: GET /"} {
		if !strings.Contains(report, want) {
			t.Errorf("no %q in:\n%s", want, report)
		}
	}
}
