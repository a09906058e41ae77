package cli

import (
	"os"
	"slices"

	"github.com/tfwire/tfwire/internal/check"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/git"
	"github.com/tfwire/tfwire/internal/hook"
	"github.com/tfwire/tfwire/internal/settings"
)

func newHookCall(passed []string) (hook.Call, error) {
	dir, err := workDir()
	if err != nil {
		return hook.Call{}, err
	}
	return hook.NewCall(dir, os.Args[1:], passed)
}

// fitToHook makes a request fit the change that a hook is called for.
// In a merge under --only-new it returns the second parent, whose findings are old too. Otherwise it returns "".
func fitToHook(request *check.Request, change *git.Change) (merged string) {
	request.SkipSnippets, request.UntrackedIsOld = true, true
	// Without history, pre-commit compares the tips. That will do to tell old findings, but it would show
	// what the other branch has gained as deleted, so a base that nothing depends on is left out.
	request.TipWillDo, request.BaseOptional = request.OnlyNew, change.Shallow && !request.OnlyNew
	switch {
	case request.Settings.Base != "HEAD":
	case len(change.Parents) == 0:
		request.Settings.Base, request.OnlyNew = settings.NoBase, false // all is new in the first commit
	default:
		request.Settings.Base = change.Parents[0] // in a push, HEAD already has the change
		if len(change.Parents) > 1 && request.OnlyNew {
			return change.Parents[1]
		}
	}
	return ""
}

// leaveOutMerged takes from a result the findings that come with the branch that is being merged.
func leaveOutMerged(result *check.Result, request check.Request, merged string) error {
	if merged == "" || len(result.Findings) == 0 {
		return nil
	}
	request.Settings.Base, request.Unverified = merged, true
	other, err := check.NewSession().Check(request)
	if err != nil {
		return err
	}
	isNew := map[finding.ID]bool{}
	for _, f := range other.Findings {
		isNew[f.ID()] = true
	}
	all := len(result.Findings)
	result.Findings = slices.DeleteFunc(result.Findings, func(f finding.Finding) bool { return !isNew[f.ID()] })
	result.LeftOut += all - len(result.Findings)
	return nil
}
