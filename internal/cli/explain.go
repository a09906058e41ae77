package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tfwire/tfwire/docs"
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
				return report.WriteRules(out, describeRules(), style)
			}
			name, err := settings.ParseRuleName(args[0], rules.Names())
			if err != nil {
				return err
			}
			all := describeRules()
			return all[slices.IndexFunc(all, func(rule report.Rule) bool { return rule.Name == name })].WritePage(out, style)
		},
	}
}

func describeRules() []report.Rule {
	var described []report.Rule
	for _, rule := range rules.All() {
		described = append(described, report.Rule{
			Name: rule.Name, Summary: rule.Summary, Gravest: rule.Gravest, Fixable: rule.Fixable, Page: docs.RulePage(rule.Name),
		})
	}
	return described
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
