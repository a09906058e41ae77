package vfs

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"regexp"
	"slices"
)

// temporaryName returns a hidden name, so that no engine reads the file meanwhile.
func temporaryName(beside string) string {
	return filepath.Join(filepath.Dir(beside), ".tfwire-"+rand.Text()+".tmp")
}

var temporaryPattern = regexp.MustCompile(`^\.tfwire-[A-Z2-7]{26}\.tmp$`)

// ClearTemporaries removes what a killed Write has left in the directories of a repository that the store has listed.
// A Write that is still at work holds the lock of its directories, so its files are gone by the time that this has it.
func (s *Store) ClearTemporaries(repository string) {
	for key := range s.base.listings.results.Range {
		dir := key.(string)
		isTemporary := func(e DirEntry) bool { return !e.Dir && temporaryPattern.MatchString(e.Name) }
		entries := s.base.listings.peek(dir)
		if !Within(repository, dir) || !slices.ContainsFunc(entries, isTemporary) {
			continue
		}
		unlock := lock([]string{dir})
		for _, entry := range entries {
			if isTemporary(entry) {
				_ = os.Remove(filepath.Join(dir, entry.Name)) // one that stays does no harm
			}
		}
		unlock()
	}
}
