package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/tfwire/tfwire/internal/report"
	"github.com/tfwire/tfwire/internal/report/list"
)

func listCommand() *cobra.Command {
	var flags settingsFlags
	var provider string
	format := report.Text
	command := &cobra.Command{
		Use:   "list [PATH...]",
		Short: "List the providers in use, with their versions and roots",
		Long: `List each provider source with its constraints, its locked versions and the
roots that use it, and mark those on which roots differ. It covers the roots in
or below each PATH, or those that call the module there. It needs no init.`,
		Example: `  tfwire list
  tfwire list --provider aws envs        every version of aws, with its roots
  tfwire list --format csv > providers.csv`,
		PreRun: reserveHeadroom,
		RunE: func(command *cobra.Command, args []string) error {
			trees, err := flags.loadTreesAt(args)
			if err != nil {
				return err
			}
			inventory, err := list.New(trees, provider)
			if err != nil {
				return err
			}
			if format == list.CSV { // it has no place for this
				for _, sentence := range trees.NotSeen() {
					command.PrintErrln(report.EscapeLine(sentence))
				}
			}
			out := command.OutOrStdout()
			return cmp.Or(inventory.Write(out, format, unwrappedInPipe(command, out)), failures(trees.Result))
		},
	}
	command.Flags().SortFlags = false
	addChoice(command, &format, "format", "how to print it", list.Formats)
	command.Flags().StringVar(&provider, "provider", "", "show only this `PROVIDER`, and name all its roots: a local name, a type or a source")
	flags.addReading(command)
	return command
}
