package export_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/faultline/faultline/index"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/ops"
	"github.com/faultline/faultline/internal/testenv"
)

var otherRoot = flag.String("root", "", "the `folder` of one more repository to try the recipes on")

const hard = "@hard"

// repository is an export with what Impact says of each of its symbols.
type repository struct {
	name    string
	graph   *graph.Graph
	rows    []map[string]any // of its JSON Lines
	impacts map[graph.Symbol]*ops.ImpactResult
}

func exported(t *testing.T, name, root, folder string) *repository {
	workspace, err := index.Open(root, index.Options{})
	must(t, err)
	defer workspace.Close()
	s := &ops.Service{Workspace: workspace}
	e, _, err := s.ExportGraph(t.Context(), name)
	must(t, err)
	_, err = e.CSV(filepath.Join(folder, "graph", name))
	must(t, err)
	snapshot, err := workspace.Snapshot(t.Context())
	must(t, err)

	r := &repository{name: name, graph: snapshot.Graph(), impacts: map[graph.Symbol]*ops.ImpactResult{}}
	var lines bytes.Buffer
	must(t, e.JSONLines(&lines))
	for line := range bytes.Lines(lines.Bytes()) {
		var row map[string]any
		must(t, json.Unmarshal(line, &row))
		r.rows = append(r.rows, row)
	}
	for _, file := range r.graph.Files() {
		for id := range file.Keys {
			// What has no name cannot be a target.
			symbol := file.Symbol(facts.DeclID(id))
			if impact, err := s.Impact(t.Context(), ops.ImpactRequest{Subject: ops.Subject{Target: symbol.ID()}}); err == nil && impact.Target == symbol.ID() {
				r.impacts[symbol] = impact
			}
		}
	}
	return r
}

func (r *repository) routesBehind(s graph.Symbol) (routes []string) {
	for _, route := range r.impacts[s].Routes {
		routes = append(routes, route.Method+" "+route.Path)
	}
	return routes
}

// columns returns the routes behind each table's columns.
func (r *repository) columns() map[[2]string][]string {
	routes := map[[2]string][]string{}
	for _, s := range r.graph.AllStores() {
		if name := [2]string{s.Table, s.Column}; s.Column != "" {
			routes[name] = append(routes[name], r.routesBehind(r.graph.Symbol(s.Decl))...)
		}
	}
	return routes
}

type expect func(with parameters, rows ...string)

// recipes says, by heading, what each recipe gives in one of several repositories.
var recipes = map[string]func(r *repository, all []*repository, want expect){
	"The routes behind a column": func(r *repository, _ []*repository, want expect) {
		for name, routes := range r.columns() {
			want(parameters{"repo": r.name, "tableName": name[0], "columnName": name[1]}, routes...)
		}
	},
	"The routes that write a column, and where": func(r *repository, _ []*repository, want expect) {
		if r.name == hard {
			want(parameters{"repo": hard, "tableName": "users", "columnName": "email"}, `POST /users app.py 44 user.email = "a,\"b\" \\ é"`)
		}
	},
	"The tables behind a route": func(r *repository, _ []*repository, want expect) {
		stores := r.graph.AllStores()
		for _, route := range r.graph.Routes() {
			var tables []string
			for _, s := range stores {
				if s.Column == "" && slices.Contains(r.routesBehind(r.graph.Symbol(s.Decl)), route.String()) {
					tables = append(tables, s.Table)
				}
			}
			want(parameters{"repo": r.name, "method": route.Method, "path": route.Path}, tables...)
		}
	},
	"The routes behind any symbol": func(r *repository, _ []*repository, want expect) {
		for s := range r.impacts {
			want(parameters{"repo": r.name, "id": s.ID()}, r.routesBehind(s)...)
		}
		if r.name == hard { // so that the cases stay as hard as they were meant to be
			want(parameters{"repo": hard, "id": "senders.py::Quiet.send"}, "GET /any")
			want(parameters{"repo": hard, "id": "app.py::check_token"}, "GET /raises")
			want(parameters{"repo": hard, "id": "app.py::apologise"}, "GET /raises")
			want(parameters{"repo": hard, "id": "models.py::User.email"}, "GET /sql", "POST /users")
		}
	},
	"The routes that never reach a function": func(r *repository, _ []*repository, want expect) {
		for s := range r.impacts {
			if behind := r.routesBehind(s); r.name == hard && s.Decl().Kind.Callable() {
				var others []string
				for _, route := range r.graph.Routes() {
					if !slices.Contains(behind, route.String()) {
						others = append(others, route.String())
					}
				}
				want(parameters{"repo": r.name, "id": s.ID()}, others...)
			}
		}
	},
	"What depends on a function, within three steps": func(r *repository, _ []*repository, want expect) {
		for s, impact := range r.impacts {
			var near []string
			for _, f := range impact.Functions {
				if f.Depth <= 3 && r.graph.File(f.File).Kind != graph.TestCode {
					near = append(near, f.ID)
				}
			}
			if s.Decl().Kind.Callable() {
				want(parameters{"repo": r.name, "id": s.ID()}, near...)
			}
		}
	},
	"A column that several repositories share": func(r *repository, all []*repository, want expect) {
		var rows []string
		for _, other := range all {
			for _, route := range other.columns()[[2]string{"users", "email"}] {
				rows = append(rows, other.name+" "+route)
			}
		}
		if r.name == hard {
			want(parameters{"tableName": "users", "columnName": "email"}, rows...)
		}
	},
}

