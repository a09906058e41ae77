package hook

import (
	"bytes"
	"iter"
	"path"
	"strings"

	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/vfs"
)

// addMentioners selects the modules and units whose text has the path of one of some files, such as a script,
// a template or a file of values. Most YAML and JSON files are mentioned by none, and so stop no commit.
func (s selection) addMentioners(names []string) {
	changed, extensions := map[string][]string{}, map[string]bool{}
	for _, name := range filter(names, Files.MatchString) {
		extensions[path.Ext(name)] = true
		for tail, more := name, true; more; _, tail, more = strings.Cut(tail, "/") {
			changed[tail] = append(changed[tail], name)
		}
	}
	if len(changed) == 0 {
		return
	}
	for _, reader := range s.tracked {
		isTerragrunt := isTerragruntFile(path.Base(reader))
		if !isTerragrunt && !configs.IsConfigFile(path.Base(reader)) || isSkipped(reader) {
			continue
		}
		for mention := range pathsIn(s.read(reader), extensions) {
			tail := path.Clean("/" + mention)[1:] // without the steps up
			for _, name := range changed[tail] {
				// The path starts at an expression, such as path.module or find_in_parent_folders, that is not evaluated here.
				start, dir := path.Clean("/"+strings.TrimSuffix(name, tail)), path.Dir("/"+reader)
				leadsDown := isWithin(dir, start)
				leadsUp := isWithin(start, dir) && (isTerragrunt || strings.Contains(mention, "../"))
				switch {
				case !leadsDown && !leadsUp:
				case isTerragrunt && !s.deleted[name] && s.store.Exists(vfs.Absolute(s.dir, name)):
					s.named[name] = true // a check knows which units read it
				case isTerragrunt && start != dir && leadsDown:
					s.addBelow(path.Dir(name), units) // the reader is shared, and each unit finds the file nearest to it
				default:
					s.found[reader] = true
				}
			}
		}
	}
}

func isWithin(dir, other string) bool {
	return strings.HasPrefix(other+"/", strings.TrimSuffix(dir, "/")+"/")
}

// pathsIn yields the words of a file that look like a path with one of some extensions. The file may be nil.
func pathsIn(file *vfs.File, extensions map[string]bool) iter.Seq[string] {
	endsPath := func(r rune) bool { return r <= ' ' || strings.ContainsRune("\"'`{}()[],;:=<>|&\\", r) }
	return func(yield func(string) bool) {
		if file == nil {
			return
		}
		for word := range bytes.FieldsFuncSeq(file.Bytes, endsPath) {
			dot := bytes.LastIndexByte(word, '.')
			if dot >= 0 && extensions[string(word[dot:])] && !yield(string(word)) {
				return
			}
		}
	}
}
