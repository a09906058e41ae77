package lsp

import (
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/git"
	"github.com/tfwire/tfwire/internal/report"
	"github.com/tfwire/tfwire/internal/wiring"
	"github.com/tfwire/tfwire/project"
)

var severities = map[finding.Severity]int{finding.Error: 1, finding.Warning: 2, finding.Notice: 3}

// publish sends the diagnostics of each file for which they have changed.
func (s *server) publish() {
	s.preview()
	now := s.diagnostics(s.analyse())
	// Clearing comes first, since an old URI and a new one may be two spellings of one file.
	for _, uri := range slices.Sorted(maps.Keys(s.published)) {
		if now[uri] == nil {
			s.send(uri, nil)
		}
	}
	for _, uri := range slices.Sorted(maps.Keys(now)) {
		if !reflect.DeepEqual(now[uri], s.published[uri]) {
			s.send(uri, now[uri])
		}
	}
}

// send publishes the diagnostics of a file. Nil clears them.
func (s *server) send(uri documentURI, diagnostics []diagnostic) {
	s.published[uri] = diagnostics
	if diagnostics == nil {
		delete(s.published, uri)
		diagnostics = []diagnostic{}
	}
	params := publishParams{URI: uri, Diagnostics: diagnostics}
	if doc := s.files.document(uri); doc != nil && s.client.TextDocument.PublishDiagnostics.VersionSupport {
		params.Version = &doc.version
	}
	s.notify("textDocument/publishDiagnostics", params)
}

func (s *server) diagnostics(a *analysis) map[documentURI][]diagnostic {
	byFile, seen := map[string][]diagnostic{}, map[finding.Occurrence]bool{}
	for _, r := range a.runs {
		findings := r.findings()
		for _, fault := range r.faults {
			invalid := finding.Finding{Severity: finding.Error, Message: fault.Message, Range: fault.Range}
			findings = append(findings, s.mask.Finding(invalid))
		}
		for _, f := range findings {
			if path := f.Range.File.Path; !seen[f.Occurrence()] {
				seen[f.Occurrence()] = true
				byFile[path] = append(byFile[path], s.diagnostic(f))
			}
		}
		if r.result != nil {
			for _, failure := range r.result.Failures {
				s.showFailure(failure)
			}
		}
	}
	byURI := map[documentURI][]diagnostic{}
	for path, diagnostics := range byFile {
		byURI[s.files.uri(path)] = diagnostics
	}
	for _, doc := range s.files.documents {
		if diagnostics := byFile[doc.file.Path]; diagnostics != nil {
			byURI[doc.uri] = diagnostics
		}
	}
	return byURI
}

func (s *server) diagnostic(f finding.Finding) diagnostic {
	d := diagnostic{
		Range: s.files.span(f.Range), Severity: severities[f.Severity], Code: string(f.Rule), Source: project.Name,
		Message: report.Escape(f.Message),
	}
	for line := range strings.Lines(f.Help) {
		d.Message += "\n" + report.Escape(strings.TrimRight(line, "\r\n"))
	}
	can := s.client.TextDocument.PublishDiagnostics
	if f.Rule != "" && can.CodeDescriptionSupport {
		d.CodeDescription.Href = project.RuleLink(string(f.Rule))
	}
	for _, related := range f.FewRelated() {
		if !can.RelatedInformation || git.IsMounted(related.Range.File.Path) {
			at := report.Paths{WorkDir: filepath.Dir(f.Range.File.Path)}.Line(related.Range)
			d.Message += "\n" + report.EscapeLine(at+": "+related.Message)
			continue
		}
		information := relatedInformation{s.files.location(related.Range), report.Escape(related.Message)}
		d.RelatedInformation = append(d.RelatedInformation, information)
	}
	return d
}

// preview checks only the file that was typed in and sends its diagnostics, ahead of the slower check of the whole
// workspace. A file has the same findings in both, so the editor does not see them change afterwards, unless the edit
// changes which engine most roots use.
func (s *server) preview() {
	doc := s.typed
	s.typed = nil
	if doc == nil || s.latest == nil || !s.stale || s.files.document(doc.uri) != doc {
		return
	}
	r, found := s.latest.runOf(doc)
	if !found || !slices.Contains(r.paths, doc.path) || !isSmallPart(r.result.Graph, filepath.Dir(doc.path)) {
		return
	}
	r.paths = []string{doc.path}
	request := r.request(s.files.overlay(), s.mask)
	request.GuessFrom = r.result.Graph.Workspace
	result, err := s.session.Check(request)
	if err != nil {
		return // the full check says why
	}
	r.result, s.mask = result, result.Mask
	now := s.diagnostics(&analysis{runs: []run{r}})[doc.uri]
	if _, had := s.published[doc.uri]; had || now != nil {
		s.send(doc.uri, now)
	}
}

// isSmallPart reports whether a preview saves time: the roots that read a directory, with their modules, are at most
// a quarter of all. Roots count too, since many Terragrunt units may share one module.
func isSmallPart(g *wiring.Graph, dir string) bool {
	most := (len(g.Roots) + len(g.Modules)) / 4
	roots, modules := 0, map[*wiring.Module]bool{}
	for _, root := range g.Roots {
		if root.Dir != dir && !slices.ContainsFunc(root.Modules, func(m *wiring.Module) bool { return m.Dir == dir }) {
			continue
		}
		for _, m := range root.Modules {
			modules[m] = true
		}
		if roots++; roots+len(modules) > most {
			return false
		}
	}
	return roots > 0
}
