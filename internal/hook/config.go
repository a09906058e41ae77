package hook

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/dlclark/regexp2/v2"
	"go.yaml.in/yaml/v3"

	"github.com/tfwire/tfwire/internal/vfs"
	"github.com/tfwire/tfwire/project"
)

const configFile = ".pre-commit-config.yaml"

// Entries has the command of each hook in .pre-commit-hooks.yaml.
var Entries = map[string]string{
	"tfwire":     "tfwire check --pre-commit",
	"tfwire-fix": "tfwire check --pre-commit --fix",
	"tfwire-new": "tfwire check --pre-commit --only-new --base HEAD",
}

// config is the part of the user's configFile that says which files a hook gets.
type config struct {
	Patterns patterns `yaml:",inline"`
	// Each hook is decoded by itself, so that one of another tool cannot spoil the rest.
	Repos []struct{ Hooks []yaml.Node }
}

type hookConfig struct {
	ID, Entry string
	Args      []string
	Patterns  patterns `yaml:",inline"`
}

// command returns the words that pre-commit runs before the file names.
func (h hookConfig) command() []string {
	return append(strings.Fields(cmp.Or(h.Entry, Entries[h.ID])), h.Args...)
}

type patterns struct{ Files, Exclude pattern }

func (p patterns) admit(name string) bool {
	return (p.Files.Regexp == nil || p.Files.matches(name)) && (p.Exclude.Regexp == nil || !p.Exclude.matches(name))
}

// A pattern is a regular expression of Python. Most long ones use (?x) or look ahead, which Go's cannot.
type pattern struct{ *regexp2.Regexp }

func (p *pattern) UnmarshalYAML(node *yaml.Node) (err error) {
	if p.Regexp, err = regexp2.Compile(node.Value, regexp2.RE2); err == nil {
		p.MatchTimeout = time.Second
	}
	return err
}

func (p pattern) matches(name string) bool {
	matches, _ := p.MatchString(name) // a timeout is no match
	return matches
}

// namesUs reports whether a key or a value of a hook has our name.
func namesUs(hook yaml.Node) bool {
	return slices.ContainsFunc(hook.Content, func(n *yaml.Node) bool { return strings.Contains(n.Value, project.Name) })
}

// readFilter returns the test of the user's "files" and "exclude" for the hook that was called with some flags.
// If they cannot be read, nothing passes the test, since any file may be excluded.
func readFilter(file *vfs.File, flags []string) func(name string) bool {
	admitsNothing := func(string) bool { return false }
	var c config
	if file != nil && yaml.Unmarshal(file.Bytes, &c) != nil {
		return admitsNothing
	}
	var ours, called []hookConfig
	for _, repo := range c.Repos {
		for _, node := range repo.Hooks {
			var h hookConfig
			if node.Decode(&h) != nil && namesUs(node) {
				return admitsNothing
			}
			command := h.command()
			if !slices.Contains(command, "--pre-commit") || !strings.Contains(h.ID+h.Entry, project.Name) {
				continue
			}
			ours = append(ours, h)
			if len(command) > len(flags) && slices.Equal(command[len(command)-len(flags):], flags) {
				called = append(called, h)
			}
		}
	}
	if len(called) == 0 { // the entry has quotes, or a script adds flags
		called = ours
	}
	return func(name string) bool {
		admits := func(h hookConfig) bool { return h.Patterns.admit(name) }
		return c.Patterns.admit(name) && (len(called) == 0 || slices.ContainsFunc(called, admits))
	}
}
