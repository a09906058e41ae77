package rules

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/catalog"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/refactor"
	"github.com/tfwire/tfwire/internal/rewrite"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/wiring"
)

const entryShape = "An entry is an object with source, version and configuration_aliases:"

func checkEntry(p *Pass, m *wiring.Module, entry *configs.RequiredProvider) {
	f := finding.Finding{Severity: finding.Error, Subject: entry.Name, Range: entry.NameRange}
	switch {
	case entry.Repeats != nil && entry.Repeats.In == entry.In:
		f.Message, f.Label = fmt.Sprintf("required_providers has the entry %q twice", entry.Name), "a second entry"
		f.Related = []finding.Related{related(entry.Repeats.NameRange, "the first one")}
		if entry.Value != nil && refactor.SameEntry(entry, entry.Repeats) {
			f.Fix = new(refactor.Plan).RemoveValue(entry.Range, entry.Value).Fix("drop the copy", true)
		}
	case entry.Form == configs.BlockEntry:
		f.Message, f.Label = fmt.Sprintf("the entry %q lacks its equals sign", entry.Name), "this is read as a block"
		if entry.NameRange.Text() == entry.Name {
			f.Fix = new(refactor.Plan).AddEquals(entry.NameRange).Fix("add the equals sign", true)
		}
	case entry.Form == configs.MalformedEntry:
		f.Message, f.Label = fmt.Sprintf("the entry %q is not an object that is written out", entry.Name), "a malformed entry"
		f.Help = lines(entryShape, entryExample(entry.Name, "NAMESPACE/TYPE"))
	case entry.HasSourceForVersion():
		f.Range, f.Label = entry.Value.Range, "a string here is read as a version constraint"
		f.Message = fmt.Sprintf("the source of %q must stand in an object", entry.Name)
		if _, err := addrs.ParseProvider(entry.Version.Text, m.Engine); err == nil && m.Entry(entry.Name) == entry {
			f.Fix = declareFix(m.LocalName(entry.Name), entry.Version.Text, true)
		}
	default:
		checkEntryItems(p, m, entry)
		return
	}
	p.Report(m, f)
}

func checkEntryItems(p *Pass, m *wiring.Module, entry *configs.RequiredProvider) {
	if len(entry.UnknownKeys) > 0 {
		p.Report(m, describeStrays(entry))
	}
	if entry.Source != nil {
		checkSource(p, m, entry)
	}
	inForce := m.Entry(entry.Name) == entry
	if entry.Version != nil {
		checkConstraint(p, m, entry.Name, entry.Version, inForce)
	}
	if entry.ConfigurationAliases != nil {
		checkAliasList(p, m, entry)
	}
	if n := m.LocalName(entry.Name); inForce && n.Provider.IsBuiltIn() {
		checkBuiltIn(p, n)
	}
}

func describeStrays(entry *configs.RequiredProvider) finding.Finding {
	stray := entry.UnknownKeys[0]
	key, _ := stray.Key.String()
	f := finding.Finding{
		Severity: finding.Error, Subject: entry.Name, Range: stray.Key.Range, Label: "not a key of an entry",
		Message: fmt.Sprintf("the entry %q may hold only source, version and configuration_aliases", entry.Name),
		Help:    "A provider's settings, and alias, belong in a provider block.",
	}
	var absent []string
	for name, setting := range map[string]*configs.StringArgument{"source": entry.Source, "version": entry.Version, "configuration_aliases": entry.ConfigurationAliases} {
		if setting == nil {
			absent = append(absent, name)
		}
	}
	if meant, ok := text.MeantWord(key, absent); ok {
		f.Help = fmt.Sprintf("It may be a misspelling of %q.", meant)
		f.Fix = new(refactor.Plan).ReplaceWord(stray.Key.Range, key, meant).Fix(fmt.Sprintf("write %q", meant), false)
	}
	return f
}

func checkSource(p *Pass, m *wiring.Module, entry *configs.RequiredProvider) {
	source := entry.Source
	f := finding.Finding{Severity: finding.Error, Subject: entry.Name, Range: source.Value.Range, Label: "not a source address"}
	provider, err := addrs.ParseProvider(source.Text, m.Engine)
	switch {
	case !source.Constant:
		f.Message, f.Label = fmt.Sprintf("the source of %q must be a constant string", entry.Name), "this is not evaluated"
	case err != nil:
		f.Message = fmt.Sprintf("the source of %q is malformed: %v", entry.Name, err)
		if corrected, ok := addrs.SuggestSource(source.Text, m.Engine); ok {
			parsed, _ := addrs.ParseProvider(corrected, m.Engine)
			f.Fix = new(refactor.Plan).Set(source.Value, rewrite.String(corrected)).Fix("write "+corrected, catalog.Lookup(parsed).Source != "")
		}
	case strings.Contains(provider.Namespace, "_") && !allowsUnderscore(m, provider):
		f.Message = fmt.Sprintf("the source of %q is malformed: its namespace may not have underscores", entry.Name)
		f.Help = `Only Terraform 1.16 and later allow them. If you use that, say so with required_version = ">= 1.16".`
	default:
		return
	}
	p.Report(m, f)
}

