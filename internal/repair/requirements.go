package repair

import (
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/address"
	"github.com/tfwire/tfwire/internal/edit"
	"github.com/tfwire/tfwire/internal/module"
	"github.com/tfwire/tfwire/internal/syntax"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/wiring"
)

// Wrap puts a required_providers block that stands at the top level into a terraform block.
func (p *Plan) Wrap(m *wiring.Module, r *module.RequiredProviders) *Plan {
	whole, file := r.Block.Range(), r.Block.Header.File
	if r.Block.Dialect == syntax.JSON {
		for _, settings := range m.TerraformBlocks {
			if settings.Header.File == file && len(settings.Attributes)+len(settings.Blocks) > 0 {
				return p.Append(settings, Item{r.Block.Type, Literal(r.Block.Braces.Text())}).RemoveBlock(r.Block)
			}
		}
		return p.Add(edit.Replace(r.Block.Property.Head(), `"terraform": { `), edit.Replace(r.Block.Property.Tail(), " }"))
	}
	lineEnd, unit := file.LineEnd(), indentUnit(file)
	wrapped := unit + strings.ReplaceAll(whole.Text(), "\n", "\n"+unit)
	wrapped = strings.ReplaceAll(wrapped, "\n"+unit+lineEnd, "\n"+lineEnd)
	return p.Add(edit.Replace(whole, "terraform {"+lineEnd+wrapped+lineEnd+"}"))
}

// Merge moves the entries of one required_providers block into another and removes it.
// Two entries of one name become one that asks for all that both did. It is abandoned if their sources differ.
func (p *Plan) Merge(m *wiring.Module, from, into *module.RequiredProviders) *Plan {
	if from.Assigned || into.Assigned || takesFromTwin(m, from, into) {
		return p.Abandon()
	}
	var moving []*module.RequiredProvider
	for _, entry := range from.Entries {
		switch i := slices.IndexFunc(into.Entries, func(e *module.RequiredProvider) bool { return e.Name == entry.Name }); {
		case entry.Value == nil:
			return p.Abandon()
		case i < 0:
			moving = append(moving, entry)
		case !SameEntry(entry, into.Entries[i]):
			p.unite(m, entry, into.Entries[i])
		}
	}
	content := trimmed(inside(from.Block.Braces))
	keepsComments := from.Block.Dialect == syntax.Native && into.Block.Dialect == syntax.Native && len(moving) == len(from.Entries)
	switch {
	case keepsComments && content.Start < content.End:
		p.Add(blockContainer(into.Block).append(dedented(content))...)
	case slices.ContainsFunc(moving, func(entry *module.RequiredProvider) bool { return !wellFormed(entry) }):
		return p.Abandon()
	case len(moving) > 0:
		p.Append(into.Block, copyEntries(moving)...)
	}
	wasRisky := p.risky
	if from.Parent != nil && from.Parent != into.Parent && holdsOnly(from.Parent, from.Block) {
		p.RemoveBlock(from.Parent)
	} else {
		p.RemoveBlock(from.Block)
	}
	p.risky = wasRisky || p.risky && !keepsComments
	return p
}

// takesFromTwin reports whether the other engine reads the block that goes, and has none in the place of the one that stays.
func takesFromTwin(m *wiring.Module, from, into *module.RequiredProviders) bool {
	return len(twinsOf(m)) > 0 && servesOtherEngine(m, from.Block.Header.File) && !servesOtherEngine(m, into.Block.Header.File) && twinWithRequirements(m) == nil
}

// wellFormed reports whether an entry can be written anew without losing a part.
func wellFormed(entry *module.RequiredProvider) bool {
	return (entry.Form == module.ObjectEntry || entry.Form == module.StringEntry) && len(entry.UnknownKeys) == 0 && !entry.HasSourceForVersion() &&
		!slices.ContainsFunc([]*module.StringArgument{entry.Source, entry.Version, entry.ConfigurationAliases}, func(s *module.StringArgument) bool { return s != nil && !s.Constant }) &&
		!slices.ContainsFunc(entry.Aliases, func(r *module.ProviderConfigRef) bool { return !r.Readable() })
}

// unite makes an entry ask for all that another of its name does.
func (p *Plan) unite(m *wiring.Module, from, into *module.RequiredProvider) {
	if !wellFormed(from) || !wellFormed(into) {
		p.Abandon()
		return
	}
	d := &declaration{name: m.ResolveLocalName(into.Name)}
	switch {
	case from.Source == nil:
	case into.Source == nil:
		d.source, p.risky = from.Source.Text, true
	default:
		first, firstErr := address.ParseProvider(from.Source.Text, m.Engine)
		if second, secondErr := address.ParseProvider(into.Source.Text, m.Engine); firstErr != nil || secondErr != nil || first != second {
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
	if into.Form == module.ObjectEntry {
		p.amend(into, d)
	} else {
		p.Set(into.Value, d.object(joinConstraints(into.Version.Text, d.version)))
	}
}

// SameEntry reports whether two entries say the same.
func SameEntry(a, b *module.RequiredProvider) bool {
	same := func(first, second *module.StringArgument) bool {
		if first == nil || second == nil {
			return first == second
		}
		return module.Canonical(first.Value) == module.Canonical(second.Value)
	}
	return a.Form == b.Form && a.Form != module.MalformedEntry && len(a.UnknownKeys)+len(b.UnknownKeys) == 0 &&
		same(a.Source, b.Source) && same(a.Version, b.Version) && same(a.ConfigurationAliases, b.ConfigurationAliases)
}

func holdsOnly(parent, block *syntax.Block) bool {
	if parent.Dialect == syntax.JSON {
		return len(parent.Attributes) == 0 && len(parent.Blocks) == 1
	}
	return trimmed(inside(parent.Braces)) == block.Range()
}

// dedented returns native lines with one tab for each level below the first line's.
func dedented(content text.Range) []string {
	indent, unit := indentAt(content.File, content.Start), indentUnit(content.File)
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
func copyEntries(entries []*module.RequiredProvider) []Item {
	var members []Item
	for _, entry := range entries {
		var items []Item
		if entry.Source != nil {
			items = append(items, Item{"source", String(entry.Source.Text)})
		}
		if entry.Version != nil {
			items = append(items, Item{"version", String(entry.Version.Text)})
		}
		var aliases []string
		for _, alias := range entry.Aliases {
			aliases = append(aliases, alias.String())
		}
		if aliases != nil {
			items = append(items, Item{"configuration_aliases", References(aliases)})
		}
		value := Literal("{}")
		if items != nil {
			value = Object(items...)
		}
		members = append(members, Item{entry.Name, value})
	}
	return members
}

// RemoveProviderBlock takes out a provider block. It is abandoned if the block has settings: state may need them.
func (p *Plan) RemoveProviderBlock(c *wiring.ProviderConfig) *Plan {
	asWritten := slices.ContainsFunc(c.Module.Files, func(f module.ParsedFile) bool { return slices.Contains(f.Doc.Blocks, c.Block) })
	if !asWritten || c.Configured || c.ForEach != nil {
		return p.Abandon()
	}
	return p.RemoveBlock(c.Block)
}
