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
	hosts, faults := provisioner.Check(p.Graph)
	for _, host := range hosts {
		p.Report(host.Module, describeBareHost(host))
	}
	for _, fault := range faults {
		p.Report(fault.Module, describePathFault(fault), fault.Roots...)
	}
}

func describeBareHost(host provisioner.BareHost) finding.Finding {
	f := finding.Finding{
		Severity: finding.Warning, Subject: host.Resource.Address() + " -i " + host.Written,
		Range: host.Command.NameRange, Label: "-i lacks its comma",
		Message: fmt.Sprintf("ansible-playbook takes %s for the name of an inventory file, "+
			"so it configures nothing and exits 0", host.Written),
		Help:    "A comma after the address makes it a list of hosts.",
		Related: []finding.Related{related(host.Block.Header, "in this provisioner")},
	}
	if !host.End.IsZero() {
		f.Range, f.Label = host.End, "a comma belongs after this"
		f.Related = append(f.Related, commandOf(host.Provisioner, f.Range)...)
		f.Fix = new(rewrite.Plan).Add(text.Replace(host.End.Tail(), ",")).Fix("add the comma", true)
	}
	return f
}

func describePathFault(fault provisioner.Fault) finding.Finding {
	f := finding.Finding{
		Severity: finding.Warning, Subject: fault.Resource.Address(), Range: fault.Files[0].Range(),
		Label:   "this leads to " + fault.Module.Graph.FromTop(fault.LooksAt),
		Help:    "Relative paths do not start at the module that has them. Start this one with ${path.module}/.",
		Related: []finding.Related{related(fault.Block.Header, "in this provisioner")},
	}
	start, files := "the root module's directory", fileNames(fault.Files)
	if fault.FromWorkingDir() {
		start, f.Help = "working_dir", "Write the path as seen from working_dir, or move the file."
		f.Related = append(f.Related, related(fault.WorkingDir.Range(), "the command runs here"))
	}
	f.Related = append(f.Related, commandOf(fault.Provisioner, f.Range)...)
	f.Message = fmt.Sprintf("this provisioner starts in %s, so it will not find %s beside the module", start, files)
	switch {
	case fault.Doubled:
		f.Subject += " twice"
		f.Message = fmt.Sprintf("path.module is applied twice to %s: in working_dir and in the command", files)
		f.Help = "path.module is relative to the root module, and the command starts in working_dir. " +
			"Keep one of the two."
		f.Fix = new(refactor.Plan).DropSecondPathModule(fault).Fix("take path.module out of the command", true)
	case fault.RootHasOwnFile:
		f.Help += " Another root that calls the module has a file of its own there."
	case fault.CanRunInModule:
		workingDir := rewrite.Item{Key: "working_dir", Value: rewrite.Expression("path.module")}
		f.Help = "A command does not start in the module that has it. Tell it to:\n  working_dir = path.module"
		f.Fix = new(rewrite.Plan).SetArguments(fault.Block, workingDir).Fix("set working_dir = path.module", true)
	default:
		f.Fix = new(refactor.Plan).StartPathsAtModule(fault).Fix("lead the path to the module", true)
	}
	return f
}

// commandOf points to the command argument, unless that starts on the line of the finding.
func commandOf(p *provisioner.Provisioner, at text.Range) []finding.Related {
	if p.Command == nil || at.File.Line(at.StartPosition().Line).Contains(p.Command.NameRange) {
		return nil
	}
	return []finding.Related{related(p.Command.NameRange, "the command")}
}

func fileNames(files []provisioner.File) string {
	var names []string
	for _, f := range files {
		if name := fmt.Sprintf("the %s %q", f.Role, f.Written()); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return list(names, "and")
}
