package rules

import (
	"fmt"
	"path/filepath"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/repair"
	"github.com/tfwire/tfwire/internal/terragrunt"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/wiring"
)

var originPhrases = map[repair.Origin]string{
	repair.FromSettings:   "the settings give",
	repair.FromSameModule: "another file of this module declares",
	repair.FromCaller:     "its caller declares",
	repair.FromCallee:     "a module that it calls declares",
	repair.FromLockFile:   "the lock file has",
	repair.FromRepository: "another module declares",
	repair.FromCatalog:    "the usual source is",
}

// adviseSource adds to a finding what the evidence says a name should mean, and the fix if it agrees.
// The name works when resources may already be bound to what it means now.
func adviseSource(f *finding.Finding, n *wiring.LocalName, evidence repair.Candidates, works bool) {
	var sources []string
	for _, clue := range evidence {
		sources = append(sources, clue.Source)
		f.Related = append(f.Related, related(clue.Range, "%s %s", originPhrases[clue.Origin], clue.Source))
	}
	f.Related = firstFew(f.Related)
	clue, agreed := evidence.Agreed()
	switch {
	case len(evidence) == 0:
		f.Help = lines("Give the provider's source in this module's required_providers:", entryExample(n.Name, "NAMESPACE/"+n.Name),
			"If a mirror serves "+n.Source()+`, list it under "mirrored" in the settings.`)
	case !agreed:
		f.Message += "; it could be " + list(sources, "or")
		f.Help = lines("Give the one that you mean in this module's required_providers:", entryExample(n.Name, sources[0]))
	case replacedByGenerated(n.Module, clue.Range) != nil:
		adviseReplaced(f, n, clue)
	default:
		f.Message += fmt.Sprintf("; %s %s", originPhrases[clue.Origin], clue.Source)
		f.Help = lines("Each module needs the source in its own required_providers:", entryExample(n.Name, clue.Source))
		if works {
			f.Help = lines(f.Help, replaceProviderHelp(n.Module.Engine, n.Provider, clue.Provider))
		}
		f.Fix = declareFix(n, clue.Source, clue.Trusted() && !works)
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

func adviseReplaced(f *finding.Finding, n *wiring.LocalName, clue repair.Candidate) {
	generated := replacedByGenerated(n.Module, clue.Range)
	f.Message += fmt.Sprintf("; the %s that declares %s is replaced by a generated one", generated.Name, clue.Source)
	f.Related = []finding.Related{related(clue.Range, "the engine never sees this"), related(generated.Header, "this block replaces the file")}
	f.Help = lines("Generate an override file, such as versions_override.tf, or add the entry to what is generated:", entryExample(n.Name, clue.Source))
}

func declareFix(n *wiring.LocalName, source string, safe bool) *finding.Fix {
	file := shortPath(n.Module.Graph, filepath.Join(n.Module.Dir, repair.EntryFile(n)))
	return new(repair.Plan).DeclareSource(n, source).Fix(fmt.Sprintf("declare %s in %s", source, file), safe)
}
