package load

import (
	"strings"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
)

// signs is what a module and all that it calls show of the version that they were written for.
type signs struct {
	hasProviderSource, legacySyntax bool
}

func (l *loader) signsOf(set *fileSet) signs {
	if set.signs != nil {
		return *set.signs
	}
	last := set.modules[len(set.modules)-1]
	s := &signs{last.MayHide("required_providers"), last.HasLegacySyntax}
	set.signs = s // before the callees, which may form a loop
	for _, entry := range last.RequiredProviders {
		s.hasProviderSource = s.hasProviderSource || entry.Source != nil
	}
	for _, dir := range set.callees {
		callee := l.signsOf(l.fileSet(dir))
		s.hasProviderSource = s.hasProviderSource || callee.hasProviderSource
		s.legacySyntax = s.legacySyntax || callee.legacySyntax
	}
	return *s
}

// isLegacy reports whether a tree was written for Terraform before 0.13, which had no source addresses.
func (l *loader) isLegacy(set *fileSet) bool {
	s := l.signsOf(set)
	looksOld := s.legacySyntax && !s.hasProviderSource && !l.Store.Has(set.dir, configs.LockFileName)
	return looksOld || l.excludes013(set.modules[len(set.modules)-1].RequiredVersionTexts())
}

// excludes013 reports whether required_version constraints admit no version from 0.13 on.
func (l *loader) excludes013(constraints []string) bool {
	key := strings.Join(constraints, ",")
	if _, seen := l.before013[key]; !seen {
		l.before013[key] = len(constraints) > 0 && !addrs.EngineAdmits(constraints, "0.13.0")
	}
	return l.before013[key]
}
