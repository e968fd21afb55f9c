package export_test

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/faultline/faultline/internal/testenv"
)

var (
	heading    = regexp.MustCompile(`(?m)^#+ `)
	cypherCode = regexp.MustCompile("(?s)```cypher\n(.*?)```")
)

// documented returns the statements of docs/queries.md by their heading.
func documented(t *testing.T) map[string][]string {
	page, err := os.ReadFile(filepath.Join(testenv.Root(), "docs", "queries.md"))
	must(t, err)
	statements := map[string][]string{}
	for _, section := range heading.Split(string(page), -1) {
		title, _, _ := strings.Cut(section, "\n")
		for _, code := range cypherCode.FindAllStringSubmatch(section, -1) {
			statements[title] = append(statements[title], strings.Split(strings.TrimSuffix(code[1], ";\n"), ";\n")...)
		}
	}
	return statements
}

type parameters = map[string]string

// question is a statement with the rows that it should give, each as its cells between spaces.
type question struct {
	Text       string     `json:"text"`
	Parameters parameters `json:"parameters"`
	Want       []string   `json:"want"`
}

// ladybug returns the script that runs statements in the database. If that is not installed,
// the test is skipped, or with CI=true fails.
func ladybug(t *testing.T) string {
	folder := filepath.Join(testenv.Root(), "internal", "export", "ladybug")
	if _, err := os.Stat(filepath.Join(folder, "node_modules", "@ladybugdb", "core", "lbugjs.node")); err != nil {
		stop := t.Skipf
		if os.Getenv("CI") == "true" {
			stop = t.Fatalf
		}
		stop("Ladybug is missing: run npm run --prefix %s setup", folder)
	}
	return filepath.Join(folder, "run.mjs")
}

func TestTheLockFileNamesNoRegistry(t *testing.T) {
	lock, err := os.ReadFile(filepath.Join("ladybug", "package-lock.json"))
	must(t, err)
	if bytes.Contains(lock, []byte(`"resolved"`)) {
		t.Error("package-lock.json says where its packages came from")
	}
}

// ask runs some statements in a folder, and then checks the answer to each question.
func ask(t *testing.T, script, folder string, setUp []string, questions []question) {
	var all []question
	for _, text := range setUp {
		all = append(all, question{Text: text})
	}
	input, err := json.Marshal(append(all, questions...))
	must(t, err)
	node := exec.CommandContext(t.Context(), "node", script)
	node.Dir, node.Stdin, node.Stderr = folder, bytes.NewReader(input), t.Output()
	output, err := node.Output()
	must(t, err)
	var answers [][][]string
	must(t, json.Unmarshal(output, &answers))
	for i, q := range questions {
		var got []string
		for _, row := range answers[len(setUp)+i] {
			got = append(got, strings.Join(row, " "))
		}
		if diff := cmp.Diff(distinct(q.Want), distinct(got)); diff != "" {
			t.Errorf("%s\nwith %q (-want +got):\n%s", q.Text, q.Parameters, diff)
		}
	}
}

func distinct(rows []string) []string { return slices.Compact(slices.Sorted(slices.Values(rows))) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
