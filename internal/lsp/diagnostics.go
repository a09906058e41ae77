package lsp

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/report"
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
			s.send(uri, []diagnostic{})
		}
	}
	for _, uri := range slices.Sorted(maps.Keys(now)) {
		if !reflect.DeepEqual(now[uri], s.published[uri]) {
			s.send(uri, now[uri])
		}
	}
	s.published = now
}

func (s *server) send(uri documentURI, diagnostics []diagnostic) {
	params := publishParams{URI: uri, Diagnostics: diagnostics}
	if doc := s.files.documents[uri]; doc != nil {
		params.Version = &doc.version
	}
	s.notify("textDocument/publishDiagnostics", params)
}

func (s *server) diagnostics(a *analysis) map[documentURI][]diagnostic {
	byFile, mask := map[string][]diagnostic{}, s.mask()
	for _, r := range a.runs {
		// Only what an earlier run has found can be a repeat.
		earlier := maps.Clone(byFile)
		add := func(f finding.Finding) {
			d, path := s.diagnostic(f, mask), f.Range.File.Path
			if !slices.ContainsFunc(earlier[path], func(e diagnostic) bool { return e.Range == d.Range && e.Message == d.Message }) {
				byFile[path] = append(byFile[path], d)
			}
		}
		if r.fault != nil {
			add(finding.Finding{Severity: finding.Error, Message: r.fault.Message, Range: r.fault.Range})
		}
		for _, f := range a.findings(r) {
			add(f)
		}
		if r.result != nil {
			for _, failure := range r.result.Failures {
				s.tell(failure)
			}
		}
	}
	byURI := map[documentURI][]diagnostic{}
	for path, diagnostics := range byFile {
		byURI[s.files.uri(path)] = diagnostics
		for _, doc := range s.files.byPath[path] {
			byURI[doc.uri] = diagnostics
		}
	}
	return byURI
}

func (s *server) diagnostic(f finding.Finding, mask func(string) string) diagnostic {
	d := diagnostic{
		Range: s.files.span(f.Range), Severity: severities[f.Severity], Code: string(f.Rule), Source: project.Name,
		Message: report.Escape(mask(f.Message)),
	}
	for line := range strings.Lines(mask(f.Help)) {
		d.Message += "\n" + report.Escape(strings.TrimRight(line, "\r\n"))
	}
	if f.Rule != "" {
		d.CodeDescription.Href = project.RuleLink(string(f.Rule))
	}
	for _, related := range f.FewRelated() {
		d.RelatedInformation = append(d.RelatedInformation, relatedInformation{s.files.location(related.Range), report.Escape(mask(related.Message))})
	}
	return d
}
