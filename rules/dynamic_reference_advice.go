package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/wiring"
)

// firstWithProviderForEach is the first OpenTofu release that repeats provider blocks.
const firstWithProviderForEach = "1.9.0"

// excerpt returns an expression on one short line.
func excerpt(expr *syntax.Expr) string {
	const most = 60
	code := []rune(strings.Join(strings.Fields(expr.Range.Text()), " "))
	if len(code) > most {
		return string(code[:most]) + "..."
	}
	return string(code)
}

// blockAddress names a block by its type and labels. Nil stands for a configuration_aliases list.
func blockAddress(block *syntax.Block) string {
	if block == nil {
		return "configuration_aliases"
	}
	return strings.TrimRight(block.Type+"."+block.Label(0)+"."+block.Label(1), ".")
}

func knownInstances(m *wiring.Module, block *syntax.Block) []eval.Instance {
	if eval.CountOrForEach(block) == nil {
		return nil
	}
	instances, _ := eval.Instances(m.Scope(), block)
	return instances
}

// scopeAdvice says which name in a reference would mean nothing there even in an ordinary argument.
func scopeAdvice(m *wiring.Module, r *configs.ProviderConfigRef) string {
	if r.Block == nil || configs.ShapeOf(r) == configs.MalformedShape && r.InstanceKey == nil {
		return ""
	}
	for _, root := range configs.RootNames(r) {
		switch {
		case root == "each" && r.Block.Attribute("for_each") == nil:
			return "each is not in scope here either: this block has no for_each."
		case root == "count" && r.Block.Attribute("count") == nil:
			return "count is not in scope here either: this block has no count."
		case slices.Contains([]string{"each", "count", "var", "local", "data", "ephemeral", "module", "path", "terraform", "tofu", "run"}, root):
		case m.LocalName(root) != nil || root == configs.LeadingName(r) || m.MayLack(root):
		case slices.ContainsFunc(m.ResourceBlocks, func(resource *configs.Resource) bool { return resource.Type == root }):
		case r.Block.Attribute("for_each") != nil:
			return fmt.Sprintf("%q is not in scope here either: the variables of a for expression end with it, and this block sees only each.key and each.value.", root)
		default:
			return fmt.Sprintf("%q is not in scope here either.", root)
		}
	}
	return ""
}

// workingForm says what to write in the place of a computed reference.
func workingForm(m *wiring.Module, r *configs.ProviderConfigRef) string {
	if r.Site == configs.PassedKey || r.Site == configs.AliasItem {
		return "Write NAME or NAME.ALIAS: a module has a fixed set of names for the configurations that it receives."
	}
	name := meantProvider(m, r)
	if eval.CountOrForEach(r.Block) != nil && r.Block.Type != "import" {
		return loopForm(m, name, r.Block)
	}
	advice := "Name one configuration, as NAME or NAME.ALIAS."
	if held := heldNamed(m, name); len(held) > 0 && r.Block.Type != "run" {
		advice = fmt.Sprintf("Name one configuration: %s.", list(held, "or"))
	}
	if configs.ShapeOf(r) == configs.MalformedShape && r.InstanceKey == nil || r.Block.Type == "run" || r.Block.Type == "import" {
		return advice
	}
	advice += " To vary the target, compute the settings inside that provider block."
	if repeatsProviders(m) {
		return lines(advice, instancesForm(m, name, r.Block))
	}
	return advice + " Or write this block once for each configuration, and let count choose between the copies."
}

// meantProvider returns the local name that a computed reference is most likely about.
func meantProvider(m *wiring.Module, r *configs.ProviderConfigRef) string {
	for _, name := range append([]string{configs.LeadingName(r)}, configs.RootNames(r)...) {
		if name != "local" && m.LocalName(name) != nil {
			return name
		}
	}
	if call := callOf(m, r.Block); call != nil {
		for _, pass := range call.PassedProviders {
			if pass.InParent == r && pass.InChild.Readable() {
				return pass.InChild.Name
			}
		}
	}
	if len(r.Block.Labels) == 2 {
		return configs.ImpliedLocalName(r.Block.Label(0))
	}
	return "NAME"
}

func callOf(m *wiring.Module, block *syntax.Block) *wiring.Call {
	for _, call := range m.Calls {
		if block != nil && block.Type == "module" && call.Name == block.Label(0) {
			return call
		}
	}
	return nil
}

func heldNamed(m *wiring.Module, name string) []addrs.LocalProviderConfig {
	return slices.DeleteFunc(m.InScope(), func(local addrs.LocalProviderConfig) bool { return local.Name != name })
}

func repeatsProviders(m *wiring.Module) bool {
	return m.Engine == addrs.OpenTofu && m.EngineAdmits(firstWithProviderForEach)
}

