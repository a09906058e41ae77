package lsp

import (
	"slices"

	"github.com/tfwire/tfwire/internal/text"
)

// definition answers only on references to configurations; the rest is terraform-ls's.
func (s *server) definition(params positionParams) ([]location, error) {
	_, subjects, err := s.subjectsAt(params)
	var locations []location
	for _, sub := range subjects {
		for _, r := range sub.definitions() {
			if found := s.files.location(r.Written()); !slices.Contains(locations, found) {
				locations = append(locations, found)
			}
		}
	}
	return locations, err
}

// definitions returns the provider blocks that serve a reference, or else where its module declares it.
// The key of a providers map is the callee's name, so it leads to the callee's declaration.
func (sub subject) definitions() []text.Range {
	if sub.name == nil {
		return nil
	}
	var blocks []text.Range
	for _, route := range sub.routes() {
		if c := route.End.ProviderConfig; c != nil && !sub.isKey {
			blocks = append(blocks, c.Block.Header)
		}
	}
	if len(blocks) > 0 {
		return blocks
	}
	if own := sub.name.Module.ProviderConfig(sub.use.Key); own != nil {
		return []text.Range{own.Block.Header}
	}
	entry := sub.name.Entry
	if entry == nil {
		return nil
	}
	for _, item := range entry.Aliases {
		if item.Readable() && entry.AliasOf(item) == sub.use.Key.Alias {
			return []text.Range{item.Range()}
		}
	}
	return []text.Range{entry.NameRange}
}
