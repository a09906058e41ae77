package rules

import (
	"fmt"
	"slices"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/handoff/provisioner"
	"github.com/tfwire/tfwire/internal/refactor"
	"github.com/tfwire/tfwire/internal/rewrite"
	"github.com/tfwire/tfwire/internal/text"
)

var _ = register(&Rule{
	Name:    "tfwire_provisioner_path",
	Summary: "A provisioner looks for a file in the wrong place, or -i lacks its comma",
	Gravest: finding.Warning,
	Fixable: true,
	Check:   checkProvisionerPath,
})

func checkProvisionerPath(p *Pass) {
	finder := provisioner.NewFinder(p.Graph)
	for _, m := range p.Modules {
		for _, one := range finder.Provisioners(m) {
			for _, host := range finder.BareHosts(one) {
				p.Report(m, describeBareHost(one, host))
			}
			for _, fault := range finder.Faults(one) {
				if fault.Doubled {
					p.Report(m, describeDoubled(one, fault), fault.Roots...)
				} else {
					p.Report(m, describeAstray(finder, one, fault), fault.Roots...)
				}
			}
		}
	}
}

func describeBareHost(p *provisioner.Provisioner, host provisioner.BareHost) finding.Finding {
	f := finding.Finding{
		Severity: finding.Warning, Subject: p.Resource.Address() + " -i " + host.Spelt, Range: p.Script.NameRange, Label: "-i lacks its comma",
		Message: fmt.Sprintf("ansible-playbook takes %s for the name of an inventory file, so it configures nothing and exits 0", host.Spelt),
		Help:    "A comma after the address makes it a list of hosts.",
		Related: []finding.Related{related(p.Block.Header, "in this provisioner")},
	}
	if comma, ok := p.Comma(host); ok {
		f.Range, f.Label = comma.Range.File.Range(comma.Range.Start-1, comma.Range.Start), "a comma belongs after this"
		f.Related, f.Fix = append(f.Related, commandOf(p, f.Range)...), new(refactor.Plan).Add(comma).Fix("add the comma", true)
	}
	return f
}

// describePaths fills in what the two faults of paths share.
func describePaths(p *provisioner.Provisioner, fault provisioner.Fault, subject string) finding.Finding {
	first := fault.Files[0]
	f := finding.Finding{
		Severity: finding.Warning, Subject: p.Resource.Address() + " " + subject, Range: first.Range(),
		Label: "this leads to " + shortPath(p.Module.Graph, fault.Looks), Related: []finding.Related{related(p.Block.Header, "in this provisioner")},
	}
	if p.WorkingDir != nil && first.Role != provisioner.Directory {
		f.Related = append(f.Related, related(p.WorkingDir.Range(), "the command runs here"))
	}
	f.Related = append(f.Related, commandOf(p, f.Range)...)
	return f
}

// commandOf points to the command, unless it starts on the line of the finding.
func commandOf(p *provisioner.Provisioner, at text.Range) []finding.Related {
	if p.Script == nil || at.File.Line(at.StartPosition().Line).Contains(p.Script.NameRange) {
		return nil
	}
	return []finding.Related{related(p.Script.NameRange, "the command")}
}

func fileNames(files []provisioner.File) string {
	var names []string
	for _, f := range files {
		if name := fmt.Sprintf("the %s %q", f.Role, f.Spelt()); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return list(names, "and")
}

// editEach returns a plan with one edit for each file, or an abandoned one.
func editEach(files []provisioner.File, mend func(provisioner.File) (text.Edit, bool)) *rewrite.Plan {
	plan := new(rewrite.Plan)
	for _, file := range files {
		e, ok := mend(file)
		if !ok {
			return plan.Abandon()
		}
		plan.Add(e)
	}
	return plan
}

func describeDoubled(p *provisioner.Provisioner, fault provisioner.Fault) finding.Finding {
	f := describePaths(p, fault, "twice")
	f.Message = fmt.Sprintf("path.module is applied twice to %s: in working_dir and in the command", fileNames(fault.Files))
	f.Help = "path.module is relative to the root module, and the command starts in working_dir. Keep one of the two."
	f.Fix = editEach(fault.Files, p.Unanchor).Fix("take path.module out of the command", true)
	return f
}

func describeAstray(finder *provisioner.Finder, p *provisioner.Provisioner, fault provisioner.Fault) finding.Finding {
	f, start := describePaths(p, fault, "astray"), "the root module's directory"
	f.Help = "Relative paths do not start at the module that has them. Start this one with ${path.module}/."
	if p.WorkingDir != nil && fault.Files[0].Role != provisioner.Directory {
		start, f.Help = "working_dir", "Write the path as seen from working_dir, or move the file."
	}
	f.Message = fmt.Sprintf("this provisioner starts in %s, so it will not find %s beside the module", start, fileNames(fault.Files))
	switch {
	case fault.Contested:
		f.Help += " Another root that calls the module has a file of its own there."
	case finder.CanMove(p, fault):
		f.Help = "A command does not start in the module that has it. Tell it to:\n  working_dir = path.module"
		f.Fix = new(refactor.Plan).SetArgument(p.Block, "working_dir", rewrite.Expression("path.module")).Fix("set working_dir = path.module", true)
	default:
		f.Fix = editEach(fault.Files, p.Anchor).Fix("lead the path to the module", true)
	}
	return f
}
