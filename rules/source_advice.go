package rules

import (
	"fmt"
	"path/filepath"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/refactor"
	"github.com/tfwire/tfwire/internal/wiring"
)

var originPhrases = map[wiring.Origin]string{
	wiring.FromSettings:   "the settings give",
	wiring.FromSameModule: "another file of this module declares",
	wiring.FromCaller:     "its caller declares",
	wiring.FromCallee:     "a module that it calls declares",
	wiring.FromLockFile:   "the lock file has",
	wiring.FromSameRoot:   "another module declares",
	wiring.FromRepository: "another module declares",
	wiring.FromCatalog:    "the usual source is",
}

// adviseSource adds to a finding the sources that a name could be meant to have, and a fix if there is just one.
// If the name works as it is, state may have resources of its present provider.
func adviseSource(f *finding.Finding, n *wiring.LocalName, candidates wiring.Candidates, works bool) {
	var sources []string
	for _, c := range candidates {
		end := related(c.Range, "%s %s", originPhrases[c.Origin], c.Source)
		end.ExampleOnly = c.Origin == wiring.FromRepository
		sources, f.Related = append(sources, c.Source), append(f.Related, end)
	}
	only, agreed := candidates.Agreed()
	switch generated := n.Module.GeneratedInPlaceOf(only.Range.File); {
	case len(candidates) == 0:
		f.Help = lines("Give the provider's source in this module's required_providers:", entryExample(n.Name, "NAMESPACE/"+n.Name),
			"If a mirror serves "+n.Source()+`, list it under "mirrored" in the settings.`)
	case !agreed:
		f.Message += "; it could be " + list(sources, "or")
		f.Help = lines("Give the one that you mean in this module's required_providers:", entryExample(n.Name, sources[0]))
	case generated != nil:
		f.Message += fmt.Sprintf("; the %s that declares %s is replaced by a generated one", generated.Name, only.Source)
		f.Related = []finding.Related{related(only.Range, "the engine never sees this"), related(generated.Header, "this block replaces the file")}
		f.Help = lines("Generate an override file, such as versions_override.tf, or add the entry to what is generated:",
			entryExample(n.Name, only.Source))
	default:
		f.Message += fmt.Sprintf("; %s %s", originPhrases[only.Origin], only.Source)
		f.Help = lines("Each module needs the source in its own required_providers:", entryExample(n.Name, only.Source))
		if works {
			f.Help = lines(f.Help, replaceProviderHelp(n, only.Provider))
		}
		f.Fix = declareFix(n, only.Source, only.Trusted() && !works)
	}
	for _, block := range n.Module.RequiredProvidersBlocks {
		if header := block.Block.Header; header.Generated() && n.Entry == nil {
			f.Related = append(f.Related, related(header, "Terragrunt generates the module's required_providers here"))
		}
	}
}

func declareFix(n *wiring.LocalName, source string, safe bool) *finding.Fix {
	file := n.Module.Graph.FromTop(filepath.Join(n.Module.Dir, refactor.EntryFile(n)))
	return new(refactor.Plan).DeclareSource(n, source).Fix(fmt.Sprintf("declare %s in %s", source, file), safe)
}

// entryExample shows a required_providers entry in a help text.
func entryExample(name, source string) string {
	return fmt.Sprintf("  %s = { source = %q }", name, source)
}

// replaceProviderHelp says how to move the resources of a name's provider to another one in state.
func replaceProviderHelp(n *wiring.LocalName, to addrs.Provider) string {
	return lines("If state already has resources of the old provider, move them:",
		fmt.Sprintf("  %s state replace-provider %s %s", n.Module.Engine.Command(), n.Provider, to))
}

// bothLocked points to a lock file that has the name's provider and another of the same type. Report drops it if there is none.
func bothLocked(n *wiring.LocalName) finding.Related {
	return related(n.LockedWithOtherOfType(), "the lock file has both providers")
}
