package load

import (
	"cmp"
	"path/filepath"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/tfwire/tfwire/internal/vfs"
)

// atmosInImage is where a repository keeps Atmos's settings when it runs Atmos in a container that it builds.
const atmosInImage = "rootfs/usr/local/etc/atmos/atmos.yaml"

var atmosFiles = []string{"atmos.yaml", "atmos.yml", ".atmos.yaml", atmosInImage}

// largestStack bounds the size of a stack manifest, since the YAML parser recurses.
const largestStack = 1 << 20

// atmosSettings is the part of atmos.yaml that says where things are, and what runs them.
type atmosSettings struct {
	BasePath   string `yaml:"base_path"`
	Components struct {
		Terraform struct {
			Command  string
			BasePath string `yaml:"base_path"`
		}
	}
	Stacks struct {
		BasePath string `yaml:"base_path"`
	}
}

// readAtmosSettings returns the zero value if a directory has no valid settings.
func (l *loader) readAtmosSettings(dir string) (config atmosSettings) {
	if !l.readYAML(dir, &config, atmosFiles...) {
		return atmosSettings{}
	}
	return config
}

// atmosRuns reports whether a stack of Atmos names a directory as a component.
func (l *loader) atmosRuns(dir string) bool {
	return slices.ContainsFunc(vfs.Upwards(l.Repository, dir), func(top string) bool {
		if !l.hasGeneratorInput(top) {
			return false
		}
		if l.atmosComponents[top] == nil {
			l.atmosComponents[top] = l.findAtmosComponents(top)
		}
		return l.atmosComponents[top][dir]
	})
}

// findAtmosComponents returns the directories that the stacks name, if the settings of Atmos are in top.
func (l *loader) findAtmosComponents(top string) map[string]bool {
	config := l.readAtmosSettings(top)
	components := filepath.Join(top, config.BasePath, cmp.Or(config.Components.Terraform.BasePath, "components/terraform"))
	stacks := l.Store.ResolveAsFarAsPossible(filepath.Join(top, config.BasePath, cmp.Or(config.Stacks.BasePath, "stacks")))
	found := map[string]bool{}
	if !vfs.Within(l.Repository, stacks) {
		return found
	}
	for _, dir := range l.request.Cache.walk(l.Store, stacks).dirs {
		entries, _ := l.Store.List(dir)
		for _, entry := range entries {
			if extension := filepath.Ext(entry.Name); extension != ".yaml" && extension != ".yml" {
				continue
			}
			if file, err := l.Store.Read(filepath.Join(dir, entry.Name)); err == nil && len(file.Bytes) <= largestStack {
				for _, name := range l.request.Cache.stack(file) {
					found[filepath.Join(components, name)] = true
				}
			}
		}
	}
	return found
}

// readStack returns the components that a stack manifest names, as paths below the directory of all components.
func readStack(content []byte) (names []string) {
	var stack struct {
		Components struct {
			Terraform map[string]struct {
				Component string
				Metadata  struct{ Component string }
			}
		}
	}
	_ = yaml.Unmarshal(content, &stack) // a manifest may be a template, which names what can be read of it
	for name, c := range stack.Components.Terraform {
		names = append(names, cmp.Or(c.Metadata.Component, c.Component, name))
	}
	return names
}
