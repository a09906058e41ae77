package cli

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/tfwire/tfwire/project"
)

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "version",
		Short:             "Print the version",
		Args:              atMost(0),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(command *cobra.Command, _ []string) error {
			_, err := io.WriteString(command.OutOrStdout(), versionLine())
			return err
		},
	}
}

func versionLine() string { return project.Name + " " + project.Version() + "\n" }
