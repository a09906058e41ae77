package history

import (
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/place"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/wiring"
)

// editedSetting returns the line whose edit gave a provider block another place.
// It may be in the block, or in a local or a module argument that the block refers to.
func editedSetting(before, after *Config, places place.Comparison) (text.Range, *wiring.Module) {
	for _, d := range places.Differences {
		was, is := argumentAt(before, d.A.Range), argumentAt(after, d.B.Range)
		if is == nil {
			continue
		}
		search := editSearch{}
		if at, in := search.find(before.owner, after.owner, was, is); in != nil {
			return visible(in, at)
		}
		return visible(after.owner, is.NameRange)
	}
	return visible(after.owner, after.ProviderConfig.Block.Header)
}

func argumentAt(c *Config, at text.Range) *syntax.Attribute {
	for attribute := range c.ProviderConfig.Block.AllAttributes() {
		if attribute.Range() == at {
			return attribute
		}
	}
	return nil
}

// An editSearch has the arguments that were looked at.
type editSearch map[*syntax.Attribute]bool

// find returns the first edit in an argument or in what it refers to, and the module that has it, or nil.
func (seen editSearch) find(old, now *instance, was, is *syntax.Attribute) (text.Range, *instance) {
	if is == nil || seen[is] {
		return text.Range{}, nil
	}
	seen[is] = true
	if was == nil || configs.Canonical(&was.Value) != configs.Canonical(&is.Value) {
		return firstNewLine(was, is), now
	}
	for _, r := range configs.References(is) {
		var at text.Range
		var in *instance
		switch {
		case r.Root == "local":
			at, in = seen.find(old, now, old.module.Locals[r.Name], now.module.Locals[r.Name])
		case r.Root == "var" && now.call != nil && old.call != nil && now.call.Block.Attribute(r.Name) != nil:
			at, in = seen.find(old.parent, now.parent, old.call.Block.Attribute(r.Name), now.call.Block.Attribute(r.Name))
		case r.Root == "var" && old.module.Variables[r.Name] != nil && now.module.Variables[r.Name] != nil:
			at, in = seen.find(old, now, old.module.Variables[r.Name].Attribute("default"), now.module.Variables[r.Name].Attribute("default"))
		}
		if in != nil {
			return at, in
		}
	}
	return text.Range{}, nil
}

// firstNewLine returns the first line of a value that the earlier argument, which may be nil, does not have.
func firstNewLine(was, is *syntax.Attribute) text.Range {
	value := is.Value.Range
	first, last := value.StartPosition().Line, value.EndPosition().Line
	if was == nil || first == last {
		return value
	}
	plain := func(line string) string { return strings.Join(strings.Fields(line), "") }
	var earlier []string
	for line := range strings.Lines(was.Range().Text()) {
		earlier = append(earlier, plain(line))
	}
	for number := first; number <= last; number++ {
		if line := contentOf(value.File.Line(number)); line.Start < line.End && !slices.Contains(earlier, plain(line.Text())) {
			return line
		}
	}
	return value
}
