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
			found, inValue, content = setting{key: file.Range(start, start+len(key))}, true, content[at+1:]
		}
		found.values = append(found.values, strings.FieldsFunc(content, func(r rune) bool { return strings.ContainsRune(", \t\"'[]", r) })...)
	}
	return found
}

// Disabler returns the enable_plugins key that keeps Ansible from reading an inventory. It looks at the
// ansible.cfg beside the inventory, or else at the nearest one above if that names the inventory.
func (t *Tree) Disabler(inventory Found) (text.Range, bool) {
	own := filepath.Dir(inventory.At)
	for _, dir := range t.upwards(own) {
		if !t.store.Has(dir, "ansible.cfg") {
			continue
		}
		file := t.read(filepath.Join(dir, "ansible.cfg"))
		if file == nil || len(file.Bytes) > maxYAMLSize || templateMark.Match(file.Bytes) {
			break
		}
		applies := dir == own || slices.ContainsFunc(readSetting(file, "defaults", "inventory").values, func(path string) bool {
			return vfs.Within(filepath.Join(dir, path), inventory.At)
		})
		enabled := readSetting(file, "inventory", "enable_plugins")
		return enabled.key, applies && len(enabled.values) > 0 && !slices.ContainsFunc(enabled.values, func(name string) bool {
			return name == "auto" || strings.HasSuffix(name, ".auto") || name == string(inventory.Plugin)
		})
	}
	return text.Range{}, false
}
