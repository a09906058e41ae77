package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/project"
)

// newRoot returns the command "tfwire", which by itself does what "tfwire check" does.
func newRoot() *cobra.Command {
	root := checkCommand()
	root.Flags().VisitAll(func(flag *pflag.Flag) { flag.Hidden = true })
	root.Use = project.Name + " [PATH...]"
	root.Long = `tfwire finds and repairs faults in the provider wiring of Terraform and
OpenTofu: which provider, in which configuration, each block really gets.
It works offline and needs no init. Without a command it runs "check".`
	root.Example = `  tfwire                        check all modules here and below
  tfwire check --fix            apply the safe fixes
  tfwire check --help           see the flags of a command
  tfwire explain lock_file      read about a rule`
	root.Args = misspeltCommand
	root.Version = project.Version()
	root.SetVersionTemplate(versionLine)
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetFlagErrorFunc(explainFlagError)
	root.SetUsageTemplate(strings.ReplaceAll(root.UsageTemplate(), ".FlagUsages ", ".FlagUsagesWrapped 80 "))
	addColorFlag(root)
	root.AddCommand(checkCommand(), fetchCommand(), diffCommand(), listCommand(), graphCommand(), whyCommand(), renameCommand(), replaceProviderCommand(), explainCommand(),
		lspCommand(), installCommand(), completionCommand(), versionCommand())
	refuseUnknownTopics(root)
	return root
}

var versionLine = project.Name + " " + project.Version() + "\n"

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "version",
		Short:             "Print the version",
		Args:              atMost(0),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(command *cobra.Command, _ []string) error {
			_, err := io.WriteString(command.OutOrStdout(), versionLine)
			return err
		},
	}
}

func init() { cobra.EnableCommandSorting = false }

// misspeltCommand refuses a first argument that is a plain word and names no file.
func misspeltCommand(root *cobra.Command, args []string) error {
	if len(args) == 0 || strings.ContainsAny(args[0], `./\`) {
		return nil
	}
	if _, err := os.Lstat(args[0]); !errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	meant := text.SuggestWord(args[0], commandNames(root))
	return fmt.Errorf("%q is neither a command nor a path that exists%s", args[0], text.DidYouMean(meant))
}

func commandNames(root *cobra.Command) (names []string) {
	for _, command := range root.Commands() {
		if !command.Hidden {
			names = append(names, command.Name())
		}
	}
	return names
}

// refuseUnknownTopics keeps "help chek" from printing the general help as if all were well.
func refuseUnknownTopics(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	if help, _, err := root.Find([]string{"help"}); err == nil {
		help.Args = func(_ *cobra.Command, args []string) (err error) {
			if len(args) > 0 {
				_, err = text.ChooseWord("command", args[0], commandNames(root))
			}
			return err
		}
	}
}

func explainFlagError(command *cobra.Command, err error) error {
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok && invalid.GetFlag().Value.Type() != "bool" {
		return fmt.Errorf("--%s: %w", invalid.GetFlag().Name, invalid.Unwrap())
	}
	if missing, ok := errors.AsType[*pflag.ValueRequiredError](err); ok {
		return fmt.Errorf("--%s needs a value (see %s)", missing.GetFlag().Name, helpOf(command))
	}
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok {
		return err
	}
	// Terraform's own flags have one dash, so "-fix" is a likely slip.
	dashes, name := "--", unknown.GetSpecifiedName()
	if letters := unknown.GetSpecifiedShortnames(); letters != "" {
		dashes = "-"
		name, _, _ = strings.Cut(letters, "=")
	}
	var names []string
	command.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
	if meant := text.SuggestWord(name, names); meant != "" {
		return fmt.Errorf("unknown flag %s%s; did you mean --%s? (see %s)", dashes, name, meant, helpOf(command))
	}
	return fmt.Errorf("unknown flag %s%s (see %s)", dashes, name, helpOf(command))
}

// helpOf returns the command line that lists a command's flags.
func helpOf(command *cobra.Command) string {
	if !command.HasParent() {
		return project.Name + " check --help"
	}
	return command.CommandPath() + " --help"
}

// atMost refuses more than count arguments, and shows the command's usage.
func atMost(count int) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) > count {
			return fmt.Errorf("unexpected argument %q; usage: %s", args[count], command.UseLine())
		}
		return nil
	}
}
