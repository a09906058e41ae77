package cli

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tfwire/tfwire/internal/report"
	"github.com/tfwire/tfwire/internal/report/why"
)

func whyCommand() *cobra.Command {
	var flags settingsFlags
	format := report.Text
	command := &cobra.Command{
		Use:   "why ADDRESS [DIR]",
		Short: "Trace a resource, a module, an alias, a provider or a version",
		Long: `For a resource or a module, show the chain back to the provider block that
serves it. For an alias, list what it serves. For a provider, show who requires
it and with which constraint. Each root in or below DIR that has the address
gives an answer.

For PROVIDER@VERSION, list all that blocks the version in any of these roots, by
the file to edit. A major version alone, as in aws@7, stands for any 7.x.`,
		Example: `  tfwire why module.app.aws_instance.web envs/prod
  tfwire why 'module.site["eu"].data.aws_region.current'
  tfwire why module.app
  tfwire why aws.west
  tfwire why hashicorp/aws
  tfwire why aws@7.0`,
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
			return cmp.Or(trees.Explain(out, args[0], format, unwrappedInPipe(command, out)), failures(trees.Result))
		},
	}
	command.Flags().SortFlags = false
	addChoice(command, &format, "format", "how to print it", why.Formats)
	flags.addReading(command)
	return command
}
