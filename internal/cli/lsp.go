package cli

import (
	"errors"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/tfwire/tfwire/internal/lsp"
)

func lspCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "lsp",
		Short: "Run the language server",
		Long: `Run the language server on standard input and output. An editor starts it beside
terraform-ls, for diagnostics, quick fixes, hover, definitions and completion.`,
		Example:           "  tfwire lsp    the command to give to an editor; it needs no flags",
		Args:              atMost(0),
		ValidArgsFunction: cobra.NoFileCompletions,
		PreRun:            reserveHeadroom,
		RunE: func(command *cobra.Command, _ []string) error {
			dir, _ := workDir() // the server needs none: the editor says what to check
			stream := stdio{command.InOrStdin(), command.OutOrStdout()}
			err := lsp.Serve(stream, lsp.Options{WorkDir: dir, Debounce: 100 * time.Millisecond, Poll: time.Second})
			if errors.Is(err, lsp.ErrNoShutdown) {
				return errFindings // the protocol asks for status 1 here
			}
			return err
		},
	}
	command.Flags().Bool("stdio", true, "accepted because some editors add it")
	return command
}

type stdio struct {
	io.Reader
	io.Writer
}

func (stdio) Close() error { return nil }
