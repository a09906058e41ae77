package tflint

import (
	"path/filepath"

	"github.com/tfwire/tfwire/internal/check"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/tflint/host"
)

// work is one worker's share of tflint --recursive. tflint starts a process for each directory and removes no
// duplicates, so the workers divide the findings by rules that each computes alike:
//
//   - A worker reports the findings in its own files that show without its callers. It is quick when there are none.
//   - One worker, the sweeper, checks the whole tree as the command line does, and reports all the rest.
//
// A worker that has to fix, or whose settings are not the sweeper's, reports all findings in its own files.
func (i *inspection) work() error {
	w := newWalk(i.run, i.session.Store(), resolved(host.Absolute(i.start, i.run.Base)))
	s := &shares{inspection: i, walk: w, alone: map[string]map[fault]bool{}}
	sweeps := w.isSweeper(i.entry)
	switch {
	case !w.isRegular(i.entry) && !w.hasSweeper():
		// Nobody sweeps, so each caller of a module without a worker reports it: better twice than never.
		return i.report(func(f finding.Finding) bool { return i.owns(f) || !w.reports(filepath.Dir(f.Range.File.Path)) })
	case !w.reports(i.entry) && i.global.Fix:
		return i.report(i.owns) // the sweeper reports them too, but cannot fix
	case w.reports(i.entry) && (s.takesAll(i.entry) || len(s.showsAlone(i.entry)) > 0):
		if err := i.report(func(f finding.Finding) bool { return i.owns(f) && s.ownerReports(f, i.entry) }); err != nil {
			return err
		}
	}
	if !sweeps || i.checked {
		return nil
	}
	whole := check.Request{WorkDir: i.request.WorkDir, Paths: []string{w.base}, Settings: i.request.Settings}
	result, err := i.session.Check(whole)
	if err != nil {
		return escaped(err)
	}
	return i.emitResult(result, func(f finding.Finding) bool {
		owner := filepath.Dir(f.Range.File.Path)
		// The owner cannot see a fault that its file has only in a module that links to it.
		return !w.reports(owner) || !s.ownerReports(f, owner) || s.takesAll(owner) && f.Dir != owner && !s.showsAlone(owner)[faultOf(f)]
	})
}

// shares says which findings the worker of a directory reports.
type shares struct {
	*inspection
	walk  *walk
	alone map[string]map[fault]bool
}

// A fault names a finding across analyses of the same files.
type fault struct {
	rule          finding.RuleName
	path, subject string
	start         int
}

func faultOf(f finding.Finding) fault {
	return fault{f.Rule, f.Range.File.Path, f.Subject, f.Range.Start}
}

// takesAll reports whether a directory's worker cannot leave any finding in its files to the sweeper.
func (s *shares) takesAll(dir string) bool {
	return s.global.Fix || s.run.Filtered() || !s.walk.hasUsualSettings(dir)
}

func (s *shares) ownerReports(f finding.Finding, owner string) bool {
	return s.takesAll(owner) || s.showsAlone(owner)[faultOf(f)]
}

// showsAlone returns the faults in a directory's files that need no look at the rest of the repository.
func (s *shares) showsAlone(dir string) map[fault]bool {
	if s.alone[dir] != nil {
		return s.alone[dir]
	}
	s.alone[dir] = map[fault]bool{}
	request := check.Request{WorkDir: s.request.WorkDir, Dirs: []string{dir}, Settings: s.request.Settings, Alone: true, Unverified: true}
	if result, err := s.session.Check(request); err == nil { // else the sweeper reports them
		for _, f := range result.Findings {
			if filepath.Dir(f.Range.File.Path) == dir {
				s.alone[dir][faultOf(f)] = true
			}
		}
	}
	return s.alone[dir]
}
