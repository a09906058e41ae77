package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tfwire/tfwire/internal/check"
	"github.com/tfwire/tfwire/internal/report"
	"github.com/tfwire/tfwire/internal/report/graph"
	"github.com/tfwire/tfwire/internal/report/why"
)

func graphCommand() *cobra.Command {
	var flags settingsFlags
	var request graph.Request
	format := graph.Text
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
		RunE: func(command *cobra.Command, args []string) error {
			trees, err := flags.loadTrees(args)
			if err != nil {
				return err
			}
			request.Paths, request.Starts, request.Findings, request.Mask = trees.paths, trees.starts, trees.Findings, report.Masker(trees.Secrets)
			drawn, err := graph.New(request)
			if err != nil {
				return err
			}
			return cmp.Or(drawn.Write(command.OutOrStdout(), format, styleOf(command, command.OutOrStdout())), trees.failure())
		},
	}
	command.Flags().SortFlags = false
	addChoice(command, &format, "format", "how to draw it", graph.Formats)
	command.Flags().StringVar(&request.Provider, "provider", "", "show only this `PROVIDER`: a local name, a type or a source")
	command.Flags().StringVar(&request.Module, "module", "", "show only the ways to this `MODULE` and what it calls: an address, a call's name or a directory")
	flags.addReading(command)
	return command
}

// trees is what graph and why work on.
type trees struct {
	*check.Result
	paths  report.Paths
	starts []why.Start
}

// failure says which rules broke down, or is nil.
func (t trees) failure() error {
	if len(t.Failures) == 0 {
		return nil
	}
	return errors.New(report.Masker(t.Secrets)(strings.Join(t.Failures, "; ")))
}

// loadTrees checks the directory that the arguments name, or else the working directory.
func (f *settingsFlags) loadTrees(args []string) (trees, error) {
	request, err := f.request(args)
	if err != nil {
		return trees{}, err
	}
	request.Unverified = true
	result, err := check.NewSession().Check(request)
	if err != nil {
		return trees{}, err
	}
	paths := report.Paths{WorkDir: request.WorkDir, Repository: result.Repository}
	dir, err := filepath.EvalSymlinks(request.Paths[0])
	if info, statErr := os.Stat(dir); err != nil || statErr != nil || !info.IsDir() {
		return trees{}, fmt.Errorf("%s is not a directory", paths.Relative(request.Paths[0]))
	}
	starts := why.Starts(result.Graph, dir)
	switch {
	case len(starts) > 0:
		return trees{result, paths, starts}, nil
	case len(result.Skipped) > 0:
		return trees{}, fmt.Errorf("nothing in %s can be shown; %s is skipped: %s", why.Position(dir, paths), why.Position(result.Skipped[0].Path, paths), result.Skipped[0].Reason)
	}
	return trees{}, fmt.Errorf("there is no module in or below %s", why.Position(dir, paths))
}
