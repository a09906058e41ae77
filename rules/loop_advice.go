package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/wiring"
)

// loopAdvice shows how to give each of several targets its own configuration of a provider, under the module's engine.
func loopAdvice(m *wiring.Module, name string) string {
	holder, found := m.RepeatedHolder(name)
	if !found {
		holder = wiring.Holder{Type: "module", Name: "NAME"}
	}
	return loopForm(m, name, holder)
}

// loopForm is loopAdvice for one block that uses the configurations.
func loopForm(m *wiring.Module, name string, holder wiring.Holder) string {
	switch {
	case m.Supports(addrs.ProviderForEach):
		return instancesForm(m, name, holder)
	case m.Engine.Has(addrs.ProviderForEach):
		const format = "OpenTofu repeats provider blocks from 1.9 on, which %s rules out."
		return lines(fmt.Sprintf(format, m.RuledOutBy(addrs.ProviderForEach)), copiesForm(m, name, holder))
	}
	return lines("Terraform cannot repeat a provider block or choose one by key; OpenTofu can from 1.9 on.", copiesForm(m, name, holder))
}

// instancesForm shows OpenTofu's provider for_each.
func instancesForm(m *wiring.Module, name string, holder wiring.Holder) string {
	collection, key := "var.targets", "var.target"
	if holder.ForEach != "" {
		collection, key = holder.ForEach, "each.key"
	} else if holder.HasCount {
		key = "keys(var.targets)[count.index]"
	}
	for _, c := range m.ProviderConfigs {
		switch {
		case c.Name != name || c.ForEach == nil:
		case c.Alias != "":
			return lines("Keep the alias constant, and compute only the key:", "  "+selectingArgument(holder, name, fmt.Sprintf("%s[%s]", c, key)))
		default:
			collection = m.HolderOf(c.Block).ForEach
		}
	}
	return lines(
		"From OpenTofu 1.9 on, one provider block can have a constant alias and for_each, and a reference may compute its key:",
		fmt.Sprintf("  provider %q {\n    alias    = \"by_key\"\n    for_each = %s\n  }", name, collection),
		"  "+selectingArgument(holder, name, fmt.Sprintf("%s.by_key[%s]", name, key)),
		"That for_each may use only variables and locals, and must keep a key until the resources of that key are destroyed.",
	)
}

// copiesForm shows one copy of a repeated block, with a configuration of its own.
func copiesForm(m *wiring.Module, name string, holder wiring.Holder) string {
	word, key := "KEY", `"KEY"`
	if holder.First != nil {
		word, key = holder.First.Word(), holder.First.Code()
	} else if holder.HasCount {
		word, key = "0", "0"
	}
	alias, copied := eval.Identifier("", word), eval.Identifier(holder.Name, word)
	for _, local := range slices.Backward(m.InScopeNamed(name)) {
		if strings.HasSuffix(local.Alias, word) {
			alias = local.Alias
		}
	}
	prefix, header := "module", "module"
	if holder.ResourceType != "" {
		prefix, header = holder.ResourceType, fmt.Sprintf("%s %q", holder.Type, holder.ResourceType)
	}
	form := lines(
		"Write one provider block with a constant alias, and one copy of the block that uses it, for each key:",
		fmt.Sprintf("  provider %q {\n    alias = %q\n  }", name, alias),
		fmt.Sprintf("  %s %q {\n    %s\n  }", header, copied, selectingArgument(holder, name, name+"."+alias)),
	)
	from, to := fmt.Sprintf("%s.%s[%s]", prefix, holder.Name, key), prefix+"."+copied
	switch {
	case holder.Type != "module" && holder.Type != string(configs.Managed):
		return form
	case !m.Supports(addrs.MovedBlocks):
		return lines(form, "If state has the instances, move each before the next apply:", "  "+stateCommand(m, "mv", from, to))
	}
	return fmt.Sprintf("%s\n  moved {\n    from = %s\n    to   = %s\n  }", form, from, to)
}

func selectingArgument(holder wiring.Holder, name, reference string) string {
	if holder.Type == "module" {
		return fmt.Sprintf("providers = { %s = %s }", name, reference)
	}
	return "provider = " + reference
}