// loopAdvice shows how the module's engine gives each of several targets its own configuration of a provider.
func loopAdvice(m *wiring.Module, name string) string {
	for _, r := range m.ProviderConfigRefs {
		if r.Block != nil && r.Block.Type != "import" && eval.CountOrForEach(r.Block) != nil && (r.Name == name || !r.Readable() && configs.LeadingName(r) == name) {
			return loopForm(m, name, r.Block)
		}
	}
	return loopForm(m, name, &syntax.Block{Type: "module", Labels: []syntax.Label{{Value: "NAME"}}})
}

func loopForm(m *wiring.Module, name string, resource *syntax.Block) string {
	switch {
	case repeatsProviders(m):
		return instancesForm(m, name, resource)
	case m.Engine == addrs.OpenTofu:
		return lines("OpenTofu repeats provider blocks from 1.9 on, which required_version rules out.", copiesForm(m, name, resource))
	}
	return lines("Terraform cannot repeat a provider block or choose one by key; OpenTofu can from 1.9 on.", copiesForm(m, name, resource))
}

// instancesForm shows OpenTofu's provider for_each.
func instancesForm(m *wiring.Module, name string, resource *syntax.Block) string {
	alias, collection, key := "by_key", "var.targets", "var.target"
	if forEach := resource.Attribute("for_each"); forEach != nil {
		collection, key = nativeCode(&forEach.Value), "each.key"
	} else if resource.Attribute("count") != nil {
		key = "keys(var.targets)[count.index]"
	}
	for _, c := range m.ProviderConfigs {
		if c.Name == name && c.ForEach != nil {
			if collection = nativeCode(&c.ForEach.Value); c.Alias != "" {
				return lines("Keep the alias constant, and compute only the key:", "  "+selection(resource, name, fmt.Sprintf("%s[%s]", c.LocalProviderConfig, key)))
			}
		}
	}
	return lines(
		"From OpenTofu 1.9 on, one provider block can have a constant alias and for_each, and a reference may compute its key:",
		fmt.Sprintf("  provider %q {\n    alias    = %q\n    for_each = %s\n  }", name, alias, collection),
		"  "+selection(resource, name, fmt.Sprintf("%s.%s[%s]", name, alias, key)),
		"That for_each may use only variables and locals, and must keep a key until the resources of that key are destroyed.",
	)
}

// copiesForm shows one copy of a repeated block, with a configuration of its own.
func copiesForm(m *wiring.Module, name string, resource *syntax.Block) string {
	word, key := "KEY", `"KEY"`
	if instances := knownInstances(m, resource); len(instances) > 0 {
		word, key = instances[0].Word(), instances[0].Code()
	} else if resource.Attribute("count") != nil {
		word, key = "0", "0"
	}
	alias := eval.Identifier("", word)
	for _, local := range slices.Backward(heldNamed(m, name)) {
		if strings.HasSuffix(local.Alias, word) {
			alias = local.Alias
		}
	}
	kind, header, old := "module", "module", resource.Label(0)
	if len(resource.Labels) == 2 {
		kind, header, old = resource.Label(0), fmt.Sprintf("%s %q", resource.Type, resource.Label(0)), resource.Label(1)
	}
	copied := eval.Identifier(old, word)
	form := lines(
		"Write one provider block with a constant alias, and one copy of the block that uses it, for each key:",
		fmt.Sprintf("  provider %q {\n    alias = %q\n  }", name, alias),
		fmt.Sprintf("  %s %q {\n    %s\n  }", header, copied, selection(resource, name, name+"."+alias)),
	)
	switch {
	case resource.Type != "module" && resource.Type != string(configs.Managed):
		return form
	case !m.EngineAdmits(eval.FirstWithMoved):
		return fmt.Sprintf("%s\nIf state has the instances, move each:\n  %s state mv '%s.%s[%s]' %s.%s", form, m.Engine.Command(), kind, old, key, kind, copied)
	}
	return fmt.Sprintf("%s\n  moved {\n    from = %s.%s[%s]\n    to   = %s.%s\n  }", form, kind, old, key, kind, copied)
}

// selection shows the argument by which a block takes a configuration.
func selection(resource *syntax.Block, name, reference string) string {
	if resource.Type == "module" {
		return fmt.Sprintf("providers = { %s = %s }", name, reference)
	}
	return "provider = " + reference
}

// nativeCode shows an expression of either dialect in a native example.
func nativeCode(expr *syntax.Expr) string {
	if inner := expr.Part(syntax.Unwrap(expr.Node())); expr.IsJSON() && !strings.Contains(expr.Range.Text(), `\`) {
		return excerpt(inner)
	}
	return excerpt(expr)
}
