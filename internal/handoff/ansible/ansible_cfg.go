package ansible

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/vfs"
)

// A setting is a key of ansible.cfg, with its value as a list.
type setting struct {
	key    text.Range
	values []string
}

// readSetting returns one key of an INI file. An indented line continues the value above it.
func readSetting(file *text.File, section, key string) (found setting) {
	var inSection, inValue bool
	for number := 1; number <= file.LineCount(); number++ {
		line := file.Line(number)
		content := strings.TrimSpace(line.Text())
		content, _, _ = strings.Cut(content, " ;")
		if content == "" || content[0] == '#' || content[0] == ';' {
			continue
		}
		if indented := !strings.HasPrefix(line.Text(), content); !inValue || !indented {
			inValue = false
			if name, isHeading := strings.CutPrefix(content, "["); isHeading {
				inSection = strings.HasPrefix(name, section+"]")
				continue
			}
			at := strings.IndexAny(content, "=:")
			if !inSection || at < 0 || !strings.EqualFold(strings.TrimSpace(content[:at]), key) {
				continue
			}
			start := line.Start + strings.Index(line.Text(), content)
			found, inValue = setting{key: file.Range(start, start+len(key))}, true
			content = content[at+1:]
		}
		isSeparator := func(c rune) bool { return strings.ContainsRune(", \t\"'[]", c) }
		found.values = append(found.values, strings.FieldsFunc(content, isSeparator)...)
	}
	return found
}

// DisabledBy returns the enable_plugins key that keeps Ansible from reading the inventory. It looks at the
// ansible.cfg beside the inventory, or else at the nearest one above if that names the inventory.
func (s Source) DisabledBy() (text.Range, bool) {
	r, own := s.repository, filepath.Dir(s.Path)
	for _, dir := range r.upwards(own) {
		if !r.store.Has(dir, "ansible.cfg") {
			continue
		}
		file := r.read(filepath.Join(dir, "ansible.cfg"))
		if file == nil || len(file.Bytes) > maxYAMLSize || templateMark.Match(file.Bytes) {
			break
		}
		names := func(path string) bool { return vfs.Within(filepath.Join(dir, path), s.Path) }
		applies := dir == own || slices.ContainsFunc(readSetting(file, "defaults", "inventory").values, names)
		enabled := readSetting(file, "inventory", "enable_plugins")
		enables := func(name string) bool {
			return name == "auto" || strings.HasSuffix(name, ".auto") || name == string(s.Plugin)
		}
		return enabled.key, applies && len(enabled.values) > 0 && !slices.ContainsFunc(enabled.values, enables)
	}
	return text.Range{}, false
}
