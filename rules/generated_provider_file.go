package rules

import (
	"fmt"
	"strings"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/handoff/generator"
	"github.com/tfwire/tfwire/internal/handoff/secret"
	"github.com/tfwire/tfwire/internal/refactor"
)

var _ = register(&Rule{
	Name:    "tfwire_generated_provider_file",
	Summary: "A resource writes provider wiring into a Terraform file",
	Gravest: finding.Warning,
	Fixable: true,
	Check:   checkGeneratedProviderFile,
})

func checkGeneratedProviderFile(p *Pass) {
	for _, m := range p.Modules {
		for _, g := range generator.In(m) {
			file, roots := g.WiringFile()
			p.Conceal(secret.InRendered(file.Content.Value)...)
			f := finding.Finding{
				Severity: finding.Notice, Subject: g.Resource.Address(), Range: file.Range,
				Message: fmt.Sprintf("%s writes %s into %s", g.Resource.Address(), file.Wiring, file.Pattern()),
				Label:   "this file is stale or missing until this configuration is applied",
				Help: "The root that reads the file cannot be checked or planned from a fresh clone. " +
					"Commit its provider blocks, and hand it only values, in a .tfvars file or through remote state.",
			}
			if len(roots) > 0 {
				describeOwnFile(&f, g, file)
			} else if file.Dir != "" {
				f.Message += ", for another root"
			}
			p.Report(m, f, roots...)
		}
	}
}

// describeOwnFile is for a file that the root which writes it also reads.
func describeOwnFile(f *finding.Finding, g *generator.Generator, file generator.File) {
	f.Severity, f.Label = finding.Warning, "written at apply, but read before plan"
	f.Message += ", a file of the configuration that is running"
	f.Help = g.Module.Engine.Title() + " reads all files before it plans, so each run works with the file of the run before, and a fresh clone with none."
	fix, obstacle := refactor.Materialise(g)
	if obstacle != nil {
		f.Help += fmt.Sprintf(" tfwire cannot write the file out, because %s.", obstacle)
	}
	f.Fix, f.Help = fix, lines(f.Help, stepsByHand(g))
	if obstacle != nil && file.Wiring == generator.Configurations && g.Module.Supports(addrs.ProviderForEach) {
		f.Help = lines(f.Help, "From OpenTofu 1.9 on, one provider block with a constant alias and for_each can stand for a loop of them.")
	}
}

// stepsByHand says how to make the file an ordinary one.
func stepsByHand(g *generator.Generator) string {
	steps, resource := "Commit the file, with variables for what varies or is secret, ", g.Resource.Address()
	if g.ByCommand() {
		return steps + "and drop the command; or run it as a step before init."
	}
	if removed := refactor.RemovedBlock(g.Module, resource); removed != nil {
		return steps + "and replace the resource so that the next apply keeps the file:\n  " + strings.Join(removed, "\n  ")
	}
	return lines(steps+"and delete the resource. Take it out of the state too, or the next apply deletes the file:",
		"  "+stateCommand(g.Module, "rm", resource))
}
