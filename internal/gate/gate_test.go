package gate

import (
	"bytes"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"github.com/xeipuuv/gojsonschema"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"

	"github.com/faultline/faultline/impact"
	"github.com/faultline/faultline/internal/ops"
)

// awkward has texts that mean something in one of the formats.
var awkward = []string{
	"plain", "a`b", "`", "``a`` `b", strings.Repeat("`", 90), "a|b", "100%0A", "a\n::error::b\r\n# c", "a::b,c", "@someone", "#12 GH-3", ":smile:",
	"<img src=x>", "</details>", "<!--", "&amp;", "[a](b)", "{0} {id}", "__init__", "*a* ~~b~~", `a\`, "$x$", "www.example.com", "é 名 \u202e",
}

// checkOf returns a check in which all that comes from the workspace has a text in it.
func checkOf(text string) Check {
	file := text + ".py"
	cause := ops.Change{Declaration: ops.Declaration{ID: file + "::" + text, File: file, Line: 1}, Kind: impact.Result, Score: impact.Hard, Detail: "now " + text}
	route := ops.Change{Declaration: ops.Declaration{ID: "GET /" + text, File: file, Line: 2}, Kind: impact.Rerouted, Score: impact.Hard, Now: "GET /v2/" + text}
	finding := ops.Finding{
		File: file, Line: 3, Column: 5, EndLine: 3, EndColumn: 9, Score: impact.Hard, Code: "missing-await", Message: text + " fails", Cause: cause.ID,
		Steps: []ops.Step{{File: file, Line: 1, Text: text}},
	}
	silenced := finding
	silenced.Code, silenced.Reason = "code-of-the-future", text
	return Check{Folder: "api", Version: "v1", CheckResult: &ops.CheckResult{
		Changes: []ops.Change{cause, route}, Findings: []ops.Finding{finding}, Silenced: []ops.Finding{silenced},
		Routes: []ops.ScoredRoute{{Method: "GET", Path: "/" + text, Score: impact.Hard}},
		Base:   text, Unparsed: []string{file}, Skipped: []ops.Skipped{{File: file, Reason: text}}, Bounded: []string{cause.ID},
	}}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func written(write func(io.Writer, Check) error, c Check) string {
	var out strings.Builder
	return must(&out, write(&out, c)).String()
}

// officialSchema reads the schema from the source of a module that carries it.
// That module's own validation sees only what survives its decoding.
func officialSchema() *gojsonschema.Schema {
	dir := must(exec.Command("go", "list", "-f", "{{.Dir}}", reflect.TypeFor[sarif.Report]().PkgPath()).Output())
	source := string(must(os.ReadFile(filepath.Join(string(bytes.TrimSpace(dir)), "schema.go"))))
	return must(gojsonschema.NewSchema(gojsonschema.NewStringLoader(source[strings.Index(source, "`")+1 : strings.LastIndex(source, "`")])))
}

func TestSARIFIsValid(t *testing.T) {
	schema := officialSchema()
	checks := []Check{{CheckResult: new(ops.CheckResult)}}
	for _, text := range awkward {
		checks = append(checks, checkOf(text))
	}
	for _, c := range checks {
		for _, problem := range must(schema.Validate(gojsonschema.NewStringLoader(written(WriteSARIF, c)))).Errors() {
			t.Errorf("%q: %s", c.Base, problem)
		}
	}
}

func sarifResults(c Check) []*sarif.Result {
	return must(sarif.FromString(written(WriteSARIF, c))).Runs[0].Results
}

func TestSARIFResults(t *testing.T) {
	const text = "a:b {0} [x](1) #é"
	results := sarifResults(checkOf(text))
	first, last := results[0], results[len(results)-1]
	uri := must(url.Parse(*first.Locations[0].PhysicalLocation.ArtifactLocation.URI))
	for _, pair := range [][2]any{
		{*first.Message.Text, `a:b {{0}} \[x\](1) #é fails`},
		{uri.Path, "api/" + text + ".py"},
		{*first.RelatedLocations[0].PhysicalLocation.Region.StartLine, 1},
		{len(first.CodeFlows[0].ThreadFlows[0].Locations), 2},
		{len(first.Suppressions), 0},
		{*last.Suppressions[0].Justification, text},
	} {
		if pair[0] != pair[1] {
			t.Errorf("got %v, want %v", pair[0], pair[1])
		}
	}
}

