package cli

import (
	"cmp"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/tfwire/tfwire/internal/check"
	"github.com/tfwire/tfwire/internal/git"
	"github.com/tfwire/tfwire/internal/report"
	"github.com/tfwire/tfwire/internal/report/diff"
	"github.com/tfwire/tfwire/internal/settings"
	"github.com/tfwire/tfwire/internal/vfs"
)

type diffFlags struct {
	settings settingsFlags
	format   report.Format
}

func diffCommand() *cobra.Command {
	flags := diffFlags{format: report.Text}
	command := &cobra.Command{
		Use:   "diff [REV] [DIR]",
		Short: "Show what a change does to configurations and providers",
		Long: `Compare the working tree with the merge base of REV and HEAD. For each root in
or below DIR, show the resources that get another configuration or place, and
the providers that get another source or version.

REV defaults to the setting base, or else to "auto": the remote's default
branch. A lone argument that names a directory is DIR.

The exit status is 0 with or without changes, and 2 if tfwire could not do its
job. To fail on a harmful change, use "tfwire check --base".`,
		Example: `  tfwire diff                                  what this branch changes
  tfwire diff HEAD envs/prod                   what is not yet committed there
  tfwire diff --format markdown > comment.md   for a pull request`,
		Args:              atMost(2),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		PreRun:            reserveHeadroom,
		RunE:              flags.run,
	}
	command.Flags().SortFlags = false
	addChoice(command, &flags.format, "format", "how to print it", diff.Formats)
	flags.settings.addReading(command)
	return command
}

func (f *diffFlags) run(command *cobra.Command, args []string) error {
	session := check.NewSession()
	request, err := f.request(session, args)
	if err != nil {
		return err
	}
	result, err := session.Check(request)
	if err != nil {
		return err
	}
	paths := report.Paths{WorkDir: request.WorkDir, Repository: result.Repository}
	if f.format == diff.Markdown { // the readers of a comment do not know where it was made
		paths.WorkDir = result.Repository
	}
	changes := diff.New(report.Report{Paths: paths, Result: result}, vfs.ResolveLinks(request.Paths[0]))
	out := command.OutOrStdout()
	return cmp.Or(changes.Write(out, f.format, styleOf(command, out)), failures(result))
}

// request reads the arguments [REV] [DIR]. The request that it returns has a base.
func (f *diffFlags) request(session *check.Session, args []string) (request check.Request, err error) {
	if len(args) == 2 || len(args) == 1 && !isDir(args[0]) {
		f.settings.direct.Base, err = settings.ParseBase(args[0])
		if err != nil || args[0] == settings.NoBase {
			return request, fmt.Errorf("%.80q is not a revision; name a branch, a tag or a commit, or %q", args[0], git.Auto)
		}
		args = args[1:]
	}
	request, err = f.settings.request(args)
	if err != nil {
		return request, err
	}
	if !isDir(request.Paths[0]) {
		return request, fmt.Errorf("%s is not a directory", request.Paths[0])
	}
	request.Unverified, request.SkipLocalStates = true, true
	base, err := session.Base(request)
	if base == nil {
		request.Settings.Base = git.Auto
	}
	return request, err
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
