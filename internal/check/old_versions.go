package check

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/load/localsource"
	"github.com/tfwire/tfwire/internal/vfs"
)

// versions has the files of the base and the present ones, and tells from them whether a finding has only moved.
type versions struct {
	then, now *vfs.Store
	// These cache the results of blocksBeside and linesOf.
	blocks map[storePath][]block
	lines  map[storePath][]string
}

type storePath struct {
	store *vfs.Store
	path  string
}

func cached[T any](cache map[storePath]T, read func(*vfs.Store, string) T, store *vfs.Store, path string) T {
	key := storePath{store, path}
	if _, known := cache[key]; !known {
		cache[key] = read(store, path)
	}
	return cache[key]
}

// inRenamedFile reports whether a file that is gone has become one that is new, in another directory.
func (v *versions) inRenamedFile(old, now *site) bool {
	if _, staysInItsModule := v.find(v.now, old); staysInItsModule {
		return false
	}
	return old.block == now.block ||
		shareHalf(cached(v.lines, linesOf, v.then, old.path), cached(v.lines, linesOf, v.now, now.path))
}

// notMendedAndRepeated pairs findings in blocks of different names: a block may be renamed, and a fault of a whole
// module is shown at whichever use comes first. But a slip that is mended in one block and made in another is new.
func (v *versions) notMendedAndRepeated(old, now *site) bool {
	blockStays, lineStays := v.find(v.now, old)
	_, lineIsOld := v.find(v.then, now)
	return !blockStays || lineStays || lineIsOld
}

// stopsAnotherRoot reports whether a conflict has gained a root. One that takes the place of a deleted root counts as moved.
func (v *versions) stopsAnotherRoot(old, now *site) bool {
	gained := 0
	for dir := range now.stopped {
		if !old.stopped[dir] {
			gained++
		}
	}
	for dir := range old.stopped {
		if !now.stopped[dir] && !localsource.HasConfigFiles(v.now, dir) && !v.now.Has(dir, "terragrunt.hcl") {
			gained--
		}
	}
	return gained > 0
}

// find reports whether a site's directory has a block of that name in a store, and whether one has the site's line.
func (v *versions) find(store *vfs.Store, s *site) (hasBlock, hasLine bool) {
	for _, b := range cached(v.blocks, blocksBeside, store, s.path) {
		if b.name == s.block.name {
			hasBlock, hasLine = true, hasLine || strings.Contains(b.text, s.line)
		}
	}
	return hasBlock, hasLine
}

// blocksBeside returns a file as a whole, and the blocks of all files in its directory.
func blocksBeside(store *vfs.Store, path string) (blocks []block) {
	if file, err := store.Read(path); err == nil && lists(store, path) {
		blocks = append(blocks, block{filepath.Base(path), squeeze(string(file.Bytes))})
	}
	entries, _ := store.List(filepath.Dir(path))
	for _, entry := range entries {
		for _, b := range topBlocks(store, filepath.Join(filepath.Dir(path), entry.Name)) {
			blocks = append(blocks, block{nameOf(b), squeeze(b.Range().Text())})
		}
	}
	return blocks
}

// lists reports whether a file is in its directory's listing. The base can read an untracked file, but does not list it.
func lists(store *vfs.Store, path string) bool {
	return store.Has(filepath.Dir(path), filepath.Base(path))
}

// linesOf returns the different lines of a file that have more than a bracket, sorted.
func linesOf(store *vfs.Store, path string) (lines []string) {
	file, err := store.Read(path)
	if err != nil {
		return nil
	}
	for line := range strings.Lines(string(file.Bytes)) {
		if squeezed := squeeze(line); len(squeezed) > len("},") {
			lines = append(lines, squeezed)
		}
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

// shareHalf reports whether two sorted lists have half of their mean length in common.
func shareHalf(a, b []string) bool {
	shared := 0
	for _, line := range a {
		if _, found := slices.BinarySearch(b, line); found {
			shared++
		}
	}
	return shared > 0 && 4*shared >= len(a)+len(b)
}
