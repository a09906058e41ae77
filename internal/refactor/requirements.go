package refactor

import (
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/rewrite"
	"github.com/tfwire/tfwire/internal/wiring"
)

// Wrap puts a top-level required_providers block into a terraform block.
func (p *Plan) Wrap(m *wiring.Module, r *configs.RequiredProviders) *rewrite.Plan {
	for _, terraform := range m.TerraformBlocks {
		// A JSON file should not get a second "terraform" key.
		inSameJSONFile := terraform.Dialect == syntax.JSON && terraform.Header.File == r.Block.Header.File
		if inSameJSONFile && len(terraform.Attributes)+len(terraform.Blocks) > 0 {
			moved := rewrite.Item{Key: r.Block.Type, Value: rewrite.Literal(r.Block.Braces.Text())}
			return p.AppendToBlock(terraform, moved).RemoveBlock(r.Block)
		}
	}
	return p.WrapInBlock(r.Block, "terraform")
}

// Merge moves the entries of one required_providers block into another and removes the first.
// Two entries of one name become one with the constraints and aliases of both. It is abandoned if their sources differ.
func (p *Plan) Merge(m *wiring.Module, from, into *configs.RequiredProviders) *rewrite.Plan {
	if from.Assigned || into.Assigned || otherEngineWouldLose(m, from, into) {
		return p.Abandon()
	}
	var moving []*configs.RequiredProvider
	for _, entry := range from.Entries {
		i := slices.IndexFunc(into.Entries, func(e *configs.RequiredProvider) bool { return e.Name == entry.Name })
		switch {
		case entry.Value == nil:
			return p.Abandon()
		case i < 0:
			moving = append(moving, entry)
		case !SameEntry(entry, into.Entries[i]):
			p.unite(m, entry, into.Entries[i])
		}
	}
	emptied := from.Block
	if from.Parent != nil && from.Parent != into.Parent && hasOnly(from.Parent, from.Block) {
		emptied = from.Parent
	}
	if from.Block.Dialect == syntax.Native && into.Block.Dialect == syntax.Native && len(moving) == len(from.Entries) {
		return p.MoveBody(from.Block, into.Block, emptied)
	}
	var copies []rewrite.Item
	for _, entry := range moving {
		if !wellFormed(entry) {
			return p.Abandon()
		}
		copies = append(copies, copyEntry(entry))
	}
	if len(copies) > 0 {
		p.AppendToBlock(into.Block, copies...)
	}
	return p.RemoveBlock(emptied)
}

// otherEngineWouldLose reports whether a merge would leave the other engine with no required_providers block.
func otherEngineWouldLose(m *wiring.Module, from, into *configs.RequiredProviders) bool {
	return len(otherEngineFiles(m)) > 0 && otherRequirementsFile(m) == "" &&
		otherEngineReads(m, from.Block.Header.File) && !otherEngineReads(m, into.Block.Header.File)
}

// wellFormed reports whether an entry can be written anew without losing a part.
func wellFormed(entry *configs.RequiredProvider) bool {
	computed := func(s *configs.StringArgument) bool { return s != nil && !s.Constant }
	return (entry.Form == configs.ObjectEntry || entry.Form == configs.StringEntry) &&
		len(entry.UnknownKeys) == 0 && !entry.HasSourceForVersion() &&
		!computed(entry.Source) && !computed(entry.Version) && !computed(entry.ConfigurationAliases) &&
		!slices.ContainsFunc(entry.Aliases, func(r *configs.ProviderConfigRef) bool { return !r.Readable() })
}

// unite adds the source, version constraint and aliases of one entry to another of the same name.
func (p *Plan) unite(m *wiring.Module, from, into *configs.RequiredProvider) {
	if !wellFormed(from) || !wellFormed(into) {
		p.Abandon()
		return
	}
	d := declaration{name: m.ResolveLocalName(into.Name)}
	switch {
	case from.Source == nil:
	case into.Source == nil:
		d.source = from.Source.Text
		p.MarkUnsafe()
	default:
		first, firstErr := addrs.ParseProvider(from.Source.Text, m.Engine)
		second, secondErr := addrs.ParseProvider(into.Source.Text, m.Engine)
		if firstErr != nil || secondErr != nil || first != second {
			p.Abandon()
		}
	}
	if from.Version != nil {
		d.version = from.Version.Text
	}
	for _, item := range from.Aliases {
		if !into.ListsAlias(from.AliasOf(item)) {
			d.aliases = append(d.aliases, item.String())
		}
	}
	if into.Form == configs.ObjectEntry {
		p.amend(into, d)
	} else {
		p.Set(into.Value, d.object(into.Version.Text))
	}
}

// SameEntry reports whether two entries say the same.
func SameEntry(a, b *configs.RequiredProvider) bool {
	same := func(first, second *configs.StringArgument) bool {
		if first == nil || second == nil {
			return first == second
		}
		return configs.Canonical(first.Value) == configs.Canonical(second.Value)
	}
	return a.Form == b.Form && a.Form != configs.MalformedEntry && len(a.UnknownKeys)+len(b.UnknownKeys) == 0 &&
		same(a.Source, b.Source) && same(a.Version, b.Version) && same(a.ConfigurationAliases, b.ConfigurationAliases)
}

// hasOnly reports whether a block has nothing but the given one in it, not even a comment.
func hasOnly(parent, block *syntax.Block) bool {
	if parent.Dialect == syntax.JSON {
		return len(parent.Attributes) == 0 && len(parent.Blocks) == 1
	}
	body := parent.Braces.Text()
	return strings.TrimSpace(body[1:len(body)-1]) == block.Range().Text()
}

// RemoveProviderBlock takes out a provider block.
// It is abandoned if the block has settings, which resources in state may need, or is merged from overrides.
func (p *Plan) RemoveProviderBlock(c *wiring.ProviderConfig) *rewrite.Plan {
	asWritten := slices.Contains(blocksIn(c.Module.Files), c.Block)
	if !asWritten || c.Configured || c.ForEach != nil {
		return p.Abandon()
	}
	return p.RemoveBlock(c.Block)
}

// copyEntry returns an entry as new code, which can go into a file of either dialect.
func copyEntry(entry *configs.RequiredProvider) rewrite.Item {
	var items []rewrite.Item
	if entry.Source != nil {
		items = append(items, stringItem("source", entry.Source.Text))
	}
	if entry.Version != nil {
		items = append(items, stringItem("version", entry.Version.Text))
	}
	var aliases []string
	for _, alias := range entry.Aliases {
		aliases = append(aliases, alias.String())
	}
	return rewrite.Item{Key: entry.Name, Value: rewrite.Object(append(items, entryItems("", "", aliases)...)...)}
}