func TestTheRecipesAgreeWithImpact(t *testing.T) {
	script, folder := ladybug(t), t.TempDir()
	t.Setenv("FAULTLINE_CACHE_DIR", t.TempDir())
	all := []*repository{exported(t, hard, hardCases(t), folder)}
	for _, name := range []string{"shop", "blog", "library"} {
		all = append(all, exported(t, name, filepath.Join(testenv.Root(), "examples", name), folder))
	}
	if *otherRoot != "" {
		all = append(all, exported(t, "other", *otherRoot, folder))
	}

	page := documented(t)
	questions := sameText(all)
	for title, statements := range page {
		if strings.HasPrefix(title, "Import ") {
			continue
		}
		if recipes[title] == nil || len(statements) != 1 {
			t.Fatalf("the recipe %q has no test", title)
		}
		asked, answered := 0, 0
		for _, r := range all {
			recipes[title](r, all, func(with parameters, rows ...string) {
				questions, asked, answered = append(questions, question{statements[0], with, rows}), asked+1, answered+len(rows)
			})
		}
		if t.Logf("%s: %d questions, %d rows", title, asked, answered); answered == 0 {
			t.Errorf("the test of %q expects no row", title)
		}
	}
	ask(t, script, folder, page["Import into Ladybug"], questions)
}

// sameText asks for each property of each row, which the import must leave as JSON Lines has it.
func sameText(all []*repository) (questions []question) {
	want := map[string][]string{}
	for _, r := range all {
		for _, row := range r.rows {
			match, identity := fmt.Sprintf("MATCH (x:%s) RETURN x.key", row["node"]), fmt.Sprint(row["key"])
			if row["edge"] != nil {
				match, identity = fmt.Sprintf("MATCH (a)-[x:%s]->(b) RETURN a.key, b.key", row["edge"]), fmt.Sprint(row["from"], " ", row["to"])
			}
			want[match] = append(want[match], identity)
			for name, value := range row {
				if text := match + ", x." + name; !slices.Contains([]string{"node", "key", "edge", "from", "to"}, name) {
					want[text] = append(want[text], fmt.Sprint(identity, " ", value))
				}
			}
		}
	}
	for text, rows := range want {
		questions = append(questions, question{Text: text, Want: rows})
	}
	return questions
}

func hardCases(t *testing.T) string {
	archive, err := txtar.ParseFile("testdata/hard.txtar")
	must(t, err)
	files, err := txtar.FS(archive)
	must(t, err)
	root := t.TempDir()
	must(t, os.CopyFS(root, files))
	return root
}
