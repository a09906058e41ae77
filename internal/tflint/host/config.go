package host

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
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

// section returns the block of a type, with a label if it has one. Of several, tflint takes the last.
func (c Config) section(blockType string, label ...string) section {
	for _, block := range slices.Backward(slices.Collect(c.body.BlocksOf(blockType))) {
		if len(label) == 0 || block.Label(0) == label[0] {
			found := section{}
			for _, attribute := range block.Attributes {
				found[attribute.Name] = &attribute.Value
			}
			return found
		}
	}
	// In JSON a block is an object, under its type and then its label.
	if attribute := c.body.Attribute(blockType); attribute != nil {
		found := objectSection(&attribute.Value)
		if len(label) > 0 {
			return objectSection(found[label[0]])
		}
		return found
	}
	return nil
}

func objectSection(object *syntax.Expr) section {
	if object == nil {
		return nil
	}
	found := section{}
	items, _ := object.Items()
	for _, item := range items {
		key, _ := item.Key.String()
		found[key] = item.Value
	}
	return found
}

func (s section) text(name string) string {
	if s[name] == nil {
		return ""
	}
	value, _ := s[name].String()
	return value
}

func (s section) isTrue(name string) bool {
	if s[name] == nil {
		return false
	}
	value, _ := s[name].Constant()
	return value.RawEquals(cty.True) || s.text(name) == "true"
}

// Enables reports whether tflint starts a plugin.
func (c Config) Enables(plugin string) bool {
	block := c.section("plugin", plugin)
	return block.isTrue("enabled") || block == nil && plugin == Bundled || c.flags.has("--enable-plugin", plugin)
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
	dir := c.section("config").text("plugin_dir")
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
