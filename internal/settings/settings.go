// Package settings describes what a user can configure, and reads it from .tfwire.hcl.
package settings

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/finding"
)

// A Preset chooses which findings are shown.
type Preset string

const (
	// Recommended shows errors and warnings.
	Recommended Preset = "recommended"
	// All shows notices too.
	All Preset = "all"
)

// Settings is the merged result of the settings file and a front end's own options.
// The zero value means the defaults.
type Settings struct {
	Preset Preset
	Engine addrs.Engine
	// Base is the revision to compare with, "auto" or NoBase. It is "" if the front end decides.
	Base string
	// Exclude lists absolute globs with forward slashes.
	Exclude []string
	// Roots, if not empty, lists absolute globs of all the directories that are roots.
	Roots []string
	// RootDirs is Roots for a program, which may have thousands: each is one absolute directory.
	RootDirs map[string]bool
	// Sources maps a local name to the source that it should have.
	Sources map[string]string
	// Mirrored lists sources that exist whatever the catalog says.
	Mirrored []string
	// ModulePaths says where copies of remote modules are.
	ModulePaths []ModulePath
	// Allow lists the sources that may be used. It is nil if any may, and empty if only the built-in provider may.
	Allow []addrs.SourcePattern
	// Minimum gives the oldest version that a root may select. Its keys have no *.
	Minimum map[addrs.SourcePattern]addrs.Version
	Rules   map[finding.RuleName]Rule
	// Only, if not empty, lists the rules to run. They show their notices too.
	Only []finding.RuleName
}

// A ModulePath is an entry of module_paths: a remote source, and the absolute directory that holds its files.
type ModulePath struct{ Source, Dir string }

// Rule is the settings of one rule.
type Rule struct {
	// Enabled is nil when the preset decides. A rule that is enabled by name shows its notices too.
	Enabled *bool
	// Severity, if set, replaces that of each finding.
	Severity finding.Severity
	// Exclude lists, as Settings.Exclude does, the paths that the rule neither reports on nor edits.
	Exclude []string
	// NotIgnorable makes ignore comments count for nothing. It is "ignorable = false" in tflint's rule block.
	NotIgnorable bool
}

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
func (s Settings) Excludes(path string) bool { return excludes(s.Exclude, path) }

// Excludes is Settings.Excludes for the rule's own globs.
func (r Rule) Excludes(path string) bool { return excludes(r.Exclude, path) }

func excludes(globs []string, path string) bool {
	path = filepath.ToSlash(path)
	return slices.ContainsFunc(globs, func(glob string) bool {
		return doublestar.MatchUnvalidated(glob, path) || doublestar.MatchUnvalidated(glob+"/**", path)
	})
}

// ListsRoots reports whether the settings say which directories are roots.
func (s Settings) ListsRoots() bool { return len(s.Roots) > 0 || len(s.RootDirs) > 0 }

// ListsRoot reports whether an absolute directory matches a glob of Roots. Unlike for Excludes, one above it does not count.
func (s Settings) ListsRoot(dir string) bool {
	slashed := filepath.ToSlash(dir)
	return s.RootDirs[dir] || slices.ContainsFunc(s.Roots, func(glob string) bool { return doublestar.MatchUnvalidated(glob, slashed) })
}

// Merge returns s overridden by a front end's own options. Lists and maps are joined, except that Only, Allow and
// RootDirs are replaced. Neither value is changed.
func (s Settings) Merge(over Settings) Settings {
	s.Preset = cmp.Or(over.Preset, s.Preset)
	s.Engine = cmp.Or(over.Engine, s.Engine)
	s.Base = cmp.Or(over.Base, s.Base)
	s.Exclude = slices.Concat(s.Exclude, over.Exclude)
	s.Roots = slices.Concat(s.Roots, over.Roots)
	s.Mirrored = slices.Concat(s.Mirrored, over.Mirrored)
	s.ModulePaths = slices.Concat(over.ModulePaths, s.ModulePaths)
	if len(over.RootDirs) > 0 {
		s.RootDirs = over.RootDirs
	}
	if len(over.Only) > 0 {
		s.Only = over.Only
	}
	if len(over.Sources) > 0 {
		sources := make(map[string]string)
		maps.Copy(sources, s.Sources)
		maps.Copy(sources, over.Sources)
		s.Sources = sources
	}
	if over.Allow != nil {
		s.Allow = over.Allow
	}
	if len(over.Minimum) > 0 {
		minimum := make(map[addrs.SourcePattern]addrs.Version)
		maps.Copy(minimum, s.Minimum)
		maps.Copy(minimum, over.Minimum)
		s.Minimum = minimum
	}
	for name, rule := range over.Rules {
		s = s.WithRule(name, rule)
	}
	return s
}

// WithRule returns s with the settings of one rule overridden by those that over sets.
func (s Settings) WithRule(name finding.RuleName, over Rule) Settings {
	rules := make(map[finding.RuleName]Rule)
	maps.Copy(rules, s.Rules)
	own := rules[name]
	rules[name] = Rule{
		Enabled: cmp.Or(over.Enabled, own.Enabled), Severity: cmp.Or(over.Severity, own.Severity),
		Exclude: slices.Concat(own.Exclude, over.Exclude), NotIgnorable: own.NotIgnorable || over.NotIgnorable,
	}
	s.Rules = rules
	return s
}
