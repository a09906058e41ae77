package load

import (
	"bytes"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/vfs"
)

// withCallers returns the targets, the modules of the edited files, and all that lead to either.
// It finds calls by looking at bytes, since parsing the whole repository would cost ten times as much.
func (l *loader) withCallers(targets map[string]bool) []string {
	modules := slices.DeleteFunc(slices.Clone(l.index.dirs), func(dir string) bool { return !l.holdsModule(dir) })
	wanted := maps.Clone(targets)
	if l.Whole = !slices.ContainsFunc(modules, func(dir string) bool { return !targets[dir] }); !l.Whole {
		users := l.findUsers(modules)
		for file := range l.Named {
			for _, dir := range users[file] {
				if !l.request.Settings.Excludes(dir) {
					targets[dir], wanted[dir] = true, true
				}
			}
		}
		for _, file := range l.request.Edited {
			for _, dir := range slices.Concat(l.modulesOf(file), users[file]) {
				wanted[dir] = true
			}
		}
		spread(wanted, func(dir string) []string { return users[dir] })
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(wanted)), func(dir string) bool { return !l.holdsModule(dir) })
}

// findUsers returns the directories that seem to call each directory, or that have a link to each file.
func (l *loader) findUsers(dirs []string) map[string][]string {
	users := map[string][]string{}
	for len(dirs) > 0 {
		var unlisted []string // such as a hidden module, which may call a listed one
		for i, paths := range inParallel(dirs, l.mentions) {
			for _, path := range paths {
				if users[path] == nil && !l.request.Alone && !l.index.has(path) && vfs.Within(l.Repository, path) {
					unlisted = append(unlisted, path)
				}
				users[path] = append(users[path], dirs[i])
			}
		}
		dirs = unlisted
	}
	return users
}

// spread adds to a set everything that can be reached from it.
func spread[Node comparable](set map[Node]bool, next func(Node) []Node) {
	for queue := slices.Collect(maps.Keys(set)); len(queue) > 0; queue = queue[1:] {
		for _, node := range next(queue[0]) {
			if !set[node] {
				set[node] = true
				queue = append(queue, node)
			}
		}
	}
}

// mentions returns the directories that a directory seems to call, and the files that its members are links to.
func (l *loader) mentions(dir string) []string {
	var paths []string
	base, computes := dir, false
	if unit := l.unitIn[dir]; unit != nil && unit.ModuleDir != "" && unit.ModuleDir != dir {
		base = unit.ModuleDir
		paths = append(paths, base)
	}
	for _, member := range slices.Concat(l.request.Cache.files(l.Store, dir), configs.ListTestFiles(l.Store, dir)) {
		if member.Source == nil {
			continue
		}
		paths = append(paths, l.mentionedDirs(base, member)...)
		computes = computes || slices.Contains(l.request.Cache.localSources(member.Source), fromLocals)
		if member.Source.Path != member.Path {
			paths = append(paths, member.Source.Path)
		}
	}
	if computes && l.unitIn[dir] == nil {
		paths = append(paths, l.readDirectory(dir).callees...)
	}
	return paths
}

func (l *loader) mentionedDirs(dir string, member configs.File) []string {
	var dirs []string
	for _, written := range l.request.Cache.localSources(member.Source) {
		if written != fromLocals {
			dirs = append(dirs, l.Store.ResolveAsFarAsPossible(localPath(dir, written)))
		}
	}
	return dirs
}

// fromLocals stands for a source that only a parse can tell.
const fromLocals = ""

// localSources returns the value of every source argument that starts like a local path.
// It may find too many, in comments and strings.
func localSources(content []byte) []string {
	const longestSource = 256
	var sources []string
	for {
		_, after, found := bytes.Cut(content, []byte("source"))
		if !found {
			return sources
		}
		content = after
		rest := bytes.TrimLeft(bytes.TrimPrefix(after, []byte(`"`)), " \t\r\n")
		if len(rest) == 0 || rest[0] != '=' && rest[0] != ':' {
			continue
		}
		if line, _, _ := bytes.Cut(rest[:min(len(rest), longestSource)], []byte("\n")); bytes.Contains(line, []byte("local.")) {
			sources = append(sources, fromLocals)
		}
		if value, quoted := bytes.CutPrefix(bytes.TrimLeft(rest[1:], " \t\r\n("), []byte(`".`)); quoted {
			if end := bytes.IndexAny(value, "\"\n"); end >= 0 {
				if written := "." + strings.ReplaceAll(string(value[:end]), `\/`, "/"); isLocal(written) {
					sources = append(sources, written)
				}
			}
		}
	}
}

func isLocal(source string) bool {
	rest, dotted := strings.CutPrefix(source, ".")
	rest = strings.TrimPrefix(rest, ".")
	return dotted && (strings.HasPrefix(rest, "/") || strings.HasPrefix(rest, `\`))
}

func localPath(dir, source string) string {
	return filepath.Join(dir, filepath.FromSlash(strings.ReplaceAll(source, `\`, "/")))
}
