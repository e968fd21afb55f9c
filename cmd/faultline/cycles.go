package main

import (
	"github.com/spf13/cobra"

	"github.com/faultline/faultline/internal/ops"
	"github.com/faultline/faultline/internal/session"
	"github.com/faultline/faultline/internal/words"
)

func cyclesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "cycles",
		Short: "List the files that import one another, and the imports to cut",
		Long: `List the files that import one another as they load, each set with few imports that would end its cycle.
Those that only close through an import in a function, or one for types, are counted apart.`,
		Args: cobra.NoArgs,
	}
	all := cmd.Flags().Bool("all", false, "also list the cycles that only close in functions or for types")
	return reporting(cmd, func(s *ops.Service, _ []string) (*ops.CyclesResult, error) {
		return ask(cmd, s, session.Cycles, struct{}{})
	}, func(p *printer, r *ops.CyclesResult) {
		p.linef(bold, "%s as files load.", words.Count(len(r.Cycles), "import cycle"))
		if later := len(r.Details) - len(r.Cycles); later > 0 && !*all {
			p.linef(dim, "%d more close only in functions or for types; --all lists them.", later)
			r.Details = r.Details[:len(r.Cycles)]
		}
		for _, c := range r.Details {
			p.cycle(c)
		}
		p.skipped(r.Skipped)
	})
}

func (p *printer) cycle(c ops.Cycle) {
	p.heading("%s", c.Summary())
	for _, file := range c.Files[:min(len(c.Files), longList)] {
		p.linef(plain, "  %s", p.path(file))
	}
	if len(c.Files) > longList {
		p.linef(dim, "  and %d more, which --json lists", len(c.Files)-longList)
	}
	var rows [][]cell
	for _, i := range c.Cut {
		rows = append(rows, []cell{{yellow, "cut"}, p.place(i.File, i.Line), {plain, "imports " + p.path(i.Target)}, {dim, i.When()}})
	}
	p.table("  ", rows)
}

func unusedCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "unused",
		Short: "List the declarations that nothing reaches",
		Long: `List the declarations that no entry point and no public API reaches. A name that an unresolved
call, a string or a template bears is left out.`,
		Args: cobra.NoArgs,
	}
	all := cmd.Flags().Bool("all", false, "also list the files that nothing imports")
	return reporting(cmd, func(s *ops.Service, _ []string) (*ops.UnusedResult, error) {
		return ask(cmd, s, session.Unused, struct{}{})
	}, func(p *printer, r *ops.UnusedResult) {
		p.linef(bold, "%s that nothing reaches.", words.Count(len(r.Unused), "declaration"))
		p.table("  ", p.declarations(r.Unused))
		p.section(words.Count(len(r.Tested), "declaration")+" that only tests reach", p.declarations(r.Tested))
		var files [][]cell
		for _, file := range r.Unimported {
			files = append(files, []cell{{plain, p.path(file)}})
		}
		if title := words.Count(len(files), "file") + " that nothing imports, and that may be loaded by name"; *all {
			p.section(title, files)
		} else if len(files) > 0 {
			p.line()
			p.linef(dim, "Not judged: %s; --all lists them.", title)
		}
		if r.Doubtful > 0 {
			p.linef(dim, "Left out: %s that an unresolved name, a string or a template may mean.", words.Count(r.Doubtful, "declaration"))
		}
		p.skipped(r.Skipped)
	})
}

func (p *printer) declarations(all []ops.Declaration) (rows [][]cell) {
	for _, d := range all {
		rows = append(rows, []cell{{plain, shortName(d.ID)}, p.place(d.File, d.Line)})
	}
	return rows
}
