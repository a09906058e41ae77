package settings

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/text"
)

// FileName is the name of the settings file.
const FileName = ".tfwire.hcl"

// An Error is a fault at one place in a settings file.
type Error struct {
	Range   text.Range
	Message string
}

func (e *Error) Error() string {
	return fmt.Sprintf("%s:%d: %s", e.Range.File.Path, e.Range.StartPosition().Line, e.Message)
}

// Find returns the path of the nearest settings file in an absolute directory or above it.
func Find(dir string) (string, bool) {
	for ; ; dir = filepath.Dir(dir) {
		path := filepath.Join(dir, FileName)
		if _, err := os.Lstat(path); err == nil {
			return path, true
		}
		if dir == filepath.Dir(dir) {
			return "", false
		}
	}
}

// Load reads the nearest settings file of an absolute directory. Without one it returns the defaults.
func Load(dir string, rules []finding.RuleName) (Settings, error) {
	path, found := Find(dir)
	if !found {
		return Settings{}, nil
	}
	return Read(path, rules)
}

// Read reads the settings file at an absolute path. A fault in its content is an *Error.
func Read(path string, rules []finding.RuleName) (Settings, error) {
	file, err := readFile(path)
	if err != nil {
		if pathError := new(fs.PathError); errors.As(err, &pathError) {
			err = pathError.Err
		}
		return Settings{}, fmt.Errorf("cannot read the settings in %s: %w", path, err)
	}
	return Parse(file, rules)
}

// readFile resolves only the directory: a link to shared settings keeps its globs relative to the link.
func readFile(path string) (*text.File, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case info.Size() > syntax.MaxFileSize:
		return nil, fmt.Errorf("it is larger than tfwire's limit of %d MiB", syntax.MaxFileSize>>20)
	}
	dir, err := filepath.EvalSymlinks(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	content, err := os.ReadFile(path)
	return &text.File{Path: filepath.Join(dir, filepath.Base(path)), Bytes: content}, err
}
