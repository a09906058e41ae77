// Package cli is the command line.
package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/report"
	"github.com/tfwire/tfwire/internal/vfs"
	"github.com/tfwire/tfwire/project"
)

// The exit statuses.
const (
	statusClean = iota
	statusFindings
	statusFailed
)

// errFindings ends a command that did its job and has printed what is wrong.
var errFindings = errors.New("findings remain")

// errRuleBroke ends a command that has printed all else that it found.
var errRuleBroke = fmt.Errorf("a rule broke down, so findings may be missing. This is a fault in tfwire %s; please report it", project.Version())

// Run runs the command line with the arguments after the program's name, and returns the exit status.
func Run(args []string) int {
	root := newRoot()
	root.SetArgs(args)
	return execute(root)
}

func execute(root *cobra.Command) (status int) {
	defer func() {
		if cause := recover(); cause != nil {
			printError(root.ErrOrStderr(), fmt.Errorf("internal error: %v", cause))
			root.PrintErrf("This is a fault in tfwire %s, not in your files. Please report it with these lines.\n\n%s", project.Version(), debug.Stack())
			status = statusFailed
		}
	}()
	switch err := root.Execute(); {
	case err == nil:
		return statusClean
	case errors.Is(err, errFindings):
		return statusFindings
	default:
		printError(root.ErrOrStderr(), err)
		return statusFailed
	}
}

// printError shows the paths below the working directory as findings show them.
func printError(w io.Writer, err error) {
	message := err.Error()
	if dir, err := workDir(); err == nil {
		message = report.Paths{WorkDir: dir}.Shorten(message)
	}
	_, _ = fmt.Fprintln(w, project.Name+": "+report.Escape(finding.Mask{}.Text(message)))
}

// workDir returns the working directory with its links resolved, as the paths of findings are.
func workDir() (string, error) {
	dir, err := os.Getwd()
	if err != nil {
		return "", fmt.Errorf("cannot find the working directory: %w", err)
	}
	return vfs.ResolveLinks(dir), nil
}

var headroom []byte //nolint:unused // it only has to stay reachable

// reserveHeadroom speeds up the commands that check a repository. They make much garbage while the heap is small.
// The collector counts this untouched block as live, and so runs less often. Unlike a higher GOGC, that costs
// the same memory however large the repository is.
func reserveHeadroom(*cobra.Command, []string) { headroom = make([]byte, 32<<20) }
