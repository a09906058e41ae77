package rules

import (
	"fmt"
	"path/filepath"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/repair"
	"github.com/tfwire/tfwire/internal/wiring"
)

var witnesses = map[repair.Witness]string{
	repair.Settings:   "the settings give",
	repair.SameModule: "another file of this module declares",
	repair.Caller:     "its caller declares",
	repair.Callee:     "a module that it calls declares",
	repair.LockFile:   "the lock file has",
	repair.Repository: "another module declares",
	repair.Catalog:    "the usual source is",
}

// adviseSource adds to a finding what the evidence says a name should mean, and the fix if it agrees.
// The name works when resources may already be bound to what it means now.
func adviseSource(f *finding.Finding, n *wiring.Name, evidence repair.Evidence, works bool) {
	var sources []string
	for _, clue := range evidence {
		sources = append(sources, clue.Source)
		f.Related = append(f.Related, related(clue.Range, "%s %s", witnesses[clue.Witness], clue.Source))
	}
	f.Related = firstFew(f.Related)
	clue, agreed := evidence.Agreed()
	switch {
	case len(evidence) == 0:
		f.Help = lines("Give the provider's source in this module's required_providers:", entryExample(n.Local, "NAMESPACE/"+n.Local),
			"If a mirror serves "+n.Source()+`, list it under "mirrored" in the settings.`)
	case !agreed:
		f.Message += "; it could be " + list(sources, "or")
		f.Help = lines("Give the one that you mean in this module's required_providers:", entryExample(n.Local, sources[0]))
	default:
		f.Message += fmt.Sprintf("; %s %s", witnesses[clue.Witness], clue.Source)
		f.Help = lines("Each module needs the source in its own required_providers:", entryExample(n.Local, clue.Source))
		if works {
			f.Help = lines(f.Help, replaceProviderHelp(n.Module.Engine, n.Address, clue.Provider))
		}
		f.Fix = declareFix(n, clue.Source, clue.Trusted() && !works)
	}
}

func declareFix(n *wiring.Name, source string, safe bool) *finding.Fix {
	file := shortPath(n.Module.Graph, filepath.Join(n.Module.Dir, repair.EntryFile(n)))
	return new(repair.Plan).DeclareSource(n, source).Fix(fmt.Sprintf("declare %s in %s", source, file), safe)
}
