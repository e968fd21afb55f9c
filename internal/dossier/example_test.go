package dossier

import (
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/faultline/faultline/internal/endpoint"
	"github.com/faultline/faultline/internal/graph"
)

func TestTheShellReadsCurlsWordsAsTheyWereMeant(t *testing.T) {
	shell, err := exec.LookPath("sh")
	if err != nil {
		t.Skip("there is no POSIX shell")
	}
	const awkward = `it's "$HOME" ` + "`date`" + ` \ ; *`
	field := endpoint.Field{Name: "note", Required: true, Schema: endpoint.Schema{Type: endpoint.String, Example: awkward}}
	contract := &endpoint.Contract{Encoding: endpoint.Multipart, Security: []endpoint.Security{endpoint.Bearer(0)}}
	for _, in := range []endpoint.Place{endpoint.InHeader, endpoint.InBody} {
		contract.Take(in, field)
	}
	e := newExample(graph.Route{Method: "POST", Path: "/o'clock/$x"}, contract)
	e.finish()

	cmd := exec.CommandContext(t.Context(), shell, "-c", `curl() { printf '%s\n' "$@"; }; `+e.Curl)
	cmd.Env = []string{"BASE_URL=base", "TOKEN=a b"}
	output, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	want := []string{"-X", "POST", "base/o'clock/$x", "-H", "Authorization: Bearer a b", "-H", "note: " + awkward, "--form-string", "note=" + awkward, ""}
	if got := strings.Split(string(output), "\n"); !slices.Equal(got, want) {
		t.Errorf("%s\n got %q\nwant %q", e.Curl, got, want)
	}
}

func TestSampleStringsFitTheirPatternsAndLengths(t *testing.T) {
	for _, pattern := range []string{``, `^[A-Z]{3}-\d+$`, `^(red|green)[a-f0-9]*$`, `^\+?[1-9]\d{7,14}$`, `^[^a-z\s]+$`, `^\w+(\.\w+)+$`} {
		got := sampleString("code", &endpoint.Schema{Pattern: pattern, MinLength: new(9), MaxLength: new(16)})
		if length := utf8.RuneCountInString(got); !regexp.MustCompile(pattern).MatchString(got) || length < 9 || length > 16 {
			t.Errorf("%s: got %q", pattern, got)
		}
	}
}

func TestSampleNumbersKeepTheirBounds(t *testing.T) {
	for want, schema := range map[float64]endpoint.Schema{
		1:   {},
		18:  {Minimum: new(18.0)},
		6:   {ExclusiveMinimum: new(5.0), Maximum: new(9.0)},
		-1:  {ExclusiveMaximum: new(0.0)},
		0.5: {Minimum: new(0.25), Maximum: new(0.75)},
	} {
		if got := sampleNumber(&schema); got != want {
			t.Errorf("%s: got %v, want %v", Limits(&schema), got, want)
		}
	}
}

func TestABasicLoginUsesTheAccountThatSignedUp(t *testing.T) {
	security := endpoint.Security{Scheme: "Basic", In: endpoint.InHeader, Name: "Authorization"}
	e := newExample(graph.Route{Method: "POST", Path: "/tokens"}, &endpoint.Contract{Security: []endpoint.Security{security}})
	e.copyCredentials(&Example{Body: map[string]any{"username": "a", "password": "b"}})
	e.finish()
	if e.Headers["Authorization"] != "Basic YTpi" || !strings.HasSuffix(e.Curl, " -u 'a:b'") {
		t.Errorf("got %v and %s", e.Headers, e.Curl)
	}
}
