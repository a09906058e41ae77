package load

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/tfwire/tfwire/internal/text"
)

// ChoosesEngines reports whether a path with forward slashes names a file of a version manager, Atlantis or Atmos.
func ChoosesEngines(name string) bool {
	isAt := func(place string) bool { return strings.HasSuffix("/"+name, "/"+place) }
	for _, file := range versionFiles {
		if isAt(file.path) {
			return true
		}
	}
	return isAt(atlantisFile) || slices.ContainsFunc(atmosFiles, isAt)
}

// EngineChoices returns all that a load takes from such a file, by the directory in and below which it holds.
// The values serve only to tell whether two versions of the file mean the same.
func EngineChoices(name string, content []byte) map[string]string {
	choices := map[string]string{}
	ownerOf := func(place string) (dir string, found bool) {
		dir, found = strings.CutSuffix("./"+name, "/"+place)
		return path.Clean(dir), found
	}
	for _, file := range versionFiles {
		if dir, found := ownerOf(file.path); found && len(content) <= largestToolSettings {
			versions := file.read(strings.TrimPrefix(string(content), text.BOM))
			maps.DeleteFunc(versions, func(tool, _ string) bool { return engineNamed(tool) == "" })
			if len(versions) > 0 {
				choices[dir] = fmt.Sprint(versions)
			}
		}
	}
	parses := func(into any) bool {
		return len(content) <= largestToolSettings && yaml.Unmarshal(content, into) == nil
	}
	var atlantis atlantisSettings
	if dir, found := ownerOf(atlantisFile); found && parses(&atlantis) {
		for _, project := range atlantis.Projects {
			if e := engineNamed(project.Distribution); e != "" {
				choices[path.Join(dir, project.Dir)] = string(e)
			}
		}
	}
	for _, place := range atmosFiles {
		var atmos atmosSettings
		if dir, found := ownerOf(place); found && parses(&atmos) {
			choices[dir] = fmt.Sprint(atmos)
		}
	}
	return choices
}
