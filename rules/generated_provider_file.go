package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/handoff/generator"
	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/refactor"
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
	return finding.Finding{
		Subject: g.Resource.Address(), Range: file.Range,
		Message: fmt.Sprintf("%s writes %s into %s", g.Resource.Address(), file.Wiring, strings.ReplaceAll(file.Name, eval.Hole, "*")),
	}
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
	f.Severity, f.Label = finding.Warning, "written at apply, but read before plan"
	f.Message += ", a file of the configuration that is running"
	f.Help = fmt.Sprintf("%s reads all files before it plans, so each run works with the file of the run before, and a fresh clone with none.", g.Module.Engine.Title())
	var obstacle error
	if f.Fix, obstacle = refactor.Materialise(g); obstacle != nil {
		f.Help += fmt.Sprintf(" tfwire cannot write the file out, because %s.", obstacle)
	}
	f.Help = lines(f.Help, materialiseSteps(g))
	if obstacle != nil && repeatsProviders(g.Module) && file.Wiring == generator.Configurations {
		f.Help = lines(f.Help, "From OpenTofu 1.9 on, one provider block with a constant alias and for_each can stand for a loop of them.")
	}
	return f
}

// materialiseSteps says how to make the file an ordinary one by hand.
func materialiseSteps(g *generator.Generator) string {
	steps := "Commit the file, with variables for what varies or is secret, "
	resource := g.Resource.Address()
	switch removed := refactor.RemovedBlock(g.Module, resource); {
	case g.Resource.Block.Attribute("filename") == nil:
		return steps + "and drop the command; or run it as a step before init."
	case removed == nil:
		if len(g.Module.Callers) > 0 {
			resource = "module.CALL." + resource
		}
		return fmt.Sprintf("%sand delete the resource. Take it out of the state too, or the next apply deletes the file:\n  %s state rm %s", steps, g.Module.Engine.Command(), resource)
	default:
		return steps + "and replace the resource so that the next apply keeps the file:\n  " + strings.Join(removed, "\n  ")
	}
}

// generatorOf returns the resource that would write a configuration into a module, or nil.
func generatorOf(m *wiring.Module, configuration addrs.LocalProviderConfig) *generator.Generator {
	for _, writer := range slices.Concat([]*wiring.Module{m}, m.Ancestors(), m.Descendants()) {
		for _, g := range generator.In(writer) {
			if g.MayConfigure(m, configuration) {
				return g
			}
		}
	}
	return nil
}

// reportAwaited gives one error for all the configurations that a module lacks until one resource
// has written them. It returns the other needs.
func reportAwaited(p *Pass, m *wiring.Module, needs []*need) []*need {
	var others []*need
	var writers []*configs.Resource
	awaited := map[*configs.Resource][]*configs.ProviderConfigRef{}
	for _, n := range needs {
		var g *generator.Generator
		if n.slot.Alias != "" && len(m.MissingAt(n.slot)) > 0 && !m.ListsAlias(n.slot) {
			g = generatorOf(m, n.references[0].LocalProviderConfig)
		}
		if g == nil {
			others = append(others, n)
		} else if awaited[g.Resource] = append(awaited[g.Resource], n.references[0]); len(awaited[g.Resource]) == 1 {
			writers = append(writers, g.Resource)
		}
	}
	for _, writer := range writers {
		f := finding.Finding{
			Severity: finding.Error, Subject: "written by " + writer.Address(), Range: awaited[writer][0].Range(), Label: "no such configuration yet",
			Message: fmt.Sprintf("this module has no configuration %s until %s is applied, and nothing can be applied until it has", list(awaited[writer], "or"), writer.Address()),
			Help:    "Put the provider blocks in an ordinary file.",
			Related: []finding.Related{related(writer.Block.Header, "this would write the provider blocks")},
		}
		for _, r := range awaited[writer][1:] {
			f.Related = append(f.Related, related(r.Range(), "the same here"))
		}
		f.Related = firstFew(f.Related)
		p.Report(m, f)
	}
	return others
}
