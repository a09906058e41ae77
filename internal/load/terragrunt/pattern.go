package terragrunt

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/tfwire/tfwire/internal/hcl/eval"
)

// A pathPattern is the known parts of the end of a path, with anything between them. The nil pattern matches nothing.
type pathPattern []string

var anyPath = pathPattern{""}

// patternOf returns the pattern for a partly known path, wherever it starts.
func patternOf(partial string) pathPattern {
	if up := strings.LastIndex(partial+"/", "../"); up >= 0 {
		partial = partial[up+len(".."):]
	}
	if partial = path.Clean("/" + partial); partial == "/" {
		return anyPath
	}
	return strings.Split(strings.ReplaceAll(strings.ReplaceAll(partial, "/"+eval.Hole, eval.Hole), eval.Hole+"/", eval.Hole), eval.Hole)
}

// remotePattern allows for a remote source that is this repository under its public address.
func remotePattern(address string) pathPattern {
	if _, rest, hasScheme := strings.Cut(address, "://"); hasScheme {
		address = strings.TrimPrefix(rest, "/")
	}
	repository, subdirectory, _ := strings.Cut(address, "//")
	if subdirectory = strings.Trim(subdirectory, "/"); subdirectory != "" && subdirectory != "." {
		return patternOf(subdirectory)
	}
	return patternOf(strings.TrimSuffix(path.Base(repository), ".git"))
}

func (p pathPattern) matches(dir string) bool {
	if p == nil {
		return false
	}
	rest, ok := strings.CutSuffix(filepath.ToSlash(dir), p[len(p)-1])
	for _, part := range p[:len(p)-1] {
		if ok {
			_, rest, ok = strings.Cut(rest, part)
		}
	}
	return ok
}
