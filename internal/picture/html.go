package picture

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"strings"
)

//go:embed web/page.html web/page.css web/src/*.js
var web embed.FS

// HTML returns a picture as a page that needs no other file.
func HTML(p *Picture) string {
	// Marshal escapes "<", so nothing in the data can end its element. It cannot fail on these types.
	data, _ := json.Marshal(struct {
		*Picture
		Columns layout `json:"columns"`
	}{p, p.layOut()})
	style, script := asset("page.css"), asset("src/model.js", "src/geometry.js", "src/board.js", "src/details.js", "src/page.js")
	policy := fmt.Sprintf("default-src 'none'; base-uri 'none'; form-action 'none'; style-src %s; script-src %s", hashOf(style), hashOf(script))
	return strings.NewReplacer(
		"{{policy}}", policy, "{{title}}", html.EscapeString(printable(p.Title)), "{{style}}", style, "{{data}}", string(data), "{{script}}", script,
	).Replace(asset("page.html"))
}

// asset joins some files, with the line ends that a browser takes its hashes of.
func asset(names ...string) string {
	var all strings.Builder
	for _, name := range names {
		text, err := web.ReadFile("web/" + name)
		if err != nil {
			panic(err)
		}
		all.Write(text)
	}
	return strings.ReplaceAll(all.String(), "\r\n", "\n")
}

func hashOf(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
