package load

import (
	"cmp"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	goversion "github.com/hashicorp/go-version"
	"github.com/pelletier/go-toml/v2"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/vfs"
)

// A VersionPin is a version file's choice of an engine.
type VersionPin struct {
	Engine addrs.Engine
	// File is the name of the version file.
	File string
	// Constraint admits the releases that the file may select. It is "" for a word such as "latest".
	Constraint string
}

// A versionFile is a file of a version manager. Its reader returns the version of each tool, by the tool's name.
type versionFile struct {
	path string
	read func(content string) map[string]string
}

var versionFiles = []versionFile{
	{".terraform-version", readOneVersion("terraform")},
	{".opentofu-version", readOneVersion("opentofu")},
	{".tool-versions", readToolVersions},
	{"mise.toml", readMise},
	{".mise.toml", readMise},
	{"mise/config.toml", readMise},
	{".mise/config.toml", readMise},
	{".config/mise.toml", readMise},
	{".config/mise/config.toml", readMise},
}

var enginesByName = map[string]addrs.Engine{"terraform": addrs.Terraform, "opentofu": addrs.OpenTofu, "tofu": addrs.OpenTofu}

// engineNamed returns the engine of a tool or a command, such as "aqua:opentofu/opentofu" or "/usr/bin/tofu"; or "".
func engineNamed(name string) addrs.Engine {
	return enginesByName[name[strings.LastIndexAny(name, "/:")+1:]]
}

// pinsOf returns the nearest pins of one engine that limit its release.
func (l *loader) pinsOf(dir string, e addrs.Engine) []VersionPin {
	pins := l.nearestPins(dir, func(pin VersionPin) bool { return pin.Engine == e })
	return slices.DeleteFunc(pins, func(pin VersionPin) bool { return pin.Constraint == "" })
}

// nearestPins returns the wanted pins of the nearest directory that has any.
func (l *loader) nearestPins(dir string, wanted func(VersionPin) bool) (pins []VersionPin) {
	for _, above := range vfs.Upwards(l.Repository, dir) {
		for _, pin := range l.pinsIn(above) {
			if wanted(pin) {
				pins = append(pins, pin)
			}
		}
		if len(pins) > 0 {
			break
		}
	}
	return pins
}

func (l *loader) pinsIn(dir string) []VersionPin {
	pins, seen := l.pins[dir]
	if seen {
		return pins
	}
	for _, file := range versionFiles {
		content, found := l.readToolSettings(dir, file.path)
		if !found {
			continue
		}
		versions := file.read(content)
		for _, tool := range slices.Sorted(maps.Keys(versions)) {
			if e := engineNamed(tool); e != "" {
				pins = append(pins, VersionPin{Engine: e, File: file.path, Constraint: constraintOf(versions[tool])})
			}
		}
	}
	l.pins[dir] = pins
	return pins
}

const largestToolSettings = 1 << 20 // the parsers recurse

// readToolSettings returns the text of another tool's settings, by their path below a directory.
func (l *loader) readToolSettings(dir, path string) (content string, found bool) {
	if first, _, _ := strings.Cut(path, "/"); !l.Store.Has(dir, first) {
		return "", false
	}
	file, err := l.Store.Read(filepath.Join(dir, path))
	if err != nil || len(file.Bytes) > largestToolSettings {
		return "", false
	}
	return strings.TrimPrefix(string(file.Bytes), text.BOM), true
}

// linesOf returns the lines that are not empty, without comments.
func linesOf(content string) (lines []string) {
	for line := range strings.Lines(content) {
		code, _, _ := strings.Cut(line, "#")
		if trimmed := strings.TrimSpace(code); trimmed != "" {
			lines = append(lines, trimmed)
		}
	}
	return lines
}

func readOneVersion(tool string) func(string) map[string]string {
	return func(content string) map[string]string {
		return map[string]string{tool: cmp.Or(linesOf(content)...)}
	}
}

// readToolVersions reads asdf's format. Of several versions on a line, the first is used.
func readToolVersions(content string) map[string]string {
	versions := map[string]string{}
	for _, line := range linesOf(content) {
		if words := strings.Fields(line); len(words) > 1 {
			versions[words[0]] = words[1]
		}
	}
	return versions
}

func readMise(content string) map[string]string {
	var file struct{ Tools map[string]any }
	if toml.Unmarshal([]byte(content), &file) != nil {
		return nil
	}
	versions := map[string]string{}
	for tool, value := range file.Tools {
		if list, ok := value.([]any); ok && len(list) > 0 {
			value = list[0]
		}
		if options, ok := value.(map[string]any); ok {
			value = options["version"]
		}
		versions[tool], _ = value.(string)
	}
	return versions
}

// pinnedNumber matches a whole or partial version, also after a word that asks for the latest one which starts so.
var pinnedNumber = regexp.MustCompile(`^(?:latest:\^?|prefix:|v)?(\d+)(?:\\?\.(\d+))?(?:\\?\.(\d+))?`)

// constraintOf turns what a version file says into the form of required_version. It returns "" if that limits nothing.
func constraintOf(version string) string {
	switch parts := pinnedNumber.FindStringSubmatch(version); {
	case parts == nil:
	case parts[2] == "":
		version = "~> " + parts[1] + ".0"
	case parts[3] == "":
		version = "~> " + parts[1] + "." + parts[2] + ".0"
	default:
		version = strings.Join(parts[1:], ".")
	}
	if _, err := goversion.NewConstraint(version); err != nil {
		return ""
	}
	return version
}
