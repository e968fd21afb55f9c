package lsp

import (
	"fmt"
	"path"
	"testing"
)

func (e editor) listed(a object) (all []string) {
	e.t.Helper()
	var result struct{ Locations []labelledLocation }
	must(e.t, e.Command(e.ctx, "faultline.locations", a, &result))
	for _, l := range result.Locations {
		all = append(all, fmt.Sprintf("%s:%d %s|%s", path.Base(l.URI), l.Range.Start.Line+1, l.Label, l.Detail))
	}
	return all
}

func TestEachNumberListsWhatItCounts(t *testing.T) {
	e := start(t, repository(t, app+"-- loose.py --\ndef f(x): x.find()\n"), nil)
	byTitle := map[string][]string{}
	for _, lens := range e.lenses("store.py")[:3] {
		var result struct{ Locations []labelledLocation }
		must(t, e.Call(e.ctx, "workspace/executeCommand", object{"command": "faultline.locations", "arguments": lens.Command.Arguments}, &result))
		for _, l := range result.Locations {
			byTitle[lens.Command.Title] = append(byTitle[lens.Command.Title], l.Label)
		}
	}
	equal(t, "lists", byTitle, map[string][]string{"2 callers": {"read", "test_find"}, "1 route": {"GET /v1/items/{key}"}, "1 test": {"test_find"}})
	equal(t, "unknown", e.listed(object{"target": "find", "list": "unknown"}), []string{"loose.py:1 unresolved call|"})
	equal(t, "sound", e.listed(object{"target": "find", "list": "broken"}), nil)

	e.breakFind("store.py")
	equal(t, "broken", e.listed(object{"target": "find", "list": "broken"}), []string{"api.py:7 GET /v1/items/{key}|broken: read → find"})
	if err := e.Command(e.ctx, "faultline.locations", object{"target": "find", "list": "other"}, nil); err == nil {
		t.Error("an unknown list was accepted")
	}
}

func TestStatusAndBlastRadiusFollowTheTyping(t *testing.T) {
	e := start(t, repository(t, app), object{"capabilities": object{"experimental": object{"faultlineStatus": true}}})
	latest := func() status {
		e.settle()
		all := received[status](e, statusMethod)
		return all[len(all)-1]
	}
	clean := latest()
	equal(t, "first", received[status](e, statusMethod)[0].State, "indexing")
	equal(t, "clean", clean, status{State: "ready", Routes: clean.Routes})

	e.replace("store.py", "pass", "return 1")
	e.breakFind("store.py")
	equal(t, "broken", latest(), status{State: "ready", Changes: 2, Errors: 2, BrokenRoutes: 1, Routes: clean.Routes})

	var radius struct{ Folders []radiusFolder }
	must(t, e.Command(e.ctx, "faultline.blastRadius", nil, &radius))
	worst := radius.Folders[0].Changes[0]
	equal(t, "change", fmt.Sprint(worst.Name, len(worst.Findings), worst.Summary), "find22 calls and 1 route broken")
	equal(t, "route", fmt.Sprintln(worst.Routes[0].Path, worst.Routes[0].Score, worst.Routes[0].Chain[0].Name), "/v1/items/{key} 1 read\n")

	e.replace("api.py", "/v1", "/v2")
	if latest().Routes == clean.Routes {
		t.Error("the routes' token stayed the same")
	}
}
