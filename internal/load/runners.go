package load

import (
	"path/filepath"

	"go.yaml.in/yaml/v3"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/vfs"
)

const atlantisFile = "atlantis.yaml"

// atlantisSettings is the part of atlantisFile that says what runs each project.
type atlantisSettings struct {
	Projects []struct {
		Dir          string
		Distribution string `yaml:"terraform_distribution"`
	}
}

// runnerEngines is what the settings of Atlantis and Atmos in one directory say of engines.
type runnerEngines struct {
	// projects holds the engine of each Atlantis project that names one, by directory.
	projects map[string]addrs.Engine
	// components is the engine of the Atmos components, which lie in componentsDir.
	components    addrs.Engine
	componentsDir string
}

// runnerEngine returns the engine that Atlantis or Atmos is told to run in a directory, or "".
func (l *loader) runnerEngine(dir string) addrs.Engine {
	for _, above := range vfs.Upwards(l.Repository, dir) {
		switch runner := l.runnerIn(above); {
		case runner.projects[dir] != "":
			return runner.projects[dir]
		case runner.components != "" && vfs.Within(runner.componentsDir, dir):
			return runner.components
		}
	}
	return ""
}

func (l *loader) runnerIn(dir string) runnerEngines {
	runner, seen := l.runners[dir]
	if seen {
		return runner
	}
	var atlantis atlantisSettings
	if l.readYAML(dir, &atlantis, atlantisFile) {
		runner.projects = map[string]addrs.Engine{}
		for _, project := range atlantis.Projects {
			runner.projects[filepath.Join(dir, project.Dir)] = engineNamed(project.Distribution)
		}
	}
	atmos := l.readAtmosSettings(dir)
	runner.components = engineNamed(atmos.Components.Terraform.Command)
	runner.componentsDir = filepath.Join(dir, atmos.BasePath, atmos.Components.Terraform.BasePath)
	l.runners[dir] = runner
	return runner
}

// readYAML reads the first of some files that a directory has, and reports whether it is valid.
func (l *loader) readYAML(dir string, into any, paths ...string) bool {
	for _, path := range paths {
		if content, found := l.readToolSettings(dir, path); found {
			return yaml.Unmarshal([]byte(content), into) == nil
		}
	}
	return false
}
