package tflint

import (
	"cmp"
	"path/filepath"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/settings"
	"github.com/tfwire/tfwire/internal/vfs"
)

// reportAsWorker does one directory's part of tflint --recursive.
//
// tflint starts a worker process for each directory and prints all that they report, repeats included. If every
// worker looked for its callers, each would read the whole repository. The workers cannot talk to each other,
// so they divide the findings by rules that each can work out from the files:
//
//   - Each worker reports those findings in its own files that need no look at its callers.
//   - One worker, the leader, checks the whole tree as the command line does, and reports all the rest.
//   - A worker that has to fix or filter, or has another .tflint.hcl than the leader, reports all in its own files.
func (i *inspection) reportAsWorker() error {
	w := newWalk(i.run, i.session.Store(), vfs.ResolveLinks(vfs.Absolute(i.workDir, i.run.Base)))
	i.request.BaseFrom = w.base
	d := &division{inspection: i, walk: w, alone: map[string]map[finding.Occurrence]bool{}}
	switch {
	case !w.canLead(i.dir) && !w.hasLeader():
		// Without a leader, every caller reports on a module that has no worker: better twice than never.
		return i.report(func(f finding.Finding) bool { return i.owns(f) || !w.prints(filepath.Dir(f.Range.File.Path)) })
	case !w.prints(i.dir) && i.global.Fix:
		return i.report(i.owns) // the leader reports them too, but cannot fix them
	case w.prints(i.dir) && (d.reportsAll(i.dir) || len(d.foundAlone(i.dir)) > 0):
		if err := i.report(func(f finding.Finding) bool { return i.owns(f) && d.workerReports(f) }); err != nil {
			return err
		}
	}
	if i.checked || !w.isLeader(i.dir) {
		return nil
	}
	whole := i.request
	whole.Paths, whole.Dirs, whole.Overlay = []string{w.base}, nil, nil
	result, err := i.session.Check(whole)
	if err != nil {
		return err
	}
	return cmp.Or(i.emitNotCompared(result), i.emitResult(result, d.leaderReports))
}

// A division says which worker reports a finding.
type division struct {
	*inspection
	walk  *walk
	alone map[string]map[finding.Occurrence]bool
}

// reportsAll reports whether a directory's worker leaves no finding in its files to the leader.
func (d *division) reportsAll(dir string) bool {
	return d.global.Fix || d.run.Filtered() || !d.walk.hasUsualSettings(dir)
}

// workerReports reports whether a finding is for the worker of its file's directory.
func (d *division) workerReports(f finding.Finding) bool {
	dir := filepath.Dir(f.Range.File.Path)
	return d.reportsAll(dir) || d.foundAlone(dir)[f.Occurrence()]
}

func (d *division) leaderReports(f finding.Finding) bool {
	dir := filepath.Dir(f.Range.File.Path)
	if !d.walk.prints(dir) || !d.workerReports(f) {
		return true
	}
	// If another module links to the file, the worker does not see the faults that the file has only there.
	return f.Dir != dir && !d.foundAlone(dir)[f.Occurrence()]
}

// foundAlone returns the findings in a directory's files that need no look at the rest of the repository.
func (d *division) foundAlone(dir string) map[finding.Occurrence]bool {
	if d.alone[dir] != nil {
		return d.alone[dir]
	}
	d.alone[dir] = map[finding.Occurrence]bool{}
	request := d.request
	request.Dirs, request.Overlay, request.Alone, request.Unverified = []string{dir}, nil, true, true
	request.Settings.Base = settings.NoBase                  // or else every worker would have Git list the whole repository
	if result, err := d.session.Check(request); err == nil { // else the leader reports them
		for _, f := range result.Findings {
			if filepath.Dir(f.Range.File.Path) == dir {
				d.alone[dir][f.Occurrence()] = true
			}
		}
	}
	return d.alone[dir]
}
