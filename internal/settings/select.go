package settings

import (
	"path/filepath"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/tfwire/tfwire/internal/finding"
)

// Shows reports whether a rule's findings of this severity are reported.
func (s Settings) Shows(name finding.RuleName, severity finding.Severity) bool {
	rule := s.Rules[name]
	switch {
	case len(s.Only) > 0:
		return slices.Contains(s.Only, name)
	case rule.Enabled != nil:
		return *rule.Enabled
	default:
		return s.Preset == All || max(severity, rule.Severity) > finding.Notice
	}
}

// Excludes reports whether an absolute path, or a directory above it, matches an exclude glob.
func (s Settings) Excludes(path string) bool {
	if len(s.Exclude) == 0 {
		return false
	}
	path = filepath.ToSlash(path)
	return slices.ContainsFunc(s.Exclude, func(glob string) bool {
		return doublestar.MatchUnvalidated(glob, path) || doublestar.MatchUnvalidated(glob+"/**", path)
	})
}
