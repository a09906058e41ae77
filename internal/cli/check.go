package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os/signal"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/tfwire/tfwire/internal/check"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/hook"
	"github.com/tfwire/tfwire/internal/report"
	"github.com/tfwire/tfwire/internal/settings"
	"github.com/tfwire/tfwire/internal/vfs"
	"github.com/tfwire/tfwire/rules"
)

// failNever is the value of --fail-on under which no finding fails a run.
const failNever = "never"

type checkFlags struct {
	settings           settingsFlags
	outputs            outputs
	format             report.Format
	failOn, state      string
	fix, unsafe, diff  bool
	preCommit, onlyNew bool
	quiet              bool
	otherRules         []*rules.Rule
}

func checkCommand(otherRules ...*rules.Rule) *cobra.Command {
	flags := checkFlags{otherRules: otherRules, format: report.Text, failOn: finding.Warning.String()}
	command := &cobra.Command{
		Use:   "check [PATH...]",
		Short: "Report faults in the provider wiring, and fix them",
		Long: `Report faults in the provider wiring, and fix them.

A directory is searched for modules; a file stands for its module. The default
is the working directory. Callers are found from the top of the Git repository.

The exit status is 0 if nothing at or above --fail-on remains, 1 if something
does, and 2 if tfwire could not do its job.`,
		Example: `  tfwire check                              all modules here and below
  tfwire check modules/net/main.tf          one module, in its context
  tfwire check --base auto                  add what this branch would strand
  tfwire check --only-new                   only what this branch brings in
  tfwire check --fix                        apply the safe fixes
  tfwire check --diff --unsafe-fixes        show every fix as a patch
  tfwire check --output sarif=tfwire.sarif  write a report file too`,
		Args:   cobra.ArbitraryArgs,
		PreRun: reserveHeadroom,
		RunE:   flags.run,
	}
	command.Flags().SortFlags = false
	command.Flags().BoolVar(&flags.fix, "fix", false, "apply the safe fixes, and report what is left")
	command.Flags().BoolVar(&flags.diff, "diff", false, "print the fixes as a patch, and change nothing")
	command.Flags().BoolVar(&flags.unsafe, "unsafe-fixes", false, "with --fix or --diff: include the fixes that need a review")
	addChoice(command, &flags.format, "format", "how to print findings", report.Formats)
	flags.outputs.add(command)
	addChoice(command, &flags.failOn, "fail-on", "the least severity that fails", append(settings.SeverityNames(), failNever))
	command.Flags().BoolVarP(&flags.quiet, "quiet", "q", false, "print the findings without the summary")
	flags.settings.addBase(command)
	command.Flags().BoolVar(&flags.onlyNew, "only-new", false, "leave out the findings that the base has too; implies --base auto")
	command.Flags().StringVar(&flags.state, "state", "", "check one root against the output of \"state pull\" in `FILE`, or - for the standard input")
	flags.settings.addRules(command)
	flags.settings.addReading(command)
	command.Flags().BoolVar(&flags.preCommit, "pre-commit", false, "run as a hook: check what the files, and those that the commit deletes, concern")
	return command
}

func (f *checkFlags) run(command *cobra.Command, args []string) error {
	if f.unsafe && !f.fix && !f.diff {
		return errors.New("--unsafe-fixes needs --fix to apply the fixes, or --diff to show them")
	}
	if f.onlyNew && f.settings.direct.Base == settings.NoBase {
		return errors.New("--only-new needs a base, and --base none turns it off; drop one")
	}
	var call hook.Call
	if f.preCommit {
		var err error
		call, err = newHookCall(args)
		if err != nil || len(call.Paths) == 0 {
			return err
		}
		args = call.Paths
	}
	request, err := f.settings.request(args)
	if err != nil {
		return err
	}
	request.OnlyNew = f.onlyNew
	var merged string
	if f.preCommit {
		merged = fitToHook(&request, call.Change)
	}
	if command.Flags().Changed("state") {
		request.State, err = readState(f.state, command.InOrStdin())
		if err != nil {
			return err
		}
	}
	result, repair, err := f.analyse(request)
	if err != nil {
		return err
	}
	if err := leaveOutMerged(result, request, merged); err != nil {
		return err
	}
	result.Findings = slices.DeleteFunc(result.Findings, call.LeavesToOthers)
	paths := report.Paths{WorkDir: request.WorkDir, Repository: result.Repository}
	summary := report.Summary{Report: report.Report{Paths: paths, Result: result}, Repair: repair, DryRun: f.diff}
	if err := f.outputs.check(summary.Report, f.settings.file); err != nil {
		return err
	}
	summary.Quiet = f.quiet && !f.changesCommit(summary)
	if err := f.deliver(command, summary); err != nil {
		return err
	}
	return f.outcome(summary)
}

