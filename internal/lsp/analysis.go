package lsp

import (
	"slices"

	"github.com/tfwire/tfwire/internal/check"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/report"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/vfs"
	"github.com/tfwire/tfwire/internal/wiring"
)

// An analysis is the outcome of checking every scope in one version of the files.
type analysis struct {
	runs []run
	// repairs caches the fixes that have been tried, since an editor asks again at each move of the cursor.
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
	// No rule finds the credentials of a file that does not parse, so those that it had before stay masked.
	mask := finding.NewMask(slices.DeleteFunc(s.mask.Secrets(), func(secret text.Range) bool {
		doc := s.files.at(secret.File.Path)
		return doc == nil || doc.isValid()
	}))
	a, overlay := &analysis{repairs: map[repairKey]repaired{}}, s.files.overlay()
	for _, sc := range s.scopes() {
		result, err := s.session.Check(sc.request(overlay, mask))
		a.runs = append(a.runs, run{sc, result})
		if err != nil {
			s.showFailure(err.Error())
			continue
		}
		mask = result.Mask
		if err := result.History.BaseError; err != nil {
			s.logOnce(mask.Text(sc.repository + ": " + err.Error() + ". Checking goes on without a base"))
		}
	}
	// This comes after the checks because they parse the edited files in parallel.
	for _, doc := range s.files.documents {
		if doc.isValid() {
			doc.lastValid = doc.file
		}
	}
	s.latest, s.stale, s.mask = a, false, mask
	return a
}

// findings returns what a run reports, in a new slice.
func (r run) findings() []finding.Finding {
	if r.result == nil {
		return nil
	}
	return slices.Clone(r.result.Findings)
}

// runOf returns the run that checks a document, or else the first run in its repository.
func (a *analysis) runOf(doc *document) (run, bool) {
	var found run
	for _, r := range a.runs {
		if r.result != nil && slices.Contains(r.paths, doc.path) {
			return r, true
		}
		if found.result == nil && vfs.Within(r.repository, doc.path) {
			found = r
		}
	}
	return found, found.result != nil
}

// A model is the wiring around one document, made from the last valid text of each open file.
type model struct {
	paths report.Paths
	// file is the document's text in the model.
	file *vfs.File
	// modules lists those that read the document. Links, engines and Terragrunt units can make several.
	modules []*wiring.Module
}

// modelOf returns the model of a document. A standIn that is not nil replaces the document's text.
func (s *server) modelOf(doc *document, standIn *vfs.File) (model, error) {
	r, checked := s.analyse().runOf(doc)
	if !checked {
		return model{}, nil
	}
	overlay, corrected := s.files.overlay(), false
	for path := range overlay {
		valid := s.files.at(path).lastValid
		if path == doc.file.Path && standIn != nil {
			valid = standIn
		}
		if valid != nil && valid != overlay[path] {
			overlay[path], corrected = valid, true
		}
	}
	if corrected {
		result, err := s.session.Check(r.request(overlay, s.mask))
		if err != nil {
			return model{}, err
		}
		r.result, s.mask = result, result.Mask
	}
	m := model{paths: report.Paths{WorkDir: r.result.Repository}, file: overlay[doc.file.Path]}
	for _, candidate := range r.result.Graph.Modules {
		if slices.ContainsFunc(candidate.Files, func(f configs.ParsedFile) bool { return f.Source == m.file }) {
			m.modules = append(m.modules, candidate)
		}
	}
	return m, nil
}
