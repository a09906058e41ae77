package load

import (
	"bytes"
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/load/localsource"
	"github.com/tfwire/tfwire/internal/load/parallel"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/vfs"
)

// withCallers returns the directories to parse: the targets, or else the modules of Readers.Of, and all that call
// them, directly or not. A module that has a symbolic link to a named file becomes a target.
func (l *loader) withCallers(targets map[string]bool) []string {
	modules := slices.DeleteFunc(slices.Clone(l.index.dirs), func(dir string) bool { return !l.hasModule(dir) })
	of := l.request.Readers.Of
	l.Whole = len(of) == 0 && !slices.ContainsFunc(modules, func(dir string) bool { return !targets[dir] })
	if l.Whole {
		return modules
	}
	users := l.findUsers(modules)
	for file := range l.Named {
		for _, dir := range users[file] {
			if !l.request.Settings.Excludes(dir) {
				targets[dir] = true
			}
		}
	}
	var start []string
	for _, path := range of {
		start = append(start, path)
		if !l.hasModule(path) {
			start = append(start, l.modulesOf(path)...)
		}
	}
	if len(of) == 0 || l.request.Readers.WithSelected {
		start = slices.AppendSeq(start, maps.Keys(targets))
	}
	found := reachable(start, func(dir string) []string { return users[dir] })
	l.FoundUnlisted = slices.ContainsFunc(l.unlisted, func(dir string) bool { return found[dir] })
	return slices.DeleteFunc(slices.Sorted(maps.Keys(found)), func(dir string) bool { return !l.hasModule(dir) })
}

// findUsers returns, for each path, the directories that may use it. It may list too many, but never too few.
func (l *loader) findUsers(dirs []string) map[string][]string {
	users := map[string][]string{}
	for len(dirs) > 0 {
		var unlisted []string // such as a hidden module, which may call a listed one
		for i, paths := range parallel.Map(dirs, l.mayUse) {
			for _, path := range paths {
				if users[path] == nil && !l.request.Alone && !l.index.has(path) {
					unlisted = append(unlisted, path)
				}
				users[path] = append(users[path], dirs[i])
			}
		}
		dirs = unlisted
	}
	return users
}

// mayUse returns the directories that a directory's module, tests or Terragrunt unit may call,
// and the files that its symbolic links lead to.
func (l *loader) mayUse(dir string) []string {
	set, tests := l.listDirectory(dir), configs.ListTestFiles(l.Store, dir)
	paths := l.mayCall(set, tests)
	for _, file := range slices.Concat(set.files, tests) {
		if file.Source != nil && (file.Source.Path != file.Path || !vfs.Within(dir, file.Path)) {
			paths = append(paths, file.Source.Path)
		}
	}
	for _, unit := range l.unitsIn[dir] {
		set = l.listUnit(unit)
		paths = append(append(paths, set.moduleDir, cmp.Or(unit.OwnDir, dir)), l.mayCall(set, configs.ListTestFiles(l.Store, set.moduleDir))...)
	}
	return paths
}

// mayCall returns the directories that a module or its tests may call. Parsing a whole repository costs ten times
// as much as a scan, so a file is parsed only if its scan is incomplete, and the module only for a computed source.
func (l *loader) mayCall(set *fileSet, tests []configs.File) (dirs []string) {
	var sources []string
	for _, file := range slices.Concat(set.files, tests) {
		scan := l.request.Cache.scan(file)
		sources = append(sources, scan.sources...)
		switch {
		case set.modules == nil && !l.IsRemote(set.dir) && len(l.modulePaths(set.dir)) > 0 && file.Source != nil && file.Source.Contains("module"):
			dirs = l.parse(set).callees // a remote source may lead to a directory here
			sources = append(sources, set.sources...)
		case !scan.incomplete:
		case configs.IsTest(file.Name):
			sources = append(sources, runSources(configs.NewTestFile(file))...)
		case set.modules == nil && missesSource(scan, file):
			sources = append(sources, l.parse(set).sources...)
		}
	}
	for _, source := range sources {
		if localsource.Is(source) {
			dirs = append(dirs, l.locateCall(set, source).Dir)
		}
	}
	for _, prefix := range set.calleePrefixes {
		dirs = append(dirs, l.index.withPrefix(prefix)...)
	}
	return dirs
}

// missesSource reports whether a module block of a file has a source that is computed, or local and not in the scan.
func missesSource(scan sourceScan, file configs.File) bool {
	calls := configs.NewModule("", []configs.File{file}, addrs.OpenTofu).ModuleCalls
	return configs.IsOverride(file.Name) || slices.ContainsFunc(calls, func(call *configs.ModuleCall) bool {
		s := call.Source
		return s != nil && (!s.Constant || localsource.Is(s.Text) && !slices.Contains(scan.sources, s.Text))
	})
}

// A sourceScan is what the bytes of a file show of its source arguments.
type sourceScan struct {
	// sources holds every quoted local source, also those in comments and strings.
	sources []string
	// incomplete is set if a module call may have a source that is not in sources.
	incomplete bool
}

// These match what follows the word "source", in native syntax or JSON.
var (
	// anyArgument matches whenever the word is the name of an argument.
	anyArgument = regexp.MustCompile(`^("\s*:|[ \t]*(=|/\*))`)
	// plainArgument matches only if the whole value is one string of ASCII, without escapes or templates.
	plainArgument = regexp.MustCompile(`^"?\s*[=:]\s*"[ !#&-\[\]-~]*"[ \t]*([\r\n,}#]|//)`)
	// localValue finds the string that the value starts with. For a file that does not parse, nothing else does.
	localValue = regexp.MustCompile(`^"?(?:[\s=:(]|/\*.*?\*/)*"(\.[^"\n]*)"`)
)

func scanSources(content []byte) (scan sourceScan) {
	const lookahead = 1024
	// JSON can spell the letters of "module" and "source" as escapes.
	scan.incomplete = bytes.Contains(content, []byte(`\u006`)) || bytes.Contains(content, []byte(`\u007`))
	for rest := fromFirstModuleBlock(content); ; {
		before, after, found := bytes.Cut(rest, []byte("source"))
		if !found {
			return scan
		}
		rest, after = after, after[:min(len(after), lookahead)]
		if bytes.HasSuffix(before, []byte("re")) || !anyArgument.Match(after) { // most are in the word "resource"
			continue
		}
		scan.incomplete = scan.incomplete || !plainArgument.Match(after)
		if match := localValue.FindSubmatch(after); match != nil {
			scan.sources = append(scan.sources, strings.ReplaceAll(string(match[1]), `\/`, "/"))
		}
	}
}

// fromFirstModuleBlock skips the text in which no module block can start.
// The type of a block begins a line or the file, follows a comment, or is a key in JSON.
func fromFirstModuleBlock(content []byte) []byte {
	for {
		before, after, found := bytes.Cut(content, []byte("module"))
		before = bytes.TrimRight(before, " \t"+text.BOM)
		if !found || len(before) == 0 || bytes.ContainsAny(before[len(before)-1:], "\r\n/\"") {
			return after
		}
		content = after
	}
}
