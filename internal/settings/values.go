package settings

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/modulesource"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/project"
)

// The words that a preset and an engine may be.
var (
	Presets = []Preset{Recommended, All}
	Engines = []addrs.Engine{addrs.AutoEngine, addrs.Terraform, addrs.OpenTofu}
)

// ParsePreset reads the name of a preset.
func ParsePreset(word string) (Preset, error) { return text.ChooseWord("preset", word, Presets) }

// ParseEngine reads the name of an engine, or "auto".
func ParseEngine(word string) (addrs.Engine, error) {
	return text.ChooseWord("engine", word, Engines)
}

// NoBase is the base that turns the comparison off.
const NoBase = "none"

// ParseBase returns a revision, "auto" or NoBase, if Git could not mistake it for an option.
func ParseBase(base string) (string, error) {
	if base == "" || strings.HasPrefix(base, "-") || strings.ContainsFunc(base, unicode.IsControl) {
		return "", fmt.Errorf(`%.80q is not a revision; name a branch, a tag or a commit, or "auto" or %q`, base, NoBase)
	}
	return base, nil
}

// SeverityNames lists the words that ParseSeverity takes, gravest first.
func SeverityNames() []string {
	names := make([]string, len(finding.Severities))
	for i, severity := range finding.Severities {
		names[i] = severity.String()
	}
	return names
}

// ParseSeverity reads the name of a severity.
func ParseSeverity(word string) (finding.Severity, error) {
	names := SeverityNames()
	if _, err := text.ChooseWord("severity", word, names); err != nil {
		return 0, err
	}
	return finding.Severities[slices.Index(names, word)], nil
}

// ParseRuleName reads the name of one of the known rules, with or without its prefix.
func ParseRuleName(word string, known []finding.RuleName) (finding.RuleName, error) {
	const prefix = project.Name + "_"
	short := strings.TrimPrefix(word, prefix)
	if name := finding.RuleName(prefix + short); slices.Contains(known, name) {
		return name, nil
	}
	shortNames := make([]string, len(known))
	for i, name := range known {
		shortNames[i] = strings.TrimPrefix(string(name), prefix)
	}
	if meant := text.SuggestWord(short, shortNames); meant != "" {
		return "", fmt.Errorf("unknown rule %.80q%s", word, text.DidYouMean(prefix+meant))
	}
	return "", fmt.Errorf(`unknown rule %.80q; "%s explain" lists the rules`, word, project.Name)
}

var globEscaper = strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`, `[`, `\[`, `]`, `\]`, `{`, `\{`, `}`, `\}`)

// ParseGlob turns a glob that is relative to dir into an entry of Settings.Exclude or Settings.Roots.
// Dir must be absolute, with symbolic links resolved.
func ParseGlob(dir, glob string) (string, error) {
	slashed := filepath.ToSlash(glob)
	switch {
	case glob == "":
		return "", errors.New(`an empty glob names nothing; "." names this directory`)
	case !doublestar.ValidatePattern(slashed):
		return "", fmt.Errorf("%.80q is not a valid glob: a bracket or brace is not closed, or it ends in a backslash", glob)
	case filepath.IsAbs(glob):
		return path.Clean(slashed), nil
	}
	return path.Join(globEscaper.Replace(filepath.ToSlash(dir)), slashed), nil
}

// ParseSource returns an entry of Settings.Mirrored, or a value of Settings.Sources, if it is well formed.
func ParseSource(source string) (string, error) {
	if _, err := addrs.ParseProvider(source, addrs.Terraform); err != nil {
		return "", fmt.Errorf("%.80q is not a provider source: %w", source, err)
	}
	return source, nil
}

func parseModuleSource(source string) (string, error) {
	if _, err := modulesource.Parse(source, addrs.Terraform); err != nil {
		return "", fmt.Errorf("%.80q is not the source of a remote module: %w", modulesource.Mask(source), err)
	}
	return source, nil
}

func parseDirectory(dir string) (string, error) {
	if dir == "" {
		return "", errors.New(`an empty path names nothing; "." names this directory`)
	}
	return filepath.FromSlash(dir), nil
}

// ParseLocalName returns a key of Settings.Sources, if it is well formed.
func ParseLocalName(name string) (string, error) {
	if !addrs.ValidLocalName(name) {
		return "", fmt.Errorf("%.80q is not a provider's local name: it may have only lower-case letters, digits and single dashes between them", name)
	}
	return name, nil
}
