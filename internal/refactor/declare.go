package refactor

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/catalog"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/rewrite"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/wiring"
)

// A declaration is what a plan wants of one entry.
type declaration struct {
	name *wiring.LocalName
	// source is empty if the name keeps its meaning.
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

// Declare gives a name an entry, if it has none, without changing what it means.
func (p *Plan) Declare(n *wiring.LocalName) *Plan {
	p.declaration(n)
	return p
}

// DeclareSource makes a name mean a source.
func (p *Plan) DeclareSource(n *wiring.LocalName, source string) *Plan {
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

func joinConstraints(first, second string) string {
	if first == "" || second == "" {
		return first + second
	}
	for term := range strings.SplitSeq(second, ",") {
		if bare := strings.ReplaceAll(term, " ", ""); !slices.Contains(strings.Split(strings.ReplaceAll(first, " ", ""), ","), bare) {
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
		case d.source == "" && !d.name.Explicit() && !worthSpelling(d.name), len(d.aliases) > 0 && !m.Supports(addrs.ConfigurationAliases):
			p.Abandon()
		case entry == nil:
			if added[m] == nil {
				modules = append(modules, m)
			}
			added[m] = append(added[m], rewrite.Item{Key: d.name.Name, Value: d.object(d.version)})
		case entry.Form == configs.ObjectEntry:
			p.amend(entry, d)
		case entry.HasSourceForVersion():
			p.Set(entry.Value, d.object(d.version))
		case entry.Form == configs.StringEntry:
			p.Set(entry.Value, d.object(joinConstraints(entry.Version.Text, d.version)))
		default:
			p.Abandon()
		}
	}
	for _, m := range modules {
		p.addEntries(m, added[m])
	}
	p.declarations = nil
}

// worthSpelling reports whether what a name means without a source may be written down as its source.
func worthSpelling(n *wiring.LocalName) bool {
	listing := catalog.Lookup(n.Provider)
	return n.Provider.Known() && !n.Module.NotInRegistry(n.Provider) && listing.OnlyIn != addrs.OpenTofu && (listing.Successor == "" || listing.Archived)
}

func (d *declaration) object(version string) rewrite.Value {
	members := []rewrite.Item{{Key: "source", Value: rewrite.String(d.source)}}
	if d.source == "" {
		members[0].Value = rewrite.String(d.name.Source())
	}
	if version != "" {
		members = append(members, rewrite.Item{Key: "version", Value: rewrite.String(version)})
	}
	if len(d.aliases) > 0 {
		members = append(members, rewrite.Item{Key: "configuration_aliases", Value: rewrite.References(d.aliases)})
	}
	return rewrite.Object(members...)
}

func (p *Plan) amend(entry *configs.RequiredProvider, d *declaration) {
	var missing []rewrite.Item
	switch {
	case d.source == "":
	case entry.Source == nil:
		missing = append(missing, rewrite.Item{Key: "source", Value: rewrite.String(d.source)})
	default:
		p.Set(entry.Source.Value, rewrite.String(d.source))
	}
	switch {
	case d.version == "":
	case entry.Version == nil:
		missing = append(missing, rewrite.Item{Key: "version", Value: rewrite.String(d.version)})
	case !entry.Version.Constant:
		p.Abandon()
	case joinConstraints(entry.Version.Text, d.version) != entry.Version.Text:
		p.Set(entry.Version.Value, rewrite.String(joinConstraints(entry.Version.Text, d.version)))
	}
	switch {
	case len(d.aliases) == 0:
	case entry.ConfigurationAliases == nil:
		missing = append(missing, rewrite.Item{Key: "configuration_aliases", Value: rewrite.References(d.aliases)})
	case !entry.ConfigurationAliases.Constant:
		p.Abandon()
	default:
		var items []rewrite.Value
		for _, alias := range d.aliases {
			items = append(items, rewrite.Reference(alias))
		}
		p.AddElements(entry.ConfigurationAliases.Value, items...)
	}
	if len(missing) == 1 && missing[0].Key == "source" {
		p.Add(rewrite.ObjectContainer(entry.Value).Prepend(rewrite.ItemLines(missing, rewrite.DialectOf(entry.Value)))...)
	} else if len(missing) > 0 {
		p.AddItems(entry.Value, missing...)
	}
}

// A home is where a module's new entries go: the first of its fields that is set.
type home struct {
	requirements, settings *syntax.Block
	file                   *text.File
	newPath                string
}

func homeOf(m *wiring.Module) home {
	for _, r := range m.RequiredProvidersBlocks {
		if r.Assigned {
			return home{}
		}
		if !r.Override && r.Parent != nil {
			return home{requirements: r.Block}
		}
	}
	// A linked file is shared, and the modules that share it may have a required_providers block already.
	own := slices.DeleteFunc(slices.Clone(m.Files), func(f configs.ParsedFile) bool {
		return f.Doc.Fault != nil || f.Source.Path != filepath.Join(m.Dir, f.Name) || configs.IsGenerated(f.Source.File)
	})
	stems, extension := []string{m.Graph.RequirementsFile(), "versions", "required_providers"}, ".tf"
	if twin := twinWithRequirements(m); twin != nil && filepath.Ext(twin.Name) != ".json" {
		// In a file that the other engine reads too, the block would be its second.
		name := counterpart(twin.Name)
		own = slices.DeleteFunc(own, func(f configs.ParsedFile) bool { return f.Name != name })
		stems, extension = []string{strings.TrimSuffix(name, filepath.Ext(name))}, filepath.Ext(name)
	} else if len(twinsOf(m)) == 0 && len(m.Files) > 0 && !slices.ContainsFunc(m.Files, func(f configs.ParsedFile) bool { return configs.SharedName(f.Name) == "" }) {
		extension = ".tofu"
	}
	for _, block := range m.TerraformBlocks {
		if slices.ContainsFunc(own, func(f configs.ParsedFile) bool { return f.Source.File == block.Header.File }) {
			return home{settings: block}
		}
	}
	for _, stem := range stems {
		named := func(f configs.ParsedFile) bool { return f.Name == stem+".tf" || f.Name == stem+".tofu" }
		if i := slices.IndexFunc(own, named); i >= 0 {
			return home{file: own[i].Source.File}
		}
		if !slices.ContainsFunc(m.Files, named) && !m.Graph.Store.Has(m.Dir, stem+extension) && !m.Graph.GitIgnores(filepath.Join(m.Dir, stem+extension), false) {
			return home{newPath: filepath.Join(m.Dir, stem+extension)}
		}
	}
	return home{}
}

// EntryFile returns the base name of the file where a name's entry is, or would go.
func EntryFile(n *wiring.LocalName) string {
	if n.Entry != nil {
		return filepath.Base(n.Entry.Range.File.Path)
	}
	switch h := homeOf(n.Module); {
	case h.requirements != nil:
		return filepath.Base(h.requirements.Header.File.Path)
	case h.settings != nil:
		return filepath.Base(h.settings.Header.File.Path)
	case h.file != nil:
		return filepath.Base(h.file.Path)
	default:
		return filepath.Base(h.newPath)
	}
}

func (p *Plan) addEntries(m *wiring.Module, entries []rewrite.Item) {
	requirements := rewrite.Item{Key: "required_providers", Value: rewrite.Block(entries...)}
	settings := rewrite.Item{Key: "terraform", Value: rewrite.Block(requirements)}
	switch h := homeOf(m); {
	case h.requirements != nil:
		p.Append(h.requirements, entries...)
	case h.settings != nil:
		p.AppendApart(h.settings, requirements)
	case h.file != nil:
		p.AppendToFile(h.file, settings)
	case h.newPath != "":
		// A new file is formatted, and takes only its line ends from the module.
		manner := &text.File{}
		if len(m.Files) > 0 {
			manner.Bytes = []byte(" " + m.Files[0].Doc.File.LineEnd())
		}
		p.Add(text.CreateFile(h.newPath, rewrite.NativeBlock(manner, settings)+manner.LineEnd()))
	default:
		p.Abandon()
	}
}
