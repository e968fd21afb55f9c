package main

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/faultline/faultline/internal/ops"
	"github.com/faultline/faultline/internal/picture"
	"github.com/faultline/faultline/internal/session"
)

// drawing gives a reporting command the flag --format, with which it writes a picture in place of its report.
func drawing(cmd *cobra.Command, request func(args []string) ops.PictureRequest) *cobra.Command {
	format := cmd.Flags().String("format", "", "draw a picture in this `format`: mermaid, dot or html")
	if cmd.Flags().Lookup("all") == nil {
		cmd.Flags().Bool("all", false, "fold no cluster of a picture")
	}
	if cmd.Flags().Lookup("base") == nil {
		cmd.Flags().String("base", "", "score a picture by the change since this `ref`")
	}
	report := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		write := picture.Formats[*format]
		switch {
		case !isDrawing(cmd):
			return report(cmd, args)
		case write == nil:
			return fmt.Errorf("there is no format %q: use mermaid, dot or html", *format)
		case cmd.Flags().Changed("json"):
			return errors.New("give either --format or --json")
		}
		return withService(cmd, func(s *ops.Service) error {
			asked := request(args)
			asked.Base, _ = cmd.Flags().GetString("base")
			p, err := ask(cmd, s, session.Picture, asked)
			if err != nil {
				return err
			}
			p.Unfolded, _ = cmd.Flags().GetBool("all")
			_, err = io.WriteString(cmd.OutOrStdout(), write(p))
			return err
		})
	}
	return cmd
}

func isDrawing(cmd *cobra.Command) bool { return cmd.Flags().Changed("format") }
