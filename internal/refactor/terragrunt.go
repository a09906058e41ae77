package refactor

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/load/terragrunt"
	"github.com/tfwire/tfwire/internal/text"
)

// GenerateAsOverride renames a file that Terragrunt generates to an override file, so that its required_providers
// block merges with that of m, the unit's module. It returns nil if the file would break or change meaning.
// The fix is unsafe if the override would loosen a version constraint of the module.
func GenerateAsOverride(unit *terragrunt.Unit, m *configs.Module, file *text.File) *finding.Fix {
	isFile := func(g terragrunt.Generated) bool { return g.File != nil && g.File.File == file }
	i := slices.IndexFunc(unit.Generated, isFile)
	if i < 0 {
		return nil
	}
	generated := unit.Generated[i]
	name := overrideName(generated.Name)
	if generated.Path == nil || generated.Replaces || configs.IsOverride(generated.Name) ||
		slices.ContainsFunc(unit.Generated, func(g terragrunt.Generated) bool { return g.Name == name }) {
		return nil
	}
	if _, constant := generated.Path.String(); !constant || strings.ContainsAny(name, "$%") {
		return nil
	}
	var own, others []configs.File
	for _, f := range m.Files {
		switch {
		case f.Name == name || f.Doc.Fault != nil:
			return nil
		case f.Doc.File == file:
			own = append(own, f.File)
		default:
			others = append(others, f.File)
		}
	}
	override, base := configs.NewModule(m.Dir, own, m.Engine), configs.NewModule(m.Dir, others, m.Engine)
	changesProvider := func(e *configs.RequiredProvider) bool { return !keepsProvider(e, base) }
	if len(override.RequiredProvidersBlocks) != 1 || !worksAsOverride(override, base) ||
		slices.ContainsFunc(override.RequiredProviders, changesProvider) {
		return nil
	}
	return &finding.Fix{
		Title: fmt.Sprintf("generate it as %s, which merges with the module's block", name),
		Safe:  keepsConstraints(override, base),
		Edits: []text.Edit{text.Replace(generated.Path.Range, strconv.Quote(name))},
	}
}

// overrideName returns pins_override.tf for pins.tf, and for override_pins.tf, which is no override file.
func overrideName(name string) string {
	rest, isJSON := strings.CutSuffix(name, ".json")
	dot := strings.LastIndexByte(rest, '.')
	name = strings.TrimPrefix(rest[:dot], "override_") + "_override" + rest[dot:]
	if isJSON {
		name += ".json"
	}
	return name
}

// worksAsOverride reports whether each block of a file would mean the same in an override file.
func worksAsOverride(override, base *configs.Module) bool {
	for _, block := range override.Files[0].Doc.Blocks {
		if block.Type != "terraform" && block.Type != "provider" {
			return false
		}
	}
	badArgument := func(a *syntax.Attribute) bool { return a.Name != "required_version" }
	badBlock := func(b *syntax.Block) bool {
		isFirstBackend := !base.HasBackend && (b.Type == "backend" || b.Type == "cloud")
		return b.Type != "required_providers" && !isFirstBackend
	}
	for _, terraform := range override.TerraformBlocks {
		if slices.ContainsFunc(terraform.Attributes, badArgument) || slices.ContainsFunc(terraform.Blocks, badBlock) {
			return false
		}
	}
	return !slices.ContainsFunc(override.MergedProviderBlocks, func(c *configs.ProviderConfig) bool {
		same := func(b *configs.ProviderConfig) bool { return b.LocalProviderConfig == c.LocalProviderConfig }
		return c.AliasArgument != nil || slices.ContainsFunc(base.MergedProviderBlocks, same)
	})
}

// keepsProvider reports whether an overriding entry has the provider and all the aliases of the entry that it replaces.
func keepsProvider(entry *configs.RequiredProvider, base *configs.Module) bool {
	replaced := base.Entry(entry.Name)
	if replaced == nil {
		return true
	}
	provider := func(e *configs.RequiredProvider) addrs.Provider {
		if e.Source == nil {
			return addrs.ImpliedProvider(e.Name, base.Engine)
		}
		parsed, _ := addrs.ParseProvider(e.Source.Text, base.Engine)
		return parsed
	}
	dropped := func(r *configs.ProviderConfigRef) bool { return !entry.ListsAlias(replaced.AliasOf(r)) }
	return !replaced.In.Override && provider(entry).Known() && provider(entry) == provider(replaced) &&
		!slices.ContainsFunc(replaced.Aliases, dropped)
}

func keepsConstraints(override, base *configs.Module) bool {
	for _, entry := range override.RequiredProviders {
		if replaced := base.Entry(entry.Name); replaced != nil && !implies(entry.Version, replaced.Version) {
			return false
		}
	}
	required := override.RequiredVersions
	loosened := func(replaced *configs.StringArgument) bool { return !implies(required[0], replaced) }
	return len(required) == 0 || len(required) == 1 && !slices.ContainsFunc(base.RequiredVersions, loosened)
}

// implies reports whether the first version constraint is at least as strict as the other. Either may be absent.
func implies(setting, other *configs.StringArgument) bool {
	if setting == nil || other == nil {
		return other == nil
	}
	first, firstErr := addrs.ParseConstraint(setting.Text)
	second, secondErr := addrs.ParseConstraint(other.Text)
	return firstErr == nil && secondErr == nil && first.Implies(second)
}
