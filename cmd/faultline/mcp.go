package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/faultline/faultline/internal/mcp"
)

func mcpCommand() *cobra.Command {
	var mayWrite bool
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Run the MCP server, for an agent",
		Long: `Run a server of the Model Context Protocol on standard input and output. An agent starts this by itself.
Where an editor has the workspace open, answers include its unsaved buffers.`,
		Example: "  claude mcp add faultline -- faultline mcp",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, stop := untilTerminated(cmd.Context())
			defer stop()
			defer sweep(ctx)()
			root, err := rootOf(cmd)
			if err != nil {
				return err
			}
			return mcp.Serve(ctx, os.Stdin, os.Stdout, mcp.Options{Root: root, Version: currentVersion(), Detached: isDetached(cmd), MayWrite: mayWrite})
		},
	}
	cmd.Flags().BoolVar(&mayWrite, "allow-writes", false, "let the agent write notes, which are marked as proposed")
	return cmd
}
