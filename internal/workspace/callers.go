package workspace

import (
	"bytes"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/module"
)

// withContext adds to the targets the directories that the request's context asks for.
// It finds calls by looking at bytes, since parsing the whole repository would cost ten times as much.
func (l *loader) withContext(targets map[string]bool) []string {
	modules := slices.DeleteFunc(slices.Clone(l.index.dirs), func(dir string) bool { return !l.holdsModule(dir) })
	wanted := maps.Clone(targets)
	if l.Whole = !slices.ContainsFunc(modules, func(dir string) bool { return !targets[dir] }); !l.Whole {
		leadsTo := map[string][]string{}
		for i, mentioned := range inParallel(modules, l.mentions) {
			for _, dir := range mentioned.calls {
				leadsTo[dir] = append(leadsTo[dir], modules[i])
			}
			for _, file := range mentioned.links {
				if l.Named[file] && !l.request.Settings.Excludes(modules[i]) {
					targets[modules[i]], wanted[modules[i]] = true, true
				}
				mentioned.calls = append(mentioned.calls, filepath.Dir(file))
				if l.request.Context == Connected {
					leadsTo[filepath.Dir(file)] = append(leadsTo[filepath.Dir(file)], modules[i])
				}
			}
			if l.request.Context == Connected {
				leadsTo[modules[i]] = append(leadsTo[modules[i]], mentioned.calls...)
			}
		}
		spread(wanted, func(dir string) []string { return leadsTo[dir] })
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(wanted)), func(dir string) bool { return !l.holdsModule(dir) })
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

// mentions is what a directory's files seem to lead to.
type mentions struct {
	// calls holds directories; links holds the files that its members are links to.
	calls, links []string
}

func (l *loader) mentions(dir string) mentions {
	var found mentions
	base := dir
	if unit := l.unitIn[dir]; unit != nil && unit.ModuleDir != "" && unit.ModuleDir != dir {
		base = unit.ModuleDir
		found.calls = append(found.calls, base)
	}
	for _, member := range slices.Concat(module.List(l.Store, dir), module.ListTests(l.Store, dir)) {
		if member.File == nil {
			continue
		}
		found.calls = append(found.calls, l.mentionedDirs(base, member)...)
		if member.File.Path != member.Path {
			found.links = append(found.links, member.File.Path)
		}
	}
	return found
}

func (l *loader) mentionedDirs(dir string, member module.Member) []string {
	var dirs []string
	for _, written := range localSources(member.File.Bytes) {
		dirs = append(dirs, l.resolveAsFarAsPossible(localPath(dir, written)))
	}
	return dirs
}

// localSources returns the value of every source argument that starts like a local path.
// It may find too many, in comments and strings.
func localSources(content []byte) []string {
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
