package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/eval"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/generator"
	"github.com/tfwire/tfwire/internal/wiring"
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
			wired := slices.DeleteFunc(slices.Clone(g.Files), func(f generator.File) bool { return f.Wiring == "" })
			running := slices.DeleteFunc(slices.Clone(wired), func(f generator.File) bool { return f.Into == nil })
			if len(running) == 0 {
				p.Report(m, generatedForLater(g, wired[0]))
				continue
			}
			var roots []*wiring.Root
			for _, file := range running {
				roots = append(roots, file.Root)
			}
			p.Report(m, generatedForItself(g, running[0]), slices.Compact(roots)...)
		}
	}
}

func generatedFinding(g *generator.Generator, file generator.File) finding.Finding {
	f := finding.Finding{
		Subject: g.Resource.Address(), Range: file.Range,
		Message: fmt.Sprintf("%s writes %s into %s", g.Resource.Address(), file.Wiring, strings.ReplaceAll(file.Name, eval.Hole, "*")),
	}
	if file.ContentRange != file.Range {
		f.Related = []finding.Related{related(g.Resource.Block.Header, "this runs only at apply")}
	}
	return f
}

func generatedForLater(g *generator.Generator, file generator.File) finding.Finding {
	f := generatedFinding(g, file)
	f.Severity, f.Label = finding.Notice, "this file is stale or missing until this configuration is applied"
	if file.Dir != "" {
		f.Message += ", for another root"
	}
	f.Help = "The root that reads the file cannot be checked or planned from a fresh clone. Commit its provider blocks, and hand it only values, in a .tfvars file or through remote state."
	return f
}

func generatedForItself(g *generator.Generator, file generator.File) finding.Finding {
	f := generatedFinding(g, file)
	f.Severity, f.Label = finding.Warning, "a file of "+describe(file.Into)
	f.Message += ", a file of the configuration that is running"
	f.Help = fmt.Sprintf("%s reads all files before it plans, and writes this one only at apply. So each run works with the file of the run before, and a fresh clone with none.", g.Module.Engine.Title())
	return f
}
