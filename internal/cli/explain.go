package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/tfwire/tfwire/internal/report"
	"github.com/tfwire/tfwire/internal/settings"
	"github.com/tfwire/tfwire/project"
	"github.com/tfwire/tfwire/rules"
)

func explainCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "explain [RULE]",
		Short: "Print a rule's page, or list the rules",
		Example: `  tfwire explain
  tfwire explain implicit_namespace`,
		Args:              atMost(1),
		ValidArgsFunction: completeRules,
		RunE: func(command *cobra.Command, args []string) error {
			out, style := command.OutOrStdout(), styleOf(command, command.OutOrStdout())
			if len(args) == 0 {
				return report.WriteRules(out, style)
			}
			name, err := settings.ParseRuleName(args[0], rules.Names())
			if err != nil {
				return err
			}
			return report.WriteRulePage(out, name, style)
		},
	}
}

// completeRules offers the short names, unless the user has begun a full one.
func completeRules(_ *cobra.Command, _ []string, typed string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
	for _, rule := range rules.All() {
		name := string(rule.Name)
		if !strings.HasPrefix(typed, project.Name[:2]) {
			name = strings.TrimPrefix(name, project.Name+"_")
		}
		if strings.HasPrefix(name, typed) {
			names = append(names, cobra.CompletionWithDesc(name, rule.Summary))
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
