package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/faultline/faultline/internal/ops"
	"github.com/faultline/faultline/internal/query"
	"github.com/faultline/faultline/internal/session"
	"github.com/faultline/faultline/internal/words"
)

func grepCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "grep QUERY [PATH]...",
		Short: "Search by structure, with a tree-sitter query",
		Long: `Search by structure, and show each match with its function and the routes that may run it.
QUERY is a tree-sitter query, or the name of one that --list shows.`,
		Example: `  faultline grep swallowed-error --route 'POST /orders'
  faultline grep '((call function: (identifier) @f) (#eq? @f "eval"))' src
  faultline grep '(except_clause)' --tree --limit 1`,
	}
	var request ops.GrepRequest
	flags := cmd.Flags()
	flags.StringVar(&request.Language, "lang", "", "the `language`: python, typescript (also for JavaScript) or go (default: each that the query is valid in)")
	flags.StringVar(&request.Route, "route", "", "search only the code that this `route` may run")
	flags.BoolVar(&request.NoTests, "no-tests", false, "leave out test files")
	flags.BoolVar(&request.Tree, "tree", false, "show the syntax tree of each match")
	flags.IntVar(&request.Limit, "limit", ops.DefaultGrepLimit, "list at most `n` matches")
	flags.DurationVar(&request.Timeout, "timeout", ops.DefaultGrepTimeout, "stop searching after this `time`")
	file := flags.StringP("file", "f", "", "read the query from this `file`, or with - from standard input")
	list := flags.Bool("list", false, "list the named queries, or print those of the names given")

	search := reporting(cmd, func(s *ops.Service, paths []string) (*ops.GrepResult, error) {
		for _, path := range paths {
			request.Paths = append(request.Paths, fromHere(path, s.Workspace.Root()))
		}
		return ask(cmd, s, session.Grep, request)
	}, showMatches).RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		switch {
		case *list:
			return listNamed(cmd, args)
		case *file != "":
			if request.Query, err = readQuery(cmd, *file); err != nil {
				return err
			}
		case len(args) == 0:
			return errors.New("grep needs a query, or the name of one: see faultline grep --list")
		default:
			request.Query, args = args[0], args[1:]
		}
		return search(cmd, args)
	}
	return cmd
}

// fromHere takes a path as the shell does, if that names something in the workspace, and else leaves it to be taken from the root.
func fromHere(path, root string) string {
	absolute, _ := filepath.Abs(path) // if it fails, the next does
	resolved, err := filepath.EvalSymlinks(absolute)
	if relative, _ := filepath.Rel(root, resolved); err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return path
}

func readQuery(cmd *cobra.Command, name string) (string, error) {
	in := cmd.InOrStdin()
	if name != "-" {
		file, err := os.Open(name)
		if err != nil {
			return "", err
		}
		defer file.Close()
		in = file
	}
	text, err := io.ReadAll(io.LimitReader(in, 2*query.MaxLength))
	return string(text), err
}

func listNamed(cmd *cobra.Command, names []string) error {
	named := slices.DeleteFunc(query.AllNamed(), func(n query.Named) bool { return len(names) > 0 && !slices.Contains(names, n.Name) })
	if len(named) == 0 {
		return fmt.Errorf("there is no named query %s: see faultline grep --list", names[0])
	}
	if asJSON, _ := cmd.Flags().GetBool("json"); asJSON {
		return newEncoder(cmd.OutOrStdout()).Encode(map[string]any{"queries": named})
	}
	p := newPrinter(cmd.OutOrStdout(), "")
	var rows [][]cell
	for _, n := range named {
		if len(names) == 0 {
			rows = append(rows, []cell{{bold, n.Name}, {cyan, n.Language}, {plain, n.Finds}})
		} else {
			fmt.Fprintf(p.out, "; %s, for %s\n%s\n", n.Name, n.Language, n.Query)
		}
	}
	p.table("", rows)
	return p.flush()
}

// How many of a match's routes, and of the files that were cut short, are named for people.
const (
	routesShown = 3
	cutsShown   = 10
)

func showMatches(p *printer, r *ops.GrepResult) {
	for i, m := range r.Matches {
		if i == 0 || m.Function != r.Matches[i-1].Function {
			if i > 0 {
				p.line()
			}
			p.line(cell{bold, shortName(m.Function.ID)}, cell{cyan, someRoutes(m.Routes)})
		}
		p.line(cell{dim, fmt.Sprintf("  %s:%d:%d  ", p.path(m.File), m.Line, m.Column)}, cell{plain, oneLine(m.Text)})
		for _, c := range m.Captures {
			p.line(cell{green, "    @" + c.Name + " "}, cell{plain, words.Clip([]byte(oneLine(c.Text)), 100)})
		}
		for line := range strings.Lines(m.Tree) {
			p.linef(dim, "    %s", strings.TrimSuffix(line, "\n"))
		}
	}
	if len(r.Matches) > 0 {
		p.line()
	}
	p.line(cell{bold, countMatches(len(r.Matches) + r.Omitted)}, cell{dim, fmt.Sprintf("  %s searched%s", words.Count(r.Searched, "file"), inLanguages(r.Languages))})
	if r.Omitted > 0 {
		p.linef(yellow, "%d left out by --limit", r.Omitted)
	}
	if r.Unsearched > 0 {
		p.linef(yellow, "Time ran out with %s still to search: raise --timeout, or narrow the search", words.Count(r.Unsearched, "file"))
	}
	var rows [][]cell
	for _, f := range r.Cut[:min(len(r.Cut), cutsShown)] {
		rows = append(rows, []cell{{plain, p.path(f.File)}, {yellow, f.Reason}})
	}
	if p.section("The search was cut short in "+words.Count(len(r.Cut), "file"), rows); len(r.Cut) > cutsShown {
		p.linef(dim, "  and %d more, which --json lists", len(r.Cut)-cutsShown)
	}
	p.skipped(r.Skipped)
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func someRoutes(routes []string) string {
	switch {
	case len(routes) == 0:
		return ""
	case len(routes) > routesShown:
		return fmt.Sprintf("  %s and %d more", strings.Join(routes[:routesShown-1], ", "), len(routes)-routesShown+1)
	}
	return "  " + strings.Join(routes, ", ")
}

func countMatches(n int) string {
	if n == 1 {
		return "1 match"
	}
	return fmt.Sprintf("%d matches", n)
}

func inLanguages(languages []string) string {
	if len(languages) == 0 {
		return ""
	}
	return " (" + strings.Join(languages, ", ") + ")"
}
