package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/faultline/faultline/internal/intent"
	"github.com/faultline/faultline/internal/ops"
	"github.com/faultline/faultline/internal/session"
	"github.com/faultline/faultline/internal/words"
)

func whyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "why TARGET",
		Short:   "List the notes that cover something, and those that they serve",
		Long:    "List the notes that cover something, and those that they serve.\n\n" + targetHelp,
		Example: "  faultline why take_stock\n  faultline why 'POST /orders'",
		Args:    cobra.ExactArgs(1),
	}
	return reporting(cmd, func(s *ops.Service, args []string) (*ops.WhyResult, error) {
		return ask(cmd, s, session.Why, ops.Subject{Target: args[0]})
	}, func(p *printer, r *ops.WhyResult) {
		p.linef(dim, "%s on %s", words.Count(len(r.Notes), "note"), r.Target)
		for _, n := range r.Notes {
			p.note(n)
		}
	})
}

func (p *printer) note(n ops.Note) {
	p.line()
	p.line(cell{bold, n.Title}, cell{cyan, "  " + n.Label + "  "}, p.place(n.File, n.Line))
	if n.Summary != "" {
		p.linef(plain, "  %s", n.Summary)
	}
	for _, drift := range n.Drifts {
		p.linef(yellow, "  Stale: %s", drift)
	}
	for _, newer := range n.SupersededBy {
		p.linef(yellow, "  Superseded by %s", p.path(newer))
	}
}

func notesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "notes",
		Short: "List the notes, the requirements with no code, and the routes with no feature",
		Args:  cobra.NoArgs,
	}
	cmd.AddCommand(acceptCommand())
	return reporting(cmd, func(s *ops.Service, _ []string) (*ops.NotesResult, error) {
		return ask(cmd, s, session.Notes, struct{}{})
	}, (*printer).notes)
}

func (p *printer) notes(r *ops.NotesResult) {
	if len(r.Notes)+len(r.Mistakes) == 0 {
		p.linef(plain, `There are no notes. "faultline remember" writes one.`)
		return
	}
	var all, stale, unmet, routes, mistakes [][]cell
	for _, n := range r.Notes {
		label := n.Label
		if len(n.SupersededBy) > 0 {
			label += ", superseded"
		}
		all = append(all, []cell{{cyan, label}, {plain, n.Title}, {dim, p.path(n.File)}})
		for _, drift := range n.Drifts {
			stale = append(stale, []cell{{plain, p.path(n.File)}, {yellow, drift}})
		}
		if slices.Contains(r.Unmet, n.File) {
			unmet = append(unmet, []cell{{plain, n.Title}, {dim, p.path(n.File)}})
		}
	}
	for _, route := range r.Featureless[:min(len(r.Featureless), longList)] {
		routes = append(routes, []cell{{cyan, route.Method}, {plain, route.Path}})
	}
	if left := len(r.Featureless) - len(routes); left > 0 {
		routes = append(routes, []cell{{}, {dim, "and " + words.Count(left, "more route") + ", which --json lists"}})
	}
	for _, m := range r.Mistakes {
		mistakes = append(mistakes, []cell{p.place(m.File, m.Line), {yellow, m.Message}})
	}
	p.linef(bold, "%s", words.Count(len(all), "note"))
	p.table("  ", all)
	p.section("Stale", stale)
	p.section(words.Count(len(unmet), "requirement")+" with no code", unmet)
	p.section(words.Count(len(r.Featureless), "route")+" with no feature", routes)
	p.section(words.Count(len(mistakes), "mistake"), mistakes)
}

func acceptCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "accept [NOTE]...",
		Short: "Record in notes the contracts of the code that they cover",
		Long: `Record in notes the contracts of the code that they cover, so that they go stale when those change.
With no NOTE it takes all but those that are proposed, which must be named. It exits with 1 if any is refused.`,
		Example: "  faultline notes accept\n  faultline notes accept docs/notes/stock.md",
	}
	return reporting(cmd, func(s *ops.Service, args []string) (*ops.AcceptResult, error) {
		return s.Accept(cmd.Context(), allFromHere(s, args))
	}, func(p *printer, r *ops.AcceptResult) {
		for _, file := range r.Accepted {
			p.line(cell{green, "Accepted "}, cell{plain, p.path(file)})
		}
		for _, reason := range r.Refused {
			p.line(cell{red, "Refused  "}, cell{plain, reason})
		}
		for _, file := range r.Proposed {
			p.line(cell{yellow, "Proposed "}, cell{plain, p.path(file) + ": name it to accept it"})
		}
		p.linef(dim, "%d accepted, %d already up to date.", len(r.Accepted), len(r.Unchanged))
	})
}

func allFromHere(s *ops.Service, paths []string) []string {
	for i, path := range paths {
		paths[i] = fromHere(path, s.Workspace.Root())
	}
	return paths
}

func rememberCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "remember TITLE [TEXT]",
		Short: "Write a note",
		Long:  "Write a note, as a Markdown file in the workspace. It says so if the note is like one of a failure.",
		Example: `  faultline remember 'A queue for payments' 'It charged twice on a retry.' --outcome failed --covers charge
  faultline remember 'Checkout' --kind feature --covers 'POST /orders' --covers app/cart`,
		Args: cobra.RangeArgs(1, 2),
	}
	var request ops.RememberRequest
	flags := cmd.Flags()
	flags.StringVar((*string)(&request.Kind), "kind", string(intent.Learning), "its `kind`: requirement, feature, decision, warning, pattern or learning")
	flags.StringVar((*string)(&request.Outcome), "outcome", "", "its `outcome`: worked or failed")
	flags.StringArrayVar(&request.Covers, "covers", nil, "a `target`, folder or glob that it is about; may be repeated")
	flags.StringArrayVar(&request.Serves, "serves", nil, "a `note` that it serves; may be repeated")
	flags.StringArrayVar(&request.Supersedes, "supersedes", nil, "a `note` whose place it takes; may be repeated")
	flags.StringVar(&request.Folder, "folder", "", "the `folder` to write it in (default docs/notes)")
	flags.BoolVar(&request.Proposed, "proposed", false, "mark it as not yet accepted by a person")
	return reporting(cmd, func(s *ops.Service, args []string) (*ops.RememberResult, error) {
		request.Title, request.Text = args[0], strings.Join(args[1:], "")
		request.Serves, request.Supersedes = allFromHere(s, request.Serves), allFromHere(s, request.Supersedes)
		return s.Remember(cmd.Context(), request)
	}, func(p *printer, r *ops.RememberResult) {
		p.line(cell{green, "Wrote "}, cell{plain, p.path(r.Note.File)})
		if len(r.Resembles) > 0 {
			p.heading("This resembles what failed before")
		}
		for _, n := range r.Resembles {
			p.note(n)
		}
	})
}

func recallCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "recall [WORDS]...",
		Short:   "Rank the notes by their words, and by their nearness to some code",
		Long:    "Rank the notes by their words, and by their nearness to some code. Failures and warnings count for more, and old learnings for less.",
		Example: "  faultline recall retry payments\n  faultline recall --near charge",
	}
	var request ops.RecallRequest
	cmd.Flags().StringVar(&request.Target, "near", "", "also rank by nearness to this `target`")
	cmd.Flags().IntVar(&request.Limit, "limit", 0, "list at most this many `notes` (default 10)")
	return reporting(cmd, func(s *ops.Service, args []string) (*ops.RecallResult, error) {
		request.Query = strings.Join(args, " ")
		return ask(cmd, s, session.Recall, request)
	}, func(p *printer, r *ops.RecallResult) {
		p.linef(dim, "%d of %s", len(r.Notes), words.Count(len(r.Notes)+r.Omitted, "matching note"))
		for _, n := range r.Notes {
			p.note(n.Note)
		}
	})
}
