package lsp

import "testing"

func TestAPictureShowsUnsavedEdits(t *testing.T) {
	e := start(t, repository(t, app), nil)
	e.breakFind("store.py")
	for title, subject := range map[string]object{"Pending change": nil, "find": {"uri": e.URI("api.py"), "position": e.at("api.py", "find(db")}} {
		var got page
		must(t, e.Command(e.ctx, "faultline.picture", subject, &got))
		equal(t, "title", got.Title, title)
		equal(t, "file", got.Folder+"/api.py", e.URI("api.py"))
		contains(t, got.HTML, `"name":"GET /v1/items/{key}","kind":"route","subject":false,"score":1`, `lacks \"tenant\"`)
	}
}
