package rules

import (
	"fmt"
	"path/filepath"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/load/terragrunt"
	"github.com/tfwire/tfwire/internal/refactor"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/wiring"
)

var originPhrases = map[wiring.Origin]string{
	wiring.FromSettings:   "the settings give",
	wiring.FromSameModule: "another file of this module declares",
	wiring.FromCaller:     "its caller declares",
	wiring.FromCallee:     "a module that it calls declares",
	wiring.FromLockFile:   "the lock file has",
	wiring.FromRepository: "another module declares",
	wiring.FromCatalog:    "the usual source is",
}

// adviseSource adds to a finding what the evidence says a name should mean, and the fix if it agrees.
// The name works when resources may already be bound to what it means now.
func adviseSource(f *finding.Finding, n *wiring.LocalName, evidence wiring.Candidates, works bool) {
	var sources []string
	for _, candidate := range evidence {
		sources = append(sources, candidate.Source)
		f.Related = append(f.Related, related(candidate.Range, "%s %s", originPhrases[candidate.Origin], candidate.Source))
	}
	f.Related = firstFew(f.Related)
	candidate, agreed := evidence.Agreed()
	switch {
	case len(evidence) == 0:
		f.Help = lines("Give the provider's source in this module's required_providers:", entryExample(n.Name, "NAMESPACE/"+n.Name),
			"If a mirror serves "+n.Source()+`, list it under "mirrored" in the settings.`)
	case !agreed:
		f.Message += "; it could be " + list(sources, "or")
		f.Help = lines("Give the one that you mean in this module's required_providers:", entryExample(n.Name, sources[0]))
	case replacedByGenerated(n.Module, candidate.Range) != nil:
		adviseReplaced(f, n, candidate)
	default:
		f.Message += fmt.Sprintf("; %s %s", originPhrases[candidate.Origin], candidate.Source)
		f.Help = lines("Each module needs the source in its own required_providers:", entryExample(n.Name, candidate.Source))
		if works {
			f.Help = lines(f.Help, replaceProviderHelp(n.Module.Engine, n.Provider, candidate.Provider))
		}
		f.Fix = declareFix(n, candidate.Source, candidate.Trusted() && !works)
	}
	for _, requirements := range n.Module.RequiredProvidersBlocks {
		if header := requirements.Block.Header; header.Generated() && n.Entry == nil {
			f.Related = append(f.Related, related(header, "Terragrunt generates the module's required_providers here"))
		}
	}
}

// replacedByGenerated returns the generated file that takes the place of the module's own file with that range, or nil.
func replacedByGenerated(m *wiring.Module, r text.Range) *terragrunt.Generated {
	for _, root := range m.Roots {
		if root.RootModule != m || root.Unit == nil || r.IsZero() {
			continue
		}
		for i, generated := range root.Unit.Generated {
			if generated.Replaces && filepath.Join(m.Dir, generated.Name) == r.File.Path {
				return &root.Unit.Generated[i]
			}
		}
	}
	return nil
}

func adviseReplaced(f *finding.Finding, n *wiring.LocalName, candidate wiring.Candidate) {
	generated := replacedByGenerated(n.Module, candidate.Range)
	f.Message += fmt.Sprintf("; the %s that declares %s is replaced by a generated one", generated.Name, candidate.Source)
	f.Related = []finding.Related{related(candidate.Range, "the engine never sees this"), related(generated.Header, "this block replaces the file")}
	f.Help = lines("Generate an override file, such as versions_override.tf, or add the entry to what is generated:", entryExample(n.Name, candidate.Source))
}

func declareFix(n *wiring.LocalName, source string, safe bool) *finding.Fix {
	file := shortPath(n.Module.Graph, filepath.Join(n.Module.Dir, refactor.EntryFile(n)))
	return new(refactor.Plan).DeclareSource(n, source).Fix(fmt.Sprintf("declare %s in %s", source, file), safe)
}
