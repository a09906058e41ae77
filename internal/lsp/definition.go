package lsp

import (
	"slices"

	"github.com/tfwire/tfwire/internal/text"
)

// definition answers only on references to configurations; terraform-ls answers the rest.
func (s *server) definition(params positionParams) ([]location, error) {
	_, targets, err := s.targetsAt(params)
	var locations []location
	for _, t := range targets {
		for _, r := range t.definitions() {
			if found := s.files.location(r.Written()); !slices.Contains(locations, found) {
				locations = append(locations, found)
			}
		}
	}
	return locations, err
}

// definitions returns the provider blocks that serve a reference, or else where its module declares it.
// The key of a providers map is a name of the child module, so it leads to the declaration there.
func (t target) definitions() []text.Range {
	if t.name == nil {
		return nil
	}
	var blocks []text.Range
	for _, route := range t.routes() {
		if c := route.End.ProviderConfig; c != nil && t.path == nil {
			blocks = append(blocks, c.Block.Header)
		}
	}
	if len(blocks) > 0 {
		return blocks
	}
	if own := t.name.Module.ProviderConfig(t.use.Key); own != nil {
		return []text.Range{own.Block.Header}
	}
	entry := t.name.Entry
	if entry == nil {
		return nil
	}
	for _, item := range entry.Aliases {
		if item.Readable() && entry.AliasOf(item) == t.use.Key.Alias {
			return []text.Range{item.Range()}
		}
	}
	return []text.Range{entry.NameRange}
}
