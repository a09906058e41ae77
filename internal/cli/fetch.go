package cli

import (
	"cmp"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/tfwire/tfwire/internal/fetch"
	"github.com/tfwire/tfwire/internal/modulecache"
	"github.com/tfwire/tfwire/internal/report"
	"github.com/tfwire/tfwire/internal/report/fetched"
)

func fetchCommand() *cobra.Command {
	var flags settingsFlags
	var options fetch.Options
	command := &cobra.Command{
		Use:   "fetch [PATH...]",
		Short: "Download remote modules, so that a check can see them",
		Long: `Download the remote modules that the modules and Terragrunt units in or below
each PATH call, and those that they call, from registries, Git and HTTP
archives. It needs no engine and no init, and works on a broken tree. The files
go to your cache, where check, tflint and the editor find them offline. This is
the only command that uses the network.`,
		Example: `  tfwire fetch && tfwire check
  tfwire fetch envs/prod
  tfwire fetch --refresh`,
		PreRun: reserveHeadroom,
		RunE: func(command *cobra.Command, args []string) error {
			request, err := flags.request(args)
			if err != nil {
				return err
			}
			if options.Cache, err = modulecache.Default(); err != nil {
				return err
			}
			out, errOut := command.OutOrStdout(), command.ErrOrStderr()
			progress := fetched.ProgressLine{Out: errOut, Style: styleOf(command, errOut)}
			if canRedraw(errOut) {
				options.Progress = progress.Show
			}
			ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
			defer stop()
			result, err := fetch.Run(ctx, request, options)
			progress.Clear()
			if err != nil {
				return err
			}
			r := fetched.Report{Result: result, Paths: report.Paths{WorkDir: request.WorkDir, Repository: result.Workspace.Repository}}
			err = cmp.Or(r.WriteFetched(out), r.WriteSummary(errOut, styleOf(command, errOut)))
			if err == nil && len(result.With(fetch.Failed)) > 0 {
				return errFindings
			}
			return err
		},
	}
	command.Flags().SortFlags = false
	command.Flags().BoolVar(&options.Refresh, "refresh", false, "look again at version ranges, branches and URLs")
	flags.addBase(command)
	command.Flags().Lookup("base").Usage = "also get what the merge base of REV and HEAD calls"
	flags.addReading(command)
	return command
}

func canRedraw(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}
