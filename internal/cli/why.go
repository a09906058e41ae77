package cli

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"
)

func whyCommand() *cobra.Command {
	var flags settingsFlags
	command := &cobra.Command{
		Use:   "why ADDRESS [DIR]",
		Short: "Trace a resource, a module or a provider",
		Long: `For a resource or a module, show the chain back to the provider block that
serves it. For a provider, show who requires it and with which constraint.
Each root in or below DIR that has the address gives an answer.`,
		Example: `  tfwire why module.app.aws_instance.web envs/prod
  tfwire why 'module.site["eu"].data.aws_region.current'
  tfwire why module.app
  tfwire why hashicorp/aws`,
		Args: func(command *cobra.Command, args []string) error {
			if len(args) == 0 {
				return fmt.Errorf("name a resource, a module or a provider; usage: %s", command.UseLine())
			}
			return atMost(2)(command, args)
		},
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
			if len(args) == 1 {
				return nil, cobra.ShellCompDirectiveFilterDirs
			}
			return nil, cobra.ShellCompDirectiveNoFileComp
		},
		PreRun: reserveHeadroom,
		RunE: func(command *cobra.Command, args []string) error {
			trees, err := flags.loadTrees(args[1:])
			if err != nil {
				return err
			}
			out := command.OutOrStdout()
			return cmp.Or(trees.Explain(out, args[0], styleOf(command, out)), failures(trees.Result))
		},
	}
	flags.addReading(command)
	return command
}
