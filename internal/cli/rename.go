package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/tfwire/tfwire/internal/check"
	"github.com/tfwire/tfwire/internal/refactor/rename"
	"github.com/tfwire/tfwire/internal/report"
	"github.com/tfwire/tfwire/internal/vfs"
)

// renameFlags are those of rename and replace-provider.
type renameFlags struct {
	settings    settingsFlags
	diff, force bool
}

func renameCommand() *cobra.Command {
	var flags renameFlags
	return flags.addTo(&cobra.Command{
		Use:   "rename OLD NEW [DIR]",
		Short: "Rename an alias or a local name",
		Long: `Rename an alias or a local name in each module in or below DIR that has it:
in provider blocks, references, providers maps, tests and generate blocks, and
in the calls of those modules. Every resource keeps its configuration.

Nothing is written if a user of the name cannot be seen or edited. The exit
status is then 2.`,
		Example: `  tfwire rename aws.old aws.new             in all modules here and below
  tfwire rename aws.old aws.new envs/prod   in one root
  tfwire rename os openstack --diff         a local name, as a patch`,
		Args: cobra.MatchAll(oldAndNew, atMost(3)),
		RunE: func(command *cobra.Command, args []string) error {
			name, err := rename.ParseName(args[0], args[1])
			if err != nil {
				return err
			}
			words := report.RenameWords{Verb: "rename", Done: "Renamed", What: args[0] + " to " + args[1]}
			return flags.run(command, args[2:], words, func(trees []string) check.Renaming {
				name.Tree, name.Force = trees[0], flags.force
				return name
			})
		},
	})
}

func replaceProviderCommand() *cobra.Command {
	var flags renameFlags
	return flags.addTo(&cobra.Command{
		Use:   "replace-provider OLD NEW [PATH...]",
		Short: "Replace the source of a provider",
		Long: `Replace the source of a provider in the modules in or below each PATH, and in
those that they call. A module that only implied the old source gets an entry.
Local names and version constraints stay. States and lock files are left to
the engine: the commands for each root are printed.

Nothing is written if another root would change too, or a remote module may
need the old provider. The exit status is then 2.`,
		Example: `  tfwire replace-provider hashicorp/oci oracle/oci
  tfwire replace-provider acme/dns example.com/acme/dns envs --diff`,
		Args: oldAndNew,
		RunE: func(command *cobra.Command, args []string) error {
			source, err := rename.ParseSource(args[0], args[1])
			if err != nil {
				return err
			}
			words := report.RenameWords{Verb: "replace", Done: "Replaced", What: args[0] + " with " + args[1]}
			return flags.run(command, args[2:], words, func(trees []string) check.Renaming {
				source.Trees, source.Force = trees, flags.force
				return source
			})
		},
	})
}

func oldAndNew(command *cobra.Command, args []string) error {
	if len(args) < 2 {
		return fmt.Errorf("give both OLD and NEW; usage: %s", command.UseLine())
	}
	return nil
}

func (f *renameFlags) addTo(command *cobra.Command) *cobra.Command {
	command.PreRun = reserveHeadroom
	command.ValidArgsFunction = func(_ *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
		if len(args) >= 2 {
			return nil, cobra.ShellCompDirectiveFilterDirs
		}
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	command.Flags().SortFlags = false
	command.Flags().BoolVar(&f.diff, "diff", false, "print the edits as a patch, and change nothing")
	command.Flags().BoolVar(&f.force, "force", false, "go on although something that cannot be read may use OLD")
	f.settings.addReading(command)
	return command
}

// run renames in the directories of some paths. A file stands for its directory.
func (f *renameFlags) run(command *cobra.Command, paths []string, words report.RenameWords, in func(trees []string) check.Renaming) error {
	request, err := f.settings.request(paths)
	if err != nil {
		return err
	}
	for i, path := range request.Paths {
		info, err := os.Stat(path)
		if err != nil {
			return fmt.Errorf("%s: no such file or directory", path)
		}
		if !info.IsDir() {
			path = filepath.Dir(path)
		}
		request.Paths[i] = vfs.ResolveLinks(path)
	}
	renamed, err := check.NewSession().Rename(request, in(request.Paths))
	if _, unseen := errors.AsType[*rename.UnseenError](err); unseen {
		err = fmt.Errorf("%w. To go on and check that by hand, use --force", err)
	}
	if err != nil {
		return fmt.Errorf("cannot %s %s: %w", words.Verb, words.What, err)
	}
	result := renamed.Result
	r := report.Report{Paths: report.Paths{WorkDir: request.WorkDir, Repository: result.Repository}, Result: result}
	if out := command.OutOrStdout(); f.diff {
		err = r.WritePatch(out, renamed.Changes, styleOf(command, out))
	} else {
		result.Graph.Store.ClearTemporaries(result.Repository)
		err = vfs.Write(result.Repository, renamed.Changes)
	}
	if err != nil {
		return err
	}
	summary := report.RenameSummary{Paths: r.Paths, Words: words, Renamed: renamed, DryRun: f.diff}
	return summary.Write(command.ErrOrStderr(), styleOf(command, command.ErrOrStderr()))
}
