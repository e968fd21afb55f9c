package main

import (
	"bufio"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/faultline/faultline/internal/ops"
	"github.com/faultline/faultline/internal/words"
)

func exportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "export --format calls|jsonl|csv",
		Short: "Write the call sites, or the whole graph, for other tools",
		Long: `Write what is on disk, for other tools:

  calls  every call site, as a line of JSON
  jsonl  every node and edge of the graph, as a line of JSON
  csv    the same graph as a folder of files, for the importers of Neo4j and Ladybug`,
		Example: `  faultline export --format calls | jq 'select(.status == "unresolved")'
  faultline export --format csv --out graph/shop`,
		Args: cobra.NoArgs,
	}
	format := cmd.Flags().String("format", "calls", "the `format`: calls, jsonl or csv")
	folder := cmd.Flags().String("out", "", "the `folder` for csv")
	repo := cmd.Flags().String("repo", "", "the `name` that tells this repository from others in one database (default: that of the root)")
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		switch {
		case !slices.Contains([]string{"calls", "jsonl", "csv"}, *format):
			return fmt.Errorf("there is no format %q: use calls, jsonl or csv", *format)
		case *format == "csv" && *folder == "":
			return errors.New("csv is a folder of files: name one with --out")
		case *format != "csv" && *folder != "":
			return fmt.Errorf("--out is for csv: %s goes to standard output", *format)
		case *format == "calls":
			return withService(cmd, func(s *ops.Service) error { return exportCalls(cmd, s) })
		}
		return withService(cmd, func(s *ops.Service) error {
			graph, skipped, err := s.ExportGraph(cmd.Context(), *repo)
			if err != nil {
				return err
			}
			remarks := newPrinter(cmd.ErrOrStderr(), s.Workspace.Root())
			if remarks.skipped(skipped); *format == "jsonl" {
				return errors.Join(graph.JSONLines(cmd.OutOrStdout()), remarks.flush())
			}
			written, err := graph.CSV(*folder)
			if err == nil && *asJSON {
				err = newEncoder(cmd.OutOrStdout()).Encode(written)
			} else if err == nil {
				_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s and %s written to %s\n", words.Count(written.Nodes, "node"), words.Count(written.Edges, "edge"), *folder)
			}
			return errors.Join(err, remarks.flush())
		})
	}
	return cmd
}

func exportCalls(cmd *cobra.Command, s *ops.Service) error {
	out := bufio.NewWriter(cmd.OutOrStdout())
	encoder := newEncoder(out)
	if err := s.ExportCalls(cmd.Context(), func(site ops.CallSite) error { return encoder.Encode(site) }); err != nil {
		return err
	}
	return out.Flush()
}
