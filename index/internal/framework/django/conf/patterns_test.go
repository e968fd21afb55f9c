package conf

import (
	"slices"
	"testing"
)

func TestExpression(t *testing.T) {
	for pattern, want := range map[string][]string{
		`^$`:                               {""},
		`^a/(?P<year>[0-9]{4})/?$`:         {"a/{year}/"},
		`^a/(\d+)/(\w+)\Z`:                 {"a/{arg1}/{arg2}"},
		`^a/(?P<id>\\d+)\\.json$`:          {"a/{id}.json"},
		`^robots.txt$`:                     {"robots.txt"},
		`^a/(?:page-(?P<page>\d+)/)?$`:     {"a/page-{page}/", "a/"},
		`^a/(page-(?P<page>\d+)/)?$`:       {"a/page-{page}/", "a/"},
		`^(?:login|logout)/$`:              {"login/", "logout/"},
		`^(?P<kind>(a|b)c)/`:               {"{kind}/"},
		`^(?!api/).*$`:                     {"{*}"},
		`^v[0-9][a-z]+/`:                   {"v{*}/"},
		`^{?}/a$`:                          {"{?}/a"},
		`^(?P<a>x)/(?P=a)$`:                {"{?}"},
		`^a(?:/b)?(?:/c)?(?:/d)?(?:/e)?/(`: {"{?}"},
	} {
		if got := Expression(pattern); !slices.Equal(got, want) {
			t.Errorf("%s gives %q, want %q", pattern, got, want)
		}
	}
}
