// Faultline shows what an edit breaks: the calls that now fail, and the HTTP
// routes and columns behind them.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"
)

// version is set when a release is built.
var version string

// The exit codes.
const (
	exitFine     = 0
	exitFound    = 1
	exitCouldNot = 2
)

// errFound ends a command whose result has already said what is wrong.
var errFound = errors.New("the check found something")

func main() {
	paceCollector()
	os.Exit(run(os.Args[1:], os.Stdout, os.Stderr))
}

func run(args []string, stdout, stderr io.Writer) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	slog.SetDefault(slog.New(slog.NewTextHandler(stderr, nil)))

	root := rootCommand()
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
	switch err := root.ExecuteContext(ctx); {
	case err == nil:
		return exitFine
	case errors.Is(err, errFound):
		return exitFound
	case errors.Is(err, context.Canceled):
		return exitCouldNot
	default:
		fmt.Fprintln(stderr, "faultline:", err)
		return exitCouldNot
	}
}

// untilTerminated is for servers. Left alone, SIGTERM or SIGPIPE would end one before it has written its cache.
// The latter is no reason to stop at all: it also comes from a socket whose other end has left.
func untilTerminated(ctx context.Context) (context.Context, context.CancelFunc) {
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	return signal.NotifyContext(ctx, syscall.SIGTERM)
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "faultline",
		Short: "See what an edit breaks",
		Long: `Faultline shows what an edit breaks: the calls that now fail, the HTTP routes and
columns behind them, and the few lines needed to fix each. It reads source only.

Exit status: 0 fine, 1 the check found something, 2 it could not run.`,
		Example: `  faultline check                       what have my edits broken?
  faultline impact Product.price_cents  what depends on this?
  faultline slice app/orders.py:42      the lines needed to fix this finding`,
		Version:       currentVersion(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetVersionTemplate("faultline {{.Version}}\n")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w\nRun '%s --help' for usage", err, cmd.CommandPath())
	})
	root.PersistentFlags().String("root", "", "the workspace `folder` (default: the enclosing git work tree, else the current folder)")
	root.PersistentFlags().Bool("no-attach", false, "read the disk, even if an editor has the workspace open")
	root.AddCommand(
		lspCommand(), mcpCommand(), checkCommand(), fixCommand(), impactCommand(), testsCommand(), sliceCommand(), routesCommand(), routeCommand(),
		searchCommand(), grepCommand(), traceCommand(), pathCommand(), cyclesCommand(), unusedCommand(), overviewCommand(),
		whyCommand(), notesCommand(), recallCommand(), rememberCommand(), judgeCommand(), conflictsCommand(),
		clustersCommand(), indexCommand(), exportCommand(), doctorCommand(), cacheCommand(), versionCommand(),
	)
	return root
}

func currentVersion() string {
	if info, ok := debug.ReadBuildInfo(); version == "" && ok {
		return info.Main.Version
	}
	return version
}

func versionCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "version", Short: "Print the version", Args: cobra.NoArgs}
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if *asJSON {
			return newEncoder(cmd.OutOrStdout()).Encode(map[string]string{"version": currentVersion()})
		}
		_, err := fmt.Fprintln(cmd.OutOrStdout(), "faultline", currentVersion())
		return err
	}
	return cmd
}
