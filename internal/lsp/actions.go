package lsp

import (
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/check"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/report"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/project"
)

const (
	quickFix actionKind = "quickfix"
	fixFile  actionKind = "source.fixAll." + project.Name
	// fixWorkspace does not lie under source.fixAll, which editors run on saving a file.
	fixWorkspace actionKind = "source." + project.Name + ".fixWorkspace"

	// mostFixed bounds the findings whose fixes are tried for one request, since a selection can be a whole file.
	mostFixed = 12
)

func (p codeActionParams) wants(kind actionKind) bool {
	return len(p.Context.Only) == 0 || slices.ContainsFunc(p.Context.Only, func(only actionKind) bool {
		return only == "" || strings.HasPrefix(string(kind)+".", string(only)+".")
	})
}

func (s *server) codeActions(params codeActionParams) ([]codeAction, error) {
	doc := s.files.document(params.TextDocument.URI)
	if doc == nil || !s.client.takesCodeActions() {
		return nil, nil
	}
	// The fixes for a whole file or workspace are slow, so a mere move of the cursor does not work them out.
	asked := params.Context.TriggerKind != triggeredAutomatically || len(params.Context.Only) > 0
	if _, hasDiagnostics := s.published[doc.uri]; asked || hasDiagnostics {
		s.lookAtDisk() // the editor cannot tell that an edit of a closed file is out of date
	}
	a := s.analyse()
	r, checked := a.runOf(doc)
	if !checked {
		return nil, nil
	}
	all := r.findings()
	inFile := finding.Filter(all, func(f finding.Finding) bool { return f.Range.File.Path == doc.file.Path })
	here := findingsAt(inFile, s.files.rangeAt(doc, params.Range))
	here = here[:min(len(here), mostFixed)]
	offer := offer{server: s, run: r, actions: []codeAction{}}
	if params.wants(quickFix) {
		for _, f := range here {
			offer.fix(f)
		}
		for _, f := range here {
			offer.ignore(doc, f)
		}
		offer.fetch(doc, s.files.rangeAt(doc, params.Range))
	}
	if asked && params.wants(fixFile) && countSafe(inFile) > 0 {
		offer.fixAll(fixFile, "Apply all safe tfwire fixes for this file", doc.file.Path)
	}
	if asked && params.wants(fixWorkspace) && countSafe(all) > countSafe(inFile) {
		offer.fixAll(fixWorkspace, "Apply all safe tfwire fixes in the workspace", "")
	}
	return offer.actions, s.request.Err()
}

// findingsAt returns the findings that a selection meets, or else those that start on its line.
func findingsAt(findings []finding.Finding, selection text.Range) []finding.Finding {
	met := finding.Filter(findings, func(f finding.Finding) bool { return f.Range.Touches(selection) })
	if len(met) > 0 {
		return met
	}
	line := selection.StartPosition().Line
	return finding.Filter(findings, func(f finding.Finding) bool { return f.Range.StartPosition().Line == line })
}

func countSafe(findings []finding.Finding) int {
	return len(finding.Filter(findings, func(f finding.Finding) bool { return f.Fix != nil && f.Fix.Safe }))
}

// An offer collects the actions of one request.
type offer struct {
	server  *server
	run     run
	actions []codeAction
}

// add leaves out an action that changes nothing, or whose edits would carry a credential.
func (o *offer) add(action codeAction, repair repaired) {
	changes := repair.changes
	for _, change := range changes {
		if slices.ContainsFunc(change.Edits, func(e text.Edit) bool { return len(o.server.mask.InEdit(e)) > 0 }) {
			return
		}
	}
	if len(changes) > 0 {
		action.Title = report.Escape(action.Title)
		action.Edit, action.Command = o.server.deliver(o.run.result.Repository, changes, repair.byHand)
		o.actions = append(o.actions, action)
	}
}

func (o *offer) fix(f finding.Finding) {
	if f.Fix == nil {
		return
	}
	only := func(other finding.Finding) bool { return other.Occurrence() == f.Occurrence() }
	repair := o.repair(repairKey{finding: f.Occurrence()}, check.FixOptions{Unsafe: true, Only: only})
	title := strings.ToUpper(f.Fix.Title[:1]) + f.Fix.Title[1:]
	if len(repair.changes) == 0 && repair.refusal != "" && o.server.client.TextDocument.CodeAction.DisabledSupport {
		why := &disabled{Reason: report.Escape(repair.refusal)}
		o.actions = append(o.actions, codeAction{Title: report.Escape(title), Kind: quickFix, Disabled: why})
	}
	if !repair.safe {
		title += " (unsafe: review it)"
	}
	fixes := []diagnostic{o.server.diagnostic(f)}
	preferred := repair.safe && o.server.client.TextDocument.CodeAction.IsPreferredSupport
	o.add(codeAction{Title: title, Kind: quickFix, IsPreferred: preferred, Diagnostics: fixes}, repair)
}

// fixAll offers all safe fixes for one file, or for every file if the path is empty.
func (o *offer) fixAll(kind actionKind, title, path string) {
	var options check.FixOptions
	if path != "" {
		options.Only = func(f finding.Finding) bool { return f.Range.File.Path == path }
	}
	o.add(codeAction{Title: title, Kind: kind}, o.repair(repairKey{path: path}, options))
}

func (o *offer) ignore(doc *document, f finding.Finding) {
	if change, ok := ignoring(doc, f); ok {
		title, silences := "Ignore "+string(f.Rule)+" here", []diagnostic{o.server.diagnostic(f)}
		o.add(codeAction{Title: title, Kind: quickFix, Diagnostics: silences}, repaired{changes: []text.Change{change}})
	}
}

// A repairKey says what a repair is for: one finding, the file at a path, or else the whole scope.
type repairKey struct {
	repository string
	finding    finding.Occurrence
	path       string
}

// repaired is what is kept of a repair. It has no changes if the fix would do harm.
type repaired struct {
	changes []text.Change
	safe    bool
	// byHand lists what is left to do, and refusal says why there are no changes.
	byHand, refusal string
}

func (o *offer) repair(key repairKey, options check.FixOptions) repaired {
	s := o.server
	key.repository = o.run.repository
	if done, tried := s.latest.repairs[key]; tried || s.request.Err() != nil {
		return done
	}
	options.Writable = check.OnDisk
	var done repaired
	if repair, err := s.session.Fix(o.run.request(s.files.overlay(), s.mask), options); err != nil {
		s.showFailure(err.Error())
	} else {
		paths := report.Paths{WorkDir: repair.After.Repository}
		done.changes, done.safe = repair.Changes, countSafe(repair.Applied) == len(repair.Applied)
		done.byHand = strings.TrimSpace(paths.Tasks(repair.After.ByHand, report.Style{}))
		if len(repair.Refused) > 0 {
			done.refusal = repair.Refused[0].Reason
		}
	}
	s.latest.repairs[key] = done
	return done
}
