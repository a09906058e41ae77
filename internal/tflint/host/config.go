package host

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/vfs"
)

// A Config is tflint's settings for one directory, with the flags of a run.
type Config struct {
	// Path is empty when there is no file.
	Path    string
	Content string

	dir   string
	flags flags
	body  syntax.Body
}

// ConfigIn reads the settings that tflint uses when it inspects a directory.
func (r Run) ConfigIn(store *vfs.Store, dir string) (Config, error) {
	c := Config{Path: r.configPath(dir), dir: dir, flags: r.flags}
	if c.Path == "" {
		return c, nil
	}
	file, err := store.Read(c.Path)
	if err != nil {
		return c, fmt.Errorf("cannot read tflint's settings in %s: %w", c.Path, err)
	}
	doc := file.Parse(syntax.DialectOf(c.Path))
	if doc.Fault != nil {
		line := doc.Fault.Range.StartPosition().Line
		return c, fmt.Errorf("cannot read tflint's settings in %s:%d: %s", c.Path, line, doc.Fault.Message)
	}
	c.Content, c.body = string(file.Bytes), doc.Body
	return c, nil
}

func (r Run) configPath(dir string) string {
	if named := cmp.Or(r.flags.configFile(), os.Getenv("TFLINT_CONFIG_FILE")); named != "" {
		return vfs.Absolute(dir, named)
	}
	home, _ := os.UserHomeDir()
	for _, searched := range []string{dir, cmp.Or(home, dir)} {
		for _, name := range []string{".tflint.hcl", ".tflint.json"} {
			if _, err := os.Stat(filepath.Join(searched, name)); err == nil {
				return filepath.Join(searched, name)
			}
		}
	}
	return ""
}

// A section is the arguments of one block. It is nil when there is no such block.
type section map[string]*syntax.Expr

// section returns the block of a type that has a label. Of several, tflint takes the last.
func (c Config) section(blockType, label string) section {
	for _, block := range slices.Backward(c.body.BlocksWithLabels(blockType, 1)) {
		if block.Label(0) == label {
			return sectionOf(block)
		}
	}
	return nil
}

// general returns the arguments of all config blocks, which add to each other.
func (c Config) general() section { return sectionOf(c.body.BlocksWithLabels("config", 0)...) }

func sectionOf(blocks ...*syntax.Block) section {
	arguments := section{}
	for _, block := range blocks {
		for _, attribute := range block.Attributes {
			arguments[attribute.Name] = &attribute.Value
		}
	}
	return arguments
}

func (s section) text(name string) string {
	if s[name] == nil {
		return ""
	}
	value, _ := s[name].String()
	return value
}

// is reports whether an argument is set, and to this value.
func (s section) is(name string, want bool) bool {
	if s[name] == nil {
		return false
	}
	value, _ := s[name].Constant()
	return value.RawEquals(cty.BoolVal(want)) || s.text(name) == strconv.FormatBool(want)
}

// HasRuleBlock reports whether the settings have a block for a rule.
func (c Config) HasRuleBlock(rule string) bool { return c.section("rule", rule) != nil }

// ForbidsIgnoring reports whether a rule's block has "ignorable = false".
func (c Config) ForbidsIgnoring(rule string) bool {
	return c.section("rule", rule).is("ignorable", false)
}

// Enables reports whether tflint starts a plugin.
func (c Config) Enables(plugin string) bool {
	block := c.section("plugin", plugin)
	return block.is("enabled", true) || block == nil && plugin == Bundled || c.flags.has("--enable-plugin", plugin)
}

// PluginPath returns the one file that tflint starts for a plugin, without any ".exe".
func (c Config) PluginPath(plugin string) (string, error) {
	dir, err := c.pluginDir()
	if block := c.section("plugin", plugin); block.text("source") != "" {
		dir = filepath.Join(dir, filepath.FromSlash(block.text("source")), block.text("version"))
	}
	return filepath.Join(vfs.Absolute(c.dir, dir), "tflint-ruleset-"+plugin), err
}

func (c Config) pluginDir() (string, error) {
	const local = ".tflint.d/plugins"
	dir := c.general().text("plugin_dir")
	if dir == "" {
		if named := os.Getenv("TFLINT_PLUGIN_DIR"); named != "" {
			return named, nil
		}
		if _, err := os.Stat(filepath.Join(c.dir, local)); !errors.Is(err, os.ErrNotExist) {
			return local, err
		}
		dir = "~/" + local
	}
	below, inHome := strings.CutPrefix(dir, "~")
	if !inHome {
		return dir, nil
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, below), err
}