func TestFingerprintsOutliveMovingLines(t *testing.T) {
	c := checkOf("a")
	want := sarifResults(c)[0].PartialFingerprints
	c.Findings[0].Line, c.Findings[0].Message = 40, "reworded"
	c.Findings = append(c.Findings, c.Findings[0])
	got := sarifResults(c)
	if len(want) == 0 || !reflect.DeepEqual(got[0].PartialFingerprints, want) || reflect.DeepEqual(got[1].PartialFingerprints, want) {
		t.Errorf("got %v and %v, want only the first to be %v", got[0].PartialFingerprints, got[1].PartialFingerprints, want)
	}
}

func TestEachDocumentedCodeHasARule(t *testing.T) {
	_, doc, _ := strings.Cut(string(must(os.ReadFile(filepath.Join("..", "..", "docs", "impact.md")))), "| Code |")
	table, _, _ := strings.Cut(doc, "\n\n")
	rows := regexp.MustCompile("(?m)^\\| `([a-z-]+)`").FindAllStringSubmatch(table, -1)
	if len(rows) == 0 {
		t.Fatal("docs/impact.md has no table of codes")
	}
	for _, row := range rows {
		if _, ok := rules[row[1]]; !ok {
			t.Errorf("rules.go lacks %s", row[1])
		}
	}
}

func TestAnnotationsStayText(t *testing.T) {
	command := regexp.MustCompile(`^::(?:error|warning) file=([^,:]*),line=\d+,(?:col=5,endColumn=9,)?title=[^,:]*::(.*)$`)
	for _, text := range awkward {
		lines := strings.Split(written(WriteGitHub, checkOf(text)), "\n")
		if want := strings.Count(written(WriteGitHub, checkOf("a")), "\n") + 1; len(lines) != want {
			t.Fatalf("%q makes %d lines, want %d", text, len(lines), want)
		}
		parts := command.FindStringSubmatch(lines[0])
		if parts == nil || must(url.PathUnescape(parts[1])) != "api/"+text+".py" || !strings.Contains(must(url.PathUnescape(parts[2])), visible(text)+" fails\n") {
			t.Errorf("%q makes %q", text, lines[0])
		}
	}
}

func TestMarkdownStaysText(t *testing.T) {
	spans, tags := regexp.MustCompile(`<code>[^<]*</code>`), regexp.MustCompile(`<[^>]*>`)
	active := regexp.MustCompile("[@#$`\\\\]|:smile:|GH-3|www|&amp;")
	outsideCode := func(text string) string {
		var out strings.Builder
		renderer := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(html.WithUnsafe()))
		must(0, renderer.Convert([]byte(written(WriteMarkdown, checkOf(text))), &out))
		return spans.ReplaceAllString(out.String(), "")
	}
	want := tags.FindAllString(outsideCode("a"), -1)
	for _, text := range awkward {
		if page := outsideCode(text); !reflect.DeepEqual(tags.FindAllString(page, -1), want) || active.MatchString(page) {
			t.Errorf("%q makes:\n%s", text, page)
		}
	}
}

func TestMarkdownFitsAComment(t *testing.T) {
	c := Check{CheckResult: new(ops.CheckResult)}
	for i := range 30 {
		part := checkOf(fmt.Sprint(i, strings.Repeat(" 😀`", 500)))
		c.Changes, c.Routes, c.Silenced = append(c.Changes, part.Changes...), append(c.Routes, part.Routes...), append(c.Silenced, part.Silenced...)
		for range 30 {
			c.Findings = append(c.Findings, part.Findings...)
		}
	}
	got := written(WriteMarkdown, c)
	if len(got) > maxSummary {
		t.Errorf("the summary has %d bytes", len(got))
	}
	for _, want := range []string{"900 errors", "more findings", "more changes, with", "more routes", "cut short"} {
		if !strings.Contains(got, want) {
			t.Errorf("the summary lacks %q", want)
		}
	}
}
