package lsp

import (
	"testing"

	"github.com/faultline/faultline/internal/ops"
)

func TestTestsOfAnUnsavedEdit(t *testing.T) {
	e := start(t, repository(t, app), nil)
	e.replace("store.py", "first()", "one()")

	for _, subject := range []object{nil, {"target": "find"}} {
		var tests ops.TestsResult
		must(t, e.Command(e.ctx, "faultline.tests", subject, &tests))
		equal(t, "arguments", tests.Arguments[ops.Pytest], []string{"tests/test_store.py"})
		equal(t, "untested", tests.Untested[0].Path, "/v1/items/{key}")
	}

	var quick, full ops.CheckResult
	must(t, e.Command(e.ctx, "faultline.check", nil, &quick))
	equal(t, "coverage that was not asked for", quick.Coverage, nil)
	must(t, e.Command(e.ctx, "faultline.check", object{"tests": true}, &full))
	equal(t, "tests", full.Coverage.Tests, 1)
}

func TestLensesCountEntryPoints(t *testing.T) {
	e := start(t, repository(t, `
-- tasks.py --
from celery import shared_task

def total(): pass

@shared_task
def bill(): total()
`), nil)
	equal(t, "lenses", e.titles("tasks.py"), map[string]string{"total": "1 caller · 1 entry point", "bill": "Celery task"})

	var found struct{ Locations []labelledLocation }
	must(t, e.Command(e.ctx, "faultline.locations", object{"target": "total", "list": "entry_points"}, &found))
	equal(t, "list", found.Locations[0].Label+": "+found.Locations[0].Detail, "task bill: bill → total")
}
