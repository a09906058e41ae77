// Package settings holds what a user can configure, and reads it from .tfwire.hcl.
package settings

import (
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
	// Exclude holds absolute globs with forward slashes.
	Exclude []string
	// Sources maps a local name to the source that it should have.
	Sources map[string]string
	// Mirrored lists sources that exist whatever the catalog says.
	Mirrored []string
	Rules    map[finding.RuleName]Rule
	// Only, if not empty, lists the rules to run. They show their notices too.
	Only []finding.RuleName
}

// Rule is the settings of one rule.
type Rule struct {
	// Enabled is nil when the preset decides. A rule that is enabled by name shows its notices too.
	Enabled *bool
	// Severity, if set, replaces that of each finding.
	Severity finding.Severity
}
