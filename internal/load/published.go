package load

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/load/localsource"
	"github.com/tfwire/tfwire/internal/vfs"
)

// This file recognises a module that is published for other repositories, from the calls that show how to use it.
// Those are read as text, since the ones in a README seldom parse.

var (
	// shownCall matches the body of a module block.
	shownCall = regexp.MustCompile(`(?ms)^[ \t]*module[ \t]+"[^"\n]*"[ \t]*\{(.*?)^(?:\}|[ \t]*` + "```)")
	// shownArgument matches the indent and name of an argument, and its value if that is a string.
	shownArgument = regexp.MustCompile(`(?m)^([ \t]*)([\w-]+)[ \t]*=[ \t]*(?:"([^"\n]*)")?`)
)

func (l *loader) readmeCalls(set *fileSet) bool {
	entries, _ := l.Store.List(set.dir)
	return slices.ContainsFunc(entries, func(entry vfs.DirEntry) bool {
		if !strings.EqualFold(entry.Name, "README.md") {
			return false
		}
		readme, err := l.Store.Read(filepath.Join(set.dir, entry.Name))
		return err == nil && l.cache.showsCallOf(set, readme)
	})
}

// exampleCalls reports whether one of a directory's examples calls it by its published address.
func (l *loader) exampleCalls(set *fileSet) bool {
	if !l.Store.Has(set.dir, "examples") {
		return false
	}
	for _, dir := range l.request.Cache.walk(l.Store, filepath.Join(set.dir, "examples")).dirs {
		for _, file := range l.request.Cache.files(l.Store, dir) {
			if file.Source != nil && showsCallOf(set, file.Source) {
				return true
			}
		}
	}
	return false
}

// showsCallOf reports whether a file has a module block that calls the module of a file set.
// The source must end in the directory's name. A registry or a repository has another name for it,
// so there most of the arguments must be the module's variables.
func showsCallOf(set *fileSet, file *vfs.File) bool {
	if !file.Contains(`module "`) {
		return false
	}
	for _, call := range shownCall.FindAllSubmatch(file.Bytes, -1) {
		source, arguments := readShownCall(string(call[1]))
		address, _, _ := strings.Cut(source, "?")
		isVariable := func(name string) bool { return set.modules[0].Variables[name] != nil }
		others := slices.DeleteFunc(slices.Clone(arguments), isVariable)
		switch {
		case source == "" || slices.ContainsFunc(set.sources, func(own string) bool { return strings.HasPrefix(own, address) }):
			// This is one of the calls that the module makes.
		case path.Base(address) == filepath.Base(set.dir), !localsource.Is(source) && 2*len(others) < len(arguments):
			return true
		}
	}
	return false
}

// readShownCall returns the source in the body of a module block, and the names of the input variables that it sets.
func readShownCall(body string) (source string, variables []string) {
	arguments := shownArgument.FindAllStringSubmatch(body, -1)
	for _, argument := range arguments {
		switch indent, name := argument[1], argument[2]; {
		case indent != arguments[0][1]: // a key in a value
		case name == "source":
			source = argument[3]
		case !slices.Contains([]string{"version", "providers", "count", "for_each", "depends_on"}, name):
			variables = append(variables, name)
		}
	}
	return source, variables
}