func allowsUnderscore(m *wiring.Module, provider addrs.Provider) bool {
	return m.Engine == addrs.Terraform && (m.KnownToExist(provider) || slices.ContainsFunc(append(m.Ancestors(), m), func(relative *wiring.Module) bool {
		return !addrs.EngineAdmits(append(relative.RequiredVersionTexts(), "< 1.16"), "0.13.0")
	}))
}

// checkConstraint judges a version. One that is not in force is only loaded, which is less strict than init.
func checkConstraint(p *Pass, m *wiring.Module, name string, version *configs.StringArgument, inForce bool) {
	f := finding.Finding{Severity: finding.Error, Subject: name, Range: version.Value.Range, Label: "not a version constraint"}
	_, err := p.Constraint(version.Text)
	switch {
	case !version.Constant:
		f.Message, f.Label = fmt.Sprintf("the version of %q must be a constant string", name), "this is not evaluated"
	case err == nil || !inForce && !errors.Is(err, addrs.ErrConstraintSyntax):
		return
	default:
		f.Message = fmt.Sprintf("the version constraint %q of %q is malformed", version.Text, name)
		f.Help = "A constraint is terms joined by commas. A term is =, !=, >, >=, <, <= or ~>, at most one space, and one to three numbers."
		if corrected, exact, ok := addrs.SuggestConstraint(version.Text); ok {
			f.Fix = new(refactor.Plan).Set(version.Value, rewrite.String(corrected)).Fix(fmt.Sprintf("write %q", corrected), exact)
		}
	}
	p.Report(m, f)
}

func checkAliasList(p *Pass, m *wiring.Module, entry *configs.RequiredProvider) {
	if !entry.ConfigurationAliases.Constant {
		f := finding.Finding{
			Severity: finding.Error, Subject: entry.Name, Range: entry.ConfigurationAliases.Value.Range, Label: "this is not evaluated",
			Message: "configuration_aliases must be a list that is written out",
			Help:    fmt.Sprintf("  configuration_aliases = [%s.ALIAS]", entry.Name),
		}
		if r := configs.ReadProviderConfigRef(entry.ConfigurationAliases.Value); r.Readable() && r.Name == entry.Name && r.InstanceKey == nil {
			f.Fix = new(refactor.Plan).Set(r.Expr, rewrite.References([]string{r.String()})).Fix("put it in a list", true)
		}
		p.Report(m, f)
	}
	for _, item := range entry.Aliases {
		if item.Name == entry.Name || !m.NamesProviderConfig(item) || !addrs.ValidLocalName(entry.Name) {
			continue
		}
		meant := addrs.LocalProviderConfig{Name: entry.Name, Alias: entry.AliasOf(item)}.String()
		p.Report(m, finding.Finding{
			Severity: finding.Error, Subject: item.String(), Range: item.Range(), Label: "write it as " + meant,
			Message: fmt.Sprintf("an item of configuration_aliases must start with its entry's name, %q", entry.Name),
			Fix:     new(refactor.Plan).Set(item.Expr, rewrite.Reference(meant)).Fix("write "+meant, item.Alias == ""),
		})
	}
}

func checkBuiltIn(p *Pass, n *wiring.LocalName) {
	if n.Provider != addrs.BuiltIn {
		p.Report(n.Module, finding.Finding{
			Severity: finding.Error, Subject: n.Name, Range: n.Range(), Label: "no such provider",
			Message: "the only built-in provider is " + addrs.BuiltIn.String(),
		})
	} else if n.Entry.Version != nil {
		p.Report(n.Module, describeBuiltInVersion(n.Name, n.Entry.Version))
	}
}

func describeBuiltInVersion(name string, version *configs.StringArgument) finding.Finding {
	return finding.Finding{
		Severity: finding.Error, Subject: name, Range: version.Range, Label: "it has the engine's version",
		Message: "the built-in provider takes no version constraint",
		Help:    "To ask for a version of the engine, use required_version.",
		Fix:     new(refactor.Plan).RemoveValue(version.Range, version.Value).Fix("drop the version", true),
	}
}
