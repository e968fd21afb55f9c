package main

import (
	"errors"
	"log/slog"
	"os"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/faultline/faultline/lsp"
)

func lspCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lsp",
		Short: "Run the language server, for an editor",
		Long: `Run the language server on standard input and output. An editor starts this by itself.
It serves the folders that the editor names, or --root in their place.`,
		Example: "  faultline lsp\n  faultline lsp --root services/billing",
		Args:    cobra.NoArgs,
	}
	cmd.Flags().Bool("stdio", false, "has no effect; some editors always pass it")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		ctx, stop := untilTerminated(cmd.Context())
		defer stop()
		defer sweep(ctx)()
		narrow(os.Stdout)
		keepLanesFree()
		root, _ := cmd.Flags().GetString("root")
		err := lsp.Serve(ctx, cmd.InOrStdin(), cmd.OutOrStdout(), lsp.Options{Root: root, Version: currentVersion(), Idle: collectEarly})
		if errors.Is(err, lsp.ErrNoShutdown) {
			slog.Info(err.Error())
			return errFound
		}
		return err
	}
	return cmd
}

// keepLanesFree runs more threads than there are cores. The system lets in a thread that wakes at
// once, whereas Go's scheduler makes a keystroke or a hover wait for up to 10 ms behind other work.
func keepLanesFree() {
	const spare = 2
	if os.Getenv("GOMAXPROCS") == "" {
		runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + spare)
	}
}
