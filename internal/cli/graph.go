package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tfwire/tfwire/internal/check"
	"github.com/tfwire/tfwire/internal/report"
	"github.com/tfwire/tfwire/internal/report/graph"
	"github.com/tfwire/tfwire/internal/report/why"
	"github.com/tfwire/tfwire/internal/vfs"
)

func graphCommand() *cobra.Command {
	var flags settingsFlags
	var request graph.Request
	format := report.Text
	command := &cobra.Command{
		Use:   "graph [DIR]",
		Short: "Show the module tree with its providers and configurations",
		Long: `Show each root in or below DIR with the modules that it calls: their providers,
what each call passes or inherits, and the faults. It needs no init and works on
a broken tree. A module that several calls reach is shown once.`,
		Example: `  tfwire graph envs/prod
  tfwire graph --provider aws --module module.network
  tfwire graph --format dot | dot -Tsvg > wiring.svg`,
		Args:              atMost(1),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		PreRun:            reserveHeadroom,
		RunE: func(command *cobra.Command, args []string) error {
			trees, err := flags.loadTrees(args)
			if err != nil {
				return err
			}
			request.Trees = trees
			drawn, err := graph.New(request)
			if err != nil {
				return err
			}
			out := command.OutOrStdout()
			return cmp.Or(drawn.Write(out, format, styleOf(command, out)), failures(trees.Result))
		},
	}
	command.Flags().SortFlags = false
	addChoice(command, &format, "format", "how to draw it", graph.Formats)
	command.Flags().StringVar(&request.Provider, "provider", "", "show only this `PROVIDER`: a local name, a type or a source")
	command.Flags().StringVar(&request.Module, "module", "", "show only the ways to this `MODULE` and what it calls: an address, a call's name or a directory")
	flags.addReading(command)
	return command
}

// failures returns an error that names the rules that broke down, or nil.
func failures(result *check.Result) error {
	if len(result.Failures) == 0 {
		return nil
	}
	return errors.New(strings.Join(result.Failures, "; "))
}

// loadTrees checks the directory that the arguments name, or else the working directory.
func (f *settingsFlags) loadTrees(args []string) (why.Trees, error) {
	request, err := f.request(args)
	if err != nil {
		return why.Trees{}, err
	}
	request.Unverified = true
	result, err := check.NewSession().Check(request)
	if err != nil {
		return why.Trees{}, err
	}
	paths := report.Paths{WorkDir: request.WorkDir, Repository: result.Repository}
	dir := vfs.ResolveLinks(request.Paths[0])
	if !result.Graph.Store.IsDir(dir) {
		return why.Trees{}, fmt.Errorf("%s is not a directory", paths.Relative(request.Paths[0]))
	}
	starts := why.Starts(result.Graph, dir)
	switch {
	case len(starts) > 0:
		return why.Trees{Result: result, Paths: paths, Starts: starts}, nil
	case len(result.Skipped) > 0:
		return why.Trees{}, fmt.Errorf("nothing in %s can be shown; %s is skipped: %s",
			paths.Dir(dir), paths.Dir(result.Skipped[0].Path), result.Skipped[0].Reason)
	}
	return why.Trees{}, fmt.Errorf("there is no module in or below %s", paths.Dir(dir))
}
