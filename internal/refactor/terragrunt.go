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

// GenerateAsOverride makes an override file of a generated file that holds a second required_providers block of m,
// a unit's module. It returns nil if the file would break or mean something else as an override.
// The fix is unsafe if the file would then loosen a version constraint of the module.
func GenerateAsOverride(unit *terragrunt.Unit, m *configs.Module, file *text.File) *finding.Fix {
	i := slices.IndexFunc(unit.Generated, func(g terragrunt.Generated) bool { return g.File != nil && g.File.File == file })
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
	if len(override.RequiredProvidersBlocks) != 1 || !needsNoBase(override, base) ||
		slices.ContainsFunc(override.RequiredProviders, func(e *configs.RequiredProvider) bool { return !keepsBinding(e, base) }) {
		return nil
	}
	return &finding.Fix{
		Title: fmt.Sprintf("generate it as %s, which merges with the module's block", name),
		Safe:  keepsConstraints(override, base),
		Edits: []text.Edit{text.Replace(generated.Path.Range, strconv.Quote(name))},
	}
}

// overrideName also turns round a name such as override_pins.tf, which only looks like one of an override file.
func overrideName(name string) string {
	rest, isJSON := strings.CutSuffix(name, ".json")
	dot := strings.LastIndexByte(rest, '.')
	name = strings.TrimPrefix(rest[:dot], "override_") + "_override" + rest[dot:]
	if isJSON {
		name += ".json"
	}
	return name
}

// needsNoBase reports whether each block of a file stands in an override file as it does now.
func needsNoBase(override, base *configs.Module) bool {
	for _, block := range override.Files[0].Doc.Blocks {
		if block.Type != "terraform" && block.Type != "provider" {
			return false
		}
	}
	for _, settings := range override.TerraformBlocks {
		if slices.ContainsFunc(settings.Attributes, func(a *syntax.Attribute) bool { return a.Name != "required_version" }) ||
			slices.ContainsFunc(settings.Blocks, func(b *syntax.Block) bool {
				return b.Type != "required_providers" && (base.HasBackend || b.Type != "backend" && b.Type != "cloud")
			}) {
			return false
		}
	}
	return !slices.ContainsFunc(override.MergedProviderBlocks, func(c *configs.ProviderConfig) bool {
		return c.AliasArgument != nil || slices.ContainsFunc(base.MergedProviderBlocks, func(b *configs.ProviderConfig) bool { return b.LocalProviderConfig == c.LocalProviderConfig })
	})
}

// keepsBinding reports whether an entry can take the place of the module's, which it replaces as a whole.
func keepsBinding(entry *configs.RequiredProvider, base *configs.Module) bool {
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
	return !replaced.In.Override && provider(entry).Known() && provider(entry) == provider(replaced) &&
		!slices.ContainsFunc(replaced.Aliases, func(r *configs.ProviderConfigRef) bool { return !entry.ListsAlias(replaced.AliasOf(r)) })
}

func keepsConstraints(override, base *configs.Module) bool {
	for _, entry := range override.RequiredProviders {
		if replaced := base.Entry(entry.Name); replaced != nil && !implies(entry.Version, replaced.Version) {
			return false
		}
	}
	return len(override.RequiredVersions) == 0 || len(override.RequiredVersions) == 1 &&
		!slices.ContainsFunc(base.RequiredVersions, func(replaced *configs.StringArgument) bool { return !implies(override.RequiredVersions[0], replaced) })
}

// implies compares two version constraints. Either may be absent.
func implies(setting, other *configs.StringArgument) bool {
	if setting == nil || other == nil {
		return other == nil
	}
	first, firstErr := addrs.ParseConstraint(setting.Text)
	second, secondErr := addrs.ParseConstraint(other.Text)
	return firstErr == nil && secondErr == nil && first.Implies(second)
}