// analyse checks the files, and works out the fixes if they are asked for. It writes nothing.
func (f *checkFlags) analyse(request check.Request) (*check.Result, *check.Repair, error) {
	session := check.NewSession(f.otherRules...)
	if !f.fix && !f.diff {
		result, err := session.Check(request)
		return result, nil, err
	}
	repair, err := session.Fix(request, check.FixOptions{Unsafe: f.unsafe, Writable: check.OnDisk})
	if err != nil {
		return nil, nil, err
	}
	if len(repair.Before.Failures) == 0 {
		repair.Before.AddFailures(repair.After.Failures)
	}
	if len(repair.Before.Failures) > 0 {
		// With a rule broken down, no fix can be shown to do no harm, so none is applied.
		repair = &check.Repair{Before: repair.Before, After: repair.Before}
	}
	return repair.After, repair, nil
}

// deliver writes the fixes or their patch, the findings of the files as they then are, and the summary.
// One output that fails costs none of the others.
func (f *checkFlags) deliver(command *cobra.Command, summary report.Summary) error {
	if f.fix && !f.diff {
		summary.Result.Graph.Store.ClearTemporaries(summary.Repository)
		if err := vfs.Write(summary.Repository, summary.Repair.Changes); err != nil {
			return err
		}
	}
	signal.Ignore(syscall.SIGPIPE) // or a reader that has seen enough, such as head, would end the process
	out, log := command.OutOrStdout(), command.ErrOrStderr()
	found := summary.Report
	var printErr error
	if f.diff {
		found.Result = summary.Repair.Before
		printErr = found.WritePatch(out, summary.Repair.Changes, styleOf(command, out))
	} else {
		printErr = found.Write(out, f.format, styleOf(command, out))
	}
	filesErr := f.outputs.write(found)
	summaryErr := summary.Write(log, styleOf(command, log))
	return cmp.Or(filesErr, unlessReaderLeft(printErr), unlessReaderLeft(summaryErr))
}

func unlessReaderLeft(err error) error {
	if errors.Is(err, syscall.EPIPE) {
		return nil
	}
	return err
}

// changesCommit reports whether a hook has fixed something. It must then fail and say why:
// pre-commit does not notice a file that a fix creates, and would let the commit pass without it.
func (f *checkFlags) changesCommit(summary report.Summary) bool {
	return f.preCommit && f.fix && !f.diff && len(summary.Repair.Changes) > 0
}

// outcome returns the error that sets the exit status, or nil.
func (f *checkFlags) outcome(summary report.Summary) error {
	if failures := summary.Result.Failures; len(failures) > 0 && summary.Repair != nil {
		return fmt.Errorf("nothing was fixed: %w", errRuleBroke)
	} else if len(failures) > 0 {
		return errRuleBroke
	}
	if f.changesCommit(summary) {
		return errFindings
	}
	if f.failOn == failNever {
		return nil
	}
	least, err := settings.ParseSeverity(f.failOn)
	if err != nil {
		return err
	}
	fails := func(left finding.Finding) bool { return left.Severity >= least }
	if f.diff && len(summary.Repair.Changes) > 0 || slices.ContainsFunc(summary.Result.Findings, fails) {
		return errFindings
	}
	return nil
}
