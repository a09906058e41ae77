package lsp

import (
	"path/filepath"
	"slices"

	"github.com/tfwire/tfwire/internal/check"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/vfs"
)

// An analysis is the outcome of checking every scope in one state of the files.
type analysis struct {
	runs []run
	// repairs holds the fixes that have been tried in this state: an editor asks again at each move of the cursor.
	repairs map[repairKey]repaired
}

// A run is one scope with its result, which is nil if the check failed.
type run struct {
	scope
	result *check.Result
}

// analyse returns the analysis of the files as they are now.
func (s *server) analyse() *analysis {
	if !s.stale {
		return s.latest
	}
	a, overlay := &analysis{repairs: map[repairKey]repaired{}}, s.files.overlay()
	var secrets []text.Range
	for _, sc := range s.plan() {
		result, err := s.session.Check(sc.request(overlay))
		if a.runs = append(a.runs, run{sc, result}); err != nil {
			s.tell(err.Error())
			continue
		}
		secrets = append(secrets, result.Secrets...)
	}
	// The check has parsed the edited files by now, beside its other work.
	for _, doc := range s.files.documents {
		if doc.sound() {
			doc.good = doc.file
		}
	}
	// A file that does not parse shows no credentials, so those that it had stay concealed.
	for _, secret := range s.secrets {
		if doc := s.files.at(secret.File.Path); doc != nil && !doc.sound() {
			secrets = append(secrets, secret)
		}
	}
	s.latest, s.stale, s.secrets = a, false, secrets
	return a
}

// findings returns what a run has to report. A module that another run checks under nearer settings is left to that.
func (a *analysis) findings(r run) []finding.Finding {
	if r.result == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(r.result.Findings), func(f finding.Finding) bool {
		return slices.ContainsFunc(a.runs, func(other run) bool {
			return len(other.settingsFile) > len(r.settingsFile) && other.result != nil &&
				vfs.Within(filepath.Dir(other.settingsFile), f.Dir) && other.result.Graph.Scope[f.Dir]
		})
	})
}

// runOf returns the run that checks a document, or else one that has read it.
func (a *analysis) runOf(doc *document) (run, bool) {
	for _, matches := range []func(run) bool{
		func(r run) bool { return slices.Contains(r.paths, doc.member) },
		func(r run) bool { return vfs.Within(r.top, doc.member) },
	} {
		if i := slices.IndexFunc(a.runs, func(r run) bool { return r.result != nil && matches(r) }); i >= 0 {
			return a.runs[i], true
		}
	}
	return run{}, false
}
