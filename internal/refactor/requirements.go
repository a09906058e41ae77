package refactor

import (
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/rewrite"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/wiring"
)

// Wrap puts a required_providers block that stands at the top level into a terraform block.
func (p *Plan) Wrap(m *wiring.Module, r *configs.RequiredProviders) *rewrite.Plan {
	whole, file := r.Block.Range(), r.Block.Header.File
	if r.Block.Dialect == syntax.JSON {
		for _, settings := range m.TerraformBlocks {
			if settings.Header.File == file && len(settings.Attributes)+len(settings.Blocks) > 0 {
				return p.Append(settings, rewrite.Item{Key: r.Block.Type, Value: rewrite.Literal(r.Block.Braces.Text())}).RemoveBlock(r.Block)
			}
		}
		return p.Add(text.Replace(r.Block.Property.Head(), `"terraform": { `), text.Replace(r.Block.Property.Tail(), " }"))
	}
	lineEnd, unit := file.LineEnd(), rewrite.IndentUnit(file)
	wrapped := unit + strings.ReplaceAll(whole.Text(), "\n", "\n"+unit)
	wrapped = strings.ReplaceAll(wrapped, "\n"+unit+lineEnd, "\n"+lineEnd)
	return p.Add(text.Replace(whole, "terraform {"+lineEnd+wrapped+lineEnd+"}"))
}

// Merge moves the entries of one required_providers block into another and removes it.
// Two entries of one name become one that asks for all that both did. It is abandoned if their sources differ.
func (p *Plan) Merge(m *wiring.Module, from, into *configs.RequiredProviders) *rewrite.Plan {
	if from.Assigned || into.Assigned || takesFromTwin(m, from, into) {
		return p.Abandon()
	}
	var moving []*configs.RequiredProvider
	for _, entry := range from.Entries {
		switch i := slices.IndexFunc(into.Entries, func(e *configs.RequiredProvider) bool { return e.Name == entry.Name }); {
		case entry.Value == nil:
			return p.Abandon()
		case i < 0:
			moving = append(moving, entry)
		case !SameEntry(entry, into.Entries[i]):
			p.unite(m, entry, into.Entries[i])
		}
	}
	content := rewrite.Trimmed(rewrite.Inside(from.Block.Braces))
	keepsComments := from.Block.Dialect == syntax.Native && into.Block.Dialect == syntax.Native && len(moving) == len(from.Entries)
	switch {
	case keepsComments && content.Start < content.End:
		p.Add(rewrite.BlockContainer(into.Block).Append(dedented(content))...)
	case slices.ContainsFunc(moving, func(entry *configs.RequiredProvider) bool { return !wellFormed(entry) }):
		return p.Abandon()
	case len(moving) > 0:
		p.Append(into.Block, copyEntries(moving)...)
	}
	emptied := from.Block
	if from.Parent != nil && from.Parent != into.Parent && holdsOnly(from.Parent, from.Block) {
		emptied = from.Parent
	}
	if keepsComments {
		return p.RemoveMovedBlock(emptied)
	}
	return p.RemoveBlock(emptied)
}

// takesFromTwin reports whether the other engine reads the block that goes, and has none in the place of the one that stays.
func takesFromTwin(m *wiring.Module, from, into *configs.RequiredProviders) bool {
	return len(twinsOf(m)) > 0 && servesOtherEngine(m, from.Block.Header.File) && !servesOtherEngine(m, into.Block.Header.File) && twinWithRequirements(m) == nil
}

// wellFormed reports whether an entry can be written anew without losing a part.
func wellFormed(entry *configs.RequiredProvider) bool {
	return (entry.Form == configs.ObjectEntry || entry.Form == configs.StringEntry) && len(entry.UnknownKeys) == 0 && !entry.HasSourceForVersion() &&
		!slices.ContainsFunc([]*configs.StringArgument{entry.Source, entry.Version, entry.ConfigurationAliases}, func(s *configs.StringArgument) bool { return s != nil && !s.Constant }) &&
		!slices.ContainsFunc(entry.Aliases, func(r *configs.ProviderConfigRef) bool { return !r.Readable() })
}

// unite makes an entry ask for all that another of its name does.
func (p *Plan) unite(m *wiring.Module, from, into *configs.RequiredProvider) {
	if !wellFormed(from) || !wellFormed(into) {
		p.Abandon()
		return
	}
	d := &declaration{name: m.ResolveLocalName(into.Name)}
	switch {
	case from.Source == nil:
	case into.Source == nil:
		d.source = from.Source.Text
		p.MarkUnsafe()
	default:
		first, firstErr := addrs.ParseProvider(from.Source.Text, m.Engine)
		if second, secondErr := addrs.ParseProvider(into.Source.Text, m.Engine); firstErr != nil || secondErr != nil || first != second {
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
		p.Set(into.Value, d.object(joinConstraints(into.Version.Text, d.version)))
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

func holdsOnly(parent, block *syntax.Block) bool {
	if parent.Dialect == syntax.JSON {
		return len(parent.Attributes) == 0 && len(parent.Blocks) == 1
	}
	return rewrite.Trimmed(rewrite.Inside(parent.Braces)) == block.Range()
}

// dedented returns native lines with one tab for each level below the first line's.
func dedented(content text.Range) []string {
	indent, unit := rewrite.IndentAt(content.File, content.Start), rewrite.IndentUnit(content.File)
	var lines []string
	for line := range strings.Lines(content.Text()) {
		line, tabs := strings.TrimPrefix(strings.TrimRight(line, "\r\n"), indent), ""
		for ; strings.HasPrefix(line, unit); tabs += "\t" {
			line = line[len(unit):]
		}
		lines = append(lines, tabs+line)
	}
	return lines
}

// copyEntries writes entries anew, in any dialect.
func copyEntries(entries []*configs.RequiredProvider) []rewrite.Item {
	var members []rewrite.Item
	for _, entry := range entries {
		var items []rewrite.Item
		if entry.Source != nil {
			items = append(items, rewrite.Item{Key: "source", Value: rewrite.String(entry.Source.Text)})
		}
		if entry.Version != nil {
			items = append(items, rewrite.Item{Key: "version", Value: rewrite.String(entry.Version.Text)})
		}
		var aliases []string
		for _, alias := range entry.Aliases {
			aliases = append(aliases, alias.String())
		}
		if aliases != nil {
			items = append(items, rewrite.Item{Key: "configuration_aliases", Value: rewrite.References(aliases)})
		}
		value := rewrite.Literal("{}")
		if items != nil {
			value = rewrite.Object(items...)
		}
		members = append(members, rewrite.Item{Key: entry.Name, Value: value})
	}
	return members
}

// RemoveProviderBlock takes out a provider block. It is abandoned if the block has settings: state may need them.
func (p *Plan) RemoveProviderBlock(c *wiring.ProviderConfig) *rewrite.Plan {
	asWritten := slices.ContainsFunc(c.Module.Files, func(f configs.ParsedFile) bool { return slices.Contains(f.Doc.Blocks, c.Block) })
	if !asWritten || c.Configured || c.ForEach != nil {
		return p.Abandon()
	}
	return p.RemoveBlock(c.Block)
}
