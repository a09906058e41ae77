package text

import (
	"slices"
	"sort"
	"strings"
)

// An EditSet collects edits that can be applied together. The zero EditSet is empty.
type EditSet struct {
	// All has each edit once, in the order of adding.
	All []Edit

	has map[editKey]bool
	// byPath has the edits of each file in order of offset. Of the insertions of items at one offset, it has the first.
	byPath map[string][]Edit
	items  map[insertedItem]bool
}

type insertedItem struct {
	path   string
	offset int
	name   string
}

// Add adds the edits of one fix, which must not overlap. If one of them conflicts with the set, it adds none and reports false.
func (s *EditSet) Add(edits []Edit) bool {
	if slices.ContainsFunc(edits, s.conflictsWith) {
		return false
	}
	if s.has == nil {
		s.has, s.byPath, s.items = map[editKey]bool{}, map[string][]Edit{}, map[insertedItem]bool{}
	}
	for _, e := range edits {
		if s.has[e.key()] {
			continue
		}
		s.All, s.has[e.key()] = append(s.All, e), true
		for name := range strings.FieldsSeq(e.Items) {
			s.items[insertedItem{e.Path(), e.Range.Start, name}] = true
		}
		if !slices.ContainsFunc(s.touching(e), e.addsItemsBeside) {
			inFile := s.byPath[e.Path()]
			at := sort.Search(len(inFile), func(i int) bool { return inFile[i].Range.Compare(e.Range) > 0 })
			s.byPath[e.Path()] = slices.Insert(inFile, at, e)
		}
	}
	return true
}

// conflictsWith reports whether the result of an edit and the set could depend on their order, or repeat an item.
func (s *EditSet) conflictsWith(e Edit) bool {
	if s.has[e.key()] {
		return false
	}
	for name := range strings.FieldsSeq(e.Items) {
		if s.items[insertedItem{e.Path(), e.Range.Start, name}] {
			return true
		}
	}
	return slices.ContainsFunc(s.touching(e), func(other Edit) bool { return !e.addsItemsBeside(other) })
}

// addsItemsBeside reports whether two edits that touch both insert items, and so may go in either order.
func (e Edit) addsItemsBeside(other Edit) bool { return e.Items != "" && other.Items != "" }

// touching returns those of byPath that overlap or meet an edit.
func (s *EditSet) touching(e Edit) []Edit {
	inFile := s.byPath[e.Path()]
	first := sort.Search(len(inFile), func(i int) bool { return inFile[i].Range.End >= e.Range.Start })
	end := sort.Search(len(inFile), func(i int) bool { return inFile[i].Range.Start > e.Range.End })
	return inFile[first:max(first, end)]
}
