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
	"github.com/tfwire/tfwire/internal/vfs"
)

func graphCommand() *cobra.Command {
	var flags settingsFlags
	var request graph.Request
	var short bool
	format := report.Text
	command := &cobra.Command{
		Use:   "graph [DIR]",
		Short: "Show the module tree with its providers and configurations",
		Long: `Show each root in or below DIR with the modules that it calls: their providers,
what each call passes or inherits, and the faults. It needs no init and works on
a broken tree. A module that several calls reach is shown once.`,
		Example: `  tfwire graph envs/prod
  tfwire graph --short
  tfwire graph --provider aws --module module.network
  tfwire graph --format dot | dot -Tsvg > wiring.svg`,
		Args:              atMost(1),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		PreRun:            reserveHeadroom,
		RunE: func(command *cobra.Command, args []string) error {
			if short && format != report.Text {
				return fmt.Errorf("--short is a form of the text format; drop it or --format %s", format)
			} else if short {
				format = graph.Short
			}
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
	command.Flags().BoolVar(&short, "short", false, "show one line for each root and call")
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
	for _, arg := range args {
		if info, err := os.Stat(arg); err == nil && !info.IsDir() {
			return why.Trees{}, fmt.Errorf("%s is not a directory", arg)
		}
	}
	return f.loadTreesAt(args)
}

// loadTreesAt is loadTrees for any number of paths. A file stands for its directory.
func (f *settingsFlags) loadTreesAt(args []string) (why.Trees, error) {
	request, err := f.request(args)
	if err != nil {
		return why.Trees{}, err
	}
	for i, path := range request.Paths {
		if info, err := os.Stat(path); err != nil {
			return why.Trees{}, fmt.Errorf("%s: %w", path, errors.Unwrap(err))
		} else if !info.IsDir() {
			request.Paths[i] = filepath.Dir(path)
		}
	}
	request.Unverified = true
	result, err := check.NewSession().Check(request)
	if err != nil {
		return why.Trees{}, err
	}
	trees := why.Trees{Result: result, Paths: report.Paths{WorkDir: request.WorkDir, Repository: result.Repository}}
	for _, path := range request.Paths {
		trees.Starts = append(trees.Starts, why.Starts(result.Graph, vfs.ResolveLinks(path))...)
	}
	switch dir := trees.Paths.Dir(vfs.ResolveLinks(request.Paths[0])); {
	case len(trees.Starts) > 0:
		return trees, nil
	case len(result.Skipped) > 0:
		return why.Trees{}, fmt.Errorf("nothing in %s can be shown; %s is skipped: %s",
			dir, trees.Paths.Dir(result.Skipped[0].Path), result.Skipped[0].Reason)
	default:
		return why.Trees{}, fmt.Errorf("there is no module in or below %s", dir)
	}
}
