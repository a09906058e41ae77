package settings

import (
	"fmt"
	"path/filepath"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/vfs"
)

// FileName is the name of the settings file.
const FileName = ".tfwire.hcl"

// An Error is a fault in the content of a settings file.
type Error struct {
	Range   text.Range
	Message string
}

func (e *Error) Error() string {
	return fmt.Sprintf("%s:%d: %s", e.Range.File.Path, e.Range.StartPosition().Line, e.Message)
}

// A Reader reads the settings file at an absolute path.
type Reader func(store *vfs.Store, path string) (Settings, error)

// ReaderFor returns Read for the known rules.
func ReaderFor(rules []finding.RuleName) Reader {
	return func(store *vfs.Store, path string) (Settings, error) { return Read(store, path, rules) }
}

// Read reads the settings file at an absolute path. A fault in its content is an *Error.
func Read(store *vfs.Store, path string, rules []finding.RuleName) (Settings, error) {
	file, err := store.Read(path)
	if err != nil {
		return Settings{}, fmt.Errorf("cannot read the settings in %s: %w", path, err)
	}
	// Only the directory is resolved: a link to shared settings keeps its globs relative to the link.
	path = filepath.Join(store.ResolveAsFarAsPossible(filepath.Dir(path)), filepath.Base(path))
	return Parse(&text.File{Path: path, Bytes: file.Bytes}, rules)
}
