package refactor

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/catalog"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/rewrite"
	"github.com/tfwire/tfwire/internal/wiring"
)

// A declaration is all that a plan adds to the required_providers entry of one local name.
type declaration struct {
	name *wiring.LocalName
	// source is empty if the name keeps its provider.
	source, version string
	aliases         []string
}

func (p *Plan) declaration(n *wiring.LocalName) *declaration {
	for _, d := range p.declarations {
		if d.name.Module == n.Module && d.name.Name == n.Name {
			return d
		}
	}
	p.BeforeFix(p.writePending)
	p.declarations = append(p.declarations, &declaration{name: n})
	return p.declarations[len(p.declarations)-1]
}

// Declare gives a local name a required_providers entry, if it has none, for the provider that it already means.
func (p *Plan) Declare(n *wiring.LocalName) *Plan {
	p.declaration(n)
	return p
}

// DeclareSource sets the source in a local name's entry.
// It is abandoned if that looks misspelt or is not allowed, or if the module has the provider under another name.
func (p *Plan) DeclareSource(n *wiring.LocalName, source string) *Plan {
	provider, _ := addrs.ParseProvider(source, n.Module.Engine)
	hasIt := func(other *wiring.LocalName) bool {
		return other.Name != n.Name && other.Entry != nil && other.Provider == provider
	}
	if n.Module.Distrusts(provider) || slices.ContainsFunc(n.Module.LocalNames, hasIt) {
		p.Abandon()
	}
	p.declaration(n).source = source
	return p
}

// DeclareVersion adds a constraint to a name's entry.
func (p *Plan) DeclareVersion(n *wiring.LocalName, constraint string) *Plan {
	d := p.declaration(n)
	d.version = joinConstraints(d.version, constraint)
	return p
}

// DeclareAlias lists an alias in a name's configuration_aliases.
func (p *Plan) DeclareAlias(n *wiring.LocalName, alias string) *Plan {
	d, item := p.declaration(n), addrs.LocalProviderConfig{Name: n.Name, Alias: alias}.String()
	if !slices.Contains(d.aliases, item) && (n.Entry == nil || !n.Entry.ListsAlias(alias)) {
		d.aliases = append(d.aliases, item)
	}
	return p
}

// joinConstraints appends to the first version constraint the terms of the second that it does not have.
func joinConstraints(first, second string) string {
	if first == "" || second == "" {
		return first + second
	}
	for term := range strings.SplitSeq(second, ",") {
		present := strings.Split(strings.ReplaceAll(first, " ", ""), ",")
		if !slices.Contains(present, strings.ReplaceAll(term, " ", "")) {
			first += ", " + strings.TrimSpace(term)
		}
	}
	return first
}

func (p *Plan) writeDeclarations() {
	var modules []*wiring.Module
	added := map[*wiring.Module][]rewrite.Item{}
	for _, d := range p.declarations {
		switch m, entry := d.name.Module, d.name.Entry; {
		case d.source == "" && !d.name.Explicit() && !sourceCanBeWritten(d.name),
			len(d.aliases) > 0 && !m.Supports(addrs.ConfigurationAliases):
			p.Abandon()
		case entry == nil:
			if added[m] == nil {
				modules = append(modules, m)
			}
			added[m] = append(added[m], rewrite.Item{Key: d.name.Name, Value: d.object("")})
		case entry.Form == configs.ObjectEntry:
			p.amend(entry, *d)
		case entry.HasSourceForVersion():
			p.Set(entry.Value, d.object(""))
		case entry.Form == configs.StringEntry:
			p.Set(entry.Value, d.object(entry.Version.Text))
		default:
			p.Abandon()
		}
	}
	for _, m := range modules {
		p.addEntries(m, added[m])
	}
	p.declarations = nil
}

// sourceCanBeWritten reports whether a name's implied provider is fit to become its explicit source:
// Terraform's registry serves it, and it has not moved.
func sourceCanBeWritten(n *wiring.LocalName) bool {
	listing := catalog.Lookup(n.Provider)
	moved := listing.Successor != "" && !listing.Archived
	return n.Provider.Known() && !n.Module.NotInRegistry(n.Provider) && listing.OnlyIn != addrs.OpenTofu && !moved
}

// amend writes a declaration into an entry that is an object already.
func (p *Plan) amend(entry *configs.RequiredProvider, d declaration) {
	if d.source != "" && entry.Source != nil {
		p.Set(entry.Source.Value, rewrite.String(d.source))
		d.source = ""
	}
	if d.version != "" && entry.Version != nil {
		if !entry.Version.Constant {
			p.Abandon()
		} else if joined := joinConstraints(entry.Version.Text, d.version); joined != entry.Version.Text {
			p.Set(entry.Version.Value, rewrite.String(joined))
		}
		d.version = ""
	}
	if len(d.aliases) > 0 && entry.ConfigurationAliases != nil {
		if !entry.ConfigurationAliases.Constant {
			p.Abandon()
			return
		}
		p.AppendToList(entry.ConfigurationAliases.Value, d.aliases)
		d.aliases = nil
	}
	if missing := entryItems(d.source, d.version, d.aliases); len(missing) == 1 && d.source != "" {
		p.PrependToObject(entry.Value, missing...)
	} else if len(missing) > 0 {
		p.AppendToObject(entry.Value, missing...)
	}
}

// entryItems returns the arguments of a required_providers entry, leaving out those that are empty.
func entryItems(source, version string, aliases []string) []rewrite.Item {
	var items []rewrite.Item
	if source != "" {
		items = append(items, stringItem("source", source))
	}
	if version != "" {
		items = append(items, stringItem("version", version))
	}
	if len(aliases) > 0 {
		items = append(items, rewrite.Item{Key: "configuration_aliases", Value: rewrite.References(aliases)})
	}
	return items
}

// object returns the whole value of a new entry, with the version constraint of the one that it replaces.
func (d *declaration) object(replaced string) rewrite.Value {
	source := cmp.Or(d.source, d.name.Source())
	return rewrite.Object(entryItems(source, joinConstraints(replaced, d.version), d.aliases)...)
}
