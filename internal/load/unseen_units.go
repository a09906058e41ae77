package load

import (
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/load/remote"
	"github.com/tfwire/tfwire/internal/modulecache"
	"github.com/tfwire/tfwire/internal/modulesource"
)

// skipUnseenOfUnit records what keeps a Terragrunt unit from being seen in full.
func (l *loader) skipUnseenOfUnit(root *Root) {
	unit := root.Unit
	for _, asked := range l.unitSources[unit.Dir] {
		if asked.found == nil {
			kind, reason := l.whyNoUnitSource(asked.Address, root)
			l.skip(unit.Config.Path, kind, unit.About(reason))
		}
	}
	if why := unit.WhyPartial(); why != "" {
		l.skip(unit.Config.Path, finding.SkippedUnknown, why)
	} else if root.Module.Incomplete && !unit.Partial {
		l.skip(unit.Config.Path, finding.SkippedUnknown, unit.About(l.whyIncomplete(root.Module.Dir)))
	}
}

func (l *loader) whyNoUnitSource(address string, root *Root) (finding.SkipKind, string) {
	const name = "the unit's source"
	engine := root.Module.Engine
	if source, known := remote.ParseSource(address, engine); known {
		return l.whyMissing(name, modulecache.Request{Source: source, Engine: engine})
	}
	_, err := modulesource.Parse(address, engine)
	return finding.SkippedUnknown, name + " cannot be followed: " + whyNoSource(err)
}
