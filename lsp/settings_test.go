package lsp

import (
	"testing"

	"github.com/faultline/faultline/internal/ops"
)

func (e editor) configure(settings object) {
	e.t.Helper()
	e.notify("workspace/didChangeConfiguration", object{"settings": object{"faultline": settings}})
}

func TestSettingsApplyWithoutARestart(t *testing.T) {
	e := start(t, repository(t, app), object{"initializationOptions": object{"lenses": "off"}})
	e.breakFind("store.py")
	equal(t, "off", e.titles("store.py"), map[string]string{})

	e.configure(object{"lenses": "changed", "exclude": []string{"tests"}})
	equal(t, "changed", e.titles("store.py"), map[string]string{"find": "1 call broken · 1 route broken"})
	e.expectErrors("api.py:8")

	e.configure(object{})
	e.expectErrors(callsOfFind...)
	equal(t, "as at the start", e.titles("store.py"), map[string]string{})
}

func TestTheSliceBudgetIsADefault(t *testing.T) {
	e := start(t, repository(t, app), object{"initializationOptions": object{"faultline": object{"sliceBudget": 120}}})
	var small, large ops.SliceResult
	must(t, e.Command(e.ctx, "faultline.slice", object{"target": "find"}, &small))
	must(t, e.Command(e.ctx, "faultline.slice", object{"target": "find", "budget": 5000}, &large))
	if small.Tokens > 120 || large.Tokens <= 120 {
		t.Errorf("the slices have %d and %d tokens", small.Tokens, large.Tokens)
	}
}

func TestSettingsAreAskedForBeforeIndexing(t *testing.T) {
	e := connect(t, repository(t, app), Options{})
	e.Settings = object{"exclude": []string{"tests"}}
	e.initialize(object{"capabilities": object{"workspace": object{
		"configuration": true, "didChangeConfiguration": object{"dynamicRegistration": true},
	}}})
	e.breakFind("store.py")
	e.expectErrors("api.py:8")
	must(t, e.WaitForMessages(e.ctx, "client/registerCapability", 1))

	e.notify("workspace/didChangeConfiguration", object{"settings": nil})
	e.settle()
	equal(t, "requests", len(e.Received("workspace/configuration")), 2)
}

func TestABadSettingIsNamedAndSpoilsNoOther(t *testing.T) {
	e := start(t, repository(t, app), object{"initializationOptions": object{"lenses": "some", "exclude": []string{"tests"}, "base": nil}})
	equal(t, "lens", e.titles("store.py")["find"], "1 caller · 1 route")
	equal(t, "messages", e.messages(), []string{`Faultline: the setting lenses is ignored: it must be "all", "changed" or "off", not "some"`})
}
