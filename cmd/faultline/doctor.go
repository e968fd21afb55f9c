package main

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/faultline/faultline/index"
	"github.com/faultline/faultline/internal/ops"
	"github.com/faultline/faultline/internal/session"
	"github.com/faultline/faultline/internal/words"
)

func doctorCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Show what stands in the way of full answers, and what would help",
		Long: `Show the root, the baseline, the cache, the watcher, the files that were skipped and the share of unresolved
calls by folder, each with what would help. The exit status is 0 whatever it finds.`,
		Example: "  faultline doctor\n  faultline doctor --json",
		Args:    cobra.NoArgs,
	}
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		r, err := examine(cmd)
		if err != nil {
			return err
		} else if *asJSON {
			return newEncoder(cmd.OutOrStdout()).Encode(r)
		}
		p := newPrinter(cmd.OutOrStdout(), r.Root.Path)
		showStates(p, r)
		showOmissions(p, r.Skipped)
		showCalls(p, r.Calls)
		return p.flush()
	}
	return cmd
}

// examine differs from other commands in that it watches, and goes on past a mistake in the configuration.
func examine(cmd *cobra.Command) (_ *ops.DoctorResult, err error) {
	root, err := rootOf(cmd)
	if err != nil {
		return nil, err
	}
	sweep(cmd.Context())() // before the cache is measured
	workspace, err := index.Open(root, index.Options{Changed: func() {}, Progress: progress(cmd.ErrOrStderr())})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, workspace.Close()) }()
	s := &session.Session{Service: &ops.Service{Workspace: workspace}, Version: currentVersion(), Detached: isDetached(cmd)}
	r, origin, err := session.Ask(cmd.Context(), s, session.Doctor, struct{}{})
	if err == nil {
		r.Watcher.Editor = origin.Editor
	}
	return r, err
}

// maxRows is for each list in the text. The JSON has them whole.
const maxRows = 15

func showStates(p *printer, r *ops.DoctorResult) {
	state := func(title, text string, trouble ops.Trouble) {
		for _, c := range []cell{{plain, text}, {yellow, trouble.Problem}, {dim, trouble.Advice}} {
			if c.text != "" {
				p.line(cell{bold, fmt.Sprintf("%-10s", title)}, c)
				title = ""
			}
		}
	}
	state("Root", fmt.Sprintf("%s, %s indexed", r.Root.Path, words.Count(r.Root.Files, "file")), r.Root.Trouble)
	state("Config", "", r.Config)
	state("Baseline", r.Baseline.Name, r.Baseline.Trouble)

	c, cache := r.Cache, r.Cache.Health
	if c.Bytes > 0 {
		cache += ", " + size(c.Bytes)
	}
	if c.Dir != "" {
		cache += ", in " + c.Dir
	}
	if c.AllBytes > c.Bytes {
		cache += fmt.Sprintf(", which has %s for %s", size(c.AllBytes), words.Count(c.AllRoots, "workspace"))
	}
	state("Cache", cache, c.Trouble)

	switch w := r.Watcher; {
	case r.Root.Problem != "":
	case w.Editor != "":
		state("Watcher", fmt.Sprintf("the server of %s watches %s, and may take %d of the system's watches", w.Editor, words.Count(w.Watches, "folder"), w.Limit), w.Trouble)
	default:
		state("Watcher", fmt.Sprintf("no editor is attached; a server would watch %s, and may take %d of the system's watches", words.Count(w.Watches, "folder"), w.Limit), w.Trouble)
	}
	if len(r.Skipped) == 0 && r.Root.Problem == "" {
		state("Skipped", "nothing", ops.Trouble{})
	}
}

func showOmissions(p *printer, omissions []ops.Omission) {
	var advice []string
	rows := map[string][][]cell{}
	for _, o := range omissions {
		if rows[o.Advice] == nil {
			advice = append(advice, o.Advice)
		}
		where := p.path(o.File)
		if o.Line > 0 {
			where = p.place(o.File, o.Line).text
		}
		rows[o.Advice] = append(rows[o.Advice], []cell{{plain, where}, {yellow, o.Reason}})
	}
	if len(omissions) > 0 {
		p.heading("%d skipped", len(omissions))
	}
	for _, text := range advice {
		showFirst(p, rows[text], maxRows)
		p.linef(dim, "    %s", text)
	}
}

func showCalls(p *printer, calls ops.CallsState) {
	if calls.Calls == 0 {
		return
	}
	p.heading("%d of %s unresolved (%s)", calls.Unresolved, words.Count(calls.Calls, "call"), percent(calls.Share))
	if calls.Unresolved == 0 {
		return
	}
	p.linef(plain, "With the name of a function or class here, and so perhaps a caller that answers lack: %d", calls.Namesakes)
	p.line()
	rows := [][]cell{{{dim, "Folder"}, {dim, "Share"}, {dim, "Unresolved"}, {dim, "Namesakes"}, {dim, "Mostly"}}}
	for _, f := range slices.DeleteFunc(calls.Folders, func(f ops.FolderCalls) bool { return f.Unresolved == 0 }) {
		rows = append(rows, []cell{{plain, f.Folder}, {bold, percent(f.Share)}, {plain, fmt.Sprintf("%d of %d", f.Unresolved, f.Calls)}, {plain, strconv.Itoa(f.Namesakes)}, {cyan, f.Cause}})
	}
	showFirst(p, rows, 1+maxRows)

	for _, cause := range calls.Causes {
		p.line()
		p.line(cell{cyan, cause.Cause}, cell{plain, ", " + words.Count(cause.Unresolved, "call")})
		p.linef(plain, "  %s", cause.Advice)
		rows = nil
		for _, c := range cause.Culprits {
			rows = append(rows, []cell{{bold, words.Clip([]byte(c.Name), maxPadding)}, {plain, words.Count(c.Unresolved, "call")}, p.place(c.File, c.Line)})
		}
		p.table("  ", rows)
	}
}

func showFirst(p *printer, rows [][]cell, most int) {
	if p.table("  ", rows[:min(len(rows), most)]); len(rows) > most {
		p.linef(dim, "  and %d more, which --json lists", len(rows)-most)
	}
}

func percent(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }
