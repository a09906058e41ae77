package rules

import (
	"fmt"
	"path/filepath"

	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/load"
	"github.com/tfwire/tfwire/internal/refactor"
	"github.com/tfwire/tfwire/internal/rewrite"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/vfs"
	"github.com/tfwire/tfwire/internal/wiring"
)

var _ = register(&Rule{
	Name:    "tfwire_syntax",
	Summary: "A file does not parse, or a local module cannot be found",
	Gravest: finding.Error,
	Fixable: true,
	Check:   checkSyntax,
})

func checkSyntax(p *Pass) {
	for _, m := range p.Modules {
		for _, file := range m.Files {
			reportFault(p, m, file)
		}
		for _, call := range m.Calls {
			reportLink(p, m, call.Link, call.Source, fmt.Sprintf("module %q", call.Name))
		}
	}
	for _, root := range p.Roots {
		for _, test := range root.Tests {
			reportFault(p, root.RootModule, test.ParsedFile, root)
			for i, run := range test.Runs {
				reportLink(p, root.RootModule, test.Links[i], run.Source, fmt.Sprintf("run %q", run.Block.Label(0)), root)
			}
		}
	}
	for _, unit := range p.Units {
		for _, fault := range unit.Faults {
			if fault.Syntax {
				reportUnitFault(p, unit, fault)
			}
		}
	}
}

func reportFault(p *Pass, m *wiring.Module, file configs.ParsedFile, roots ...*wiring.Root) {
	if file.Doc.Fault != nil {
		p.Report(m, faultFinding(p, file), roots...)
	}
}

func faultFinding(p *Pass, file configs.ParsedFile) finding.Finding {
	fault := file.Doc.Fault
	f := finding.Finding{Severity: finding.Error, Message: fault.Message, Help: fault.Detail, Range: fault.Range}
	if file.Source != nil && file.Source.Path != file.Path && !fault.Range.Generated() && !vfs.Within(p.Repository, file.Source.Path) {
		// A link may lead to any file of the machine, so neither its text nor the parser's words are shown.
		f.Message, f.Help = "the file is a link out of the repository, to something that does not parse", ""
		f.Range = (&text.File{Path: file.Path}).Range(0, 0)
	}
	return f
}

func reportLink(p *Pass, m *wiring.Module, link load.Link, written *configs.StringArgument, caller string, roots ...*wiring.Root) {
	if link.Fault == load.NoFault {
		return
	}
	f := finding.Finding{Severity: finding.Error, Subject: caller, Range: written.Value.Range, CalleeDir: link.Dir}
	switch dir := shortPath(p.Graph, link.Dir); link.Fault {
	case load.MissingDirectory:
		f.Message, f.Label = fmt.Sprintf("%s names the directory %s, which does not exist or cannot be read", caller, dir), "no such directory"
		f.Help = "A local source starts at the directory of the module that holds it: " + filepath.ToSlash(shortPath(p.Graph, m.Dir))
	case load.Loop:
		f.Message, f.Label = fmt.Sprintf("%s leads back to %s, so the modules call each other without end", caller, dir), "this call closes the loop"
	default:
		f.Message, f.Label = fmt.Sprintf("the source of %s lacks its ./, so it is not read as the directory %s", caller, dir), `a local source starts with "./" or "../"`
		corrected := "./" + written.Text
		if written.Text == "." || written.Text == ".." {
			corrected = written.Text + "/"
		}
		if written.Constant {
			f.Fix = new(refactor.Plan).Set(written.Value, rewrite.String(corrected)).Fix(fmt.Sprintf("write %q", corrected), true)
		}
	}
	p.Report(m, f, roots...)
}
