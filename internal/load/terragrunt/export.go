package terragrunt

import (
	"maps"
	"path/filepath"
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// An export is what another file gets from read_terragrunt_config or an include with expose. It never changes.
type export struct {
	value  cty.Value
	config *config
	// blocks keeps the ranges and the partly known text that the value cannot carry.
	blocks []generateBlock
	reads  []string
	// unitSpecific is set when another unit would get another value.
	unitSpecific bool
}

// unknownSettings lists the attributes of an export that are unknown unless evaluated.
// They must be present, or try() would take its fallback for them.
var unknownSettings = []string{
	"catalog", "dependencies", "dependency", "download_dir", "engine", "errors", "exclude", "feature",
	"iam_assume_role_duration", "iam_assume_role_session_name", "iam_role", "iam_web_identity_token", "inputs",
	"prevent_destroy", "remote_state", "retry_max_attempts", "retry_sleep_interval_sec", "retryable_errors", "skip",
	"terraform", "terraform_binary", "terraform_version_constraint", "terragrunt_version_constraint", "generate",
}

func (c *config) export() *export {
	if c.exported != nil {
		return c.exported
	}
	settings := map[string]cty.Value{}
	for _, name := range unknownSettings {
		settings[name] = cty.DynamicVal
	}
	settings["locals"] = c.allLocals()
	c.exported = &export{config: c}
	if c.body.Block("include") == nil {
		if inputs := c.body.Attribute("inputs"); inputs != nil {
			settings["inputs"] = c.scope.Value(&inputs.Value)
		}
		if blocks, unknown := c.generateBlocks(); unknown == nil && len(blocks) > 0 {
			byLabel := map[string]cty.Value{}
			for _, block := range blocks {
				byLabel[block.label] = block.value()
			}
			settings["generate"], c.exported.blocks = cty.ObjectVal(byLabel), blocks
		}
	}
	c.exported.value = cty.ObjectVal(settings)
	return c.exported
}

func (c *config) allLocals() cty.Value {
	locals := make(map[string]cty.Value, len(c.locals))
	for _, name := range slices.Sorted(maps.Keys(c.locals)) {
		locals[name] = c.scope.Local(name)
	}
	return cty.ObjectVal(locals)
}

// readConfig is read_terragrunt_config for a path that exists.
func (c *config) readConfig(path string) cty.Value {
	exported := c.exportOf(c.configAt(path))
	if exported == nil {
		c.unitSpecificCalls++ // another unit may reach a loop or the limit at another file
		return cty.DynamicVal
	}
	if exported.unitSpecific {
		c.unitSpecificCalls++
	}
	for _, read := range exported.reads {
		c.reads[read] = true
	}
	return exported.value
}

// configAt returns the configuration that a path names. It may name a directory.
func (e *evaluation) configAt(path string) string {
	dir, _ := e.locate(path)
	if found := configIn(e.store, e.store.ResolveAsFarAsPossible(dir)); found != "" {
		return filepath.Join(path, filepath.Base(found))
	}
	return path
}

func (c *config) exportOf(path string) *export {
	// Each file has a budget of its own, so their number must be bounded too.
	const maxFiles = 64
	if exported, seen := c.ownExports[path]; seen || len(c.ownExports) >= maxFiles {
		return exported
	}
	c.ownExports[path] = nil
	if shared, ok := c.exports.Load(path); ok {
		c.ownExports[path] = shared.(*export)
		return c.ownExports[path]
	}
	file, ok := c.scope.Read(path)
	if !ok || filepath.Base(path) == stackFile || filepath.Base(path) == valuesFile {
		return nil
	}
	outerReads, outerUses := c.reads, c.unitSpecificCalls
	c.reads = map[string]bool{}
	defer func() { maps.Copy(outerReads, c.reads); c.reads = outerReads }()
	other := c.parse(configFile{path: path, file: file, dir: filepath.Dir(path)})
	if other == nil {
		return nil
	}
	other.loadIncludes()
	exported := other.export()
	exported.reads, exported.unitSpecific = slices.Collect(maps.Keys(c.reads)), c.unitSpecificCalls > outerUses
	c.ownExports[path] = exported
	if !exported.unitSpecific {
		c.exports.Store(path, exported)
	}
	return exported
}

// exportedBlock finds the block that a computed entry of a generate map was read from.
func (c *config) exportedBlock(value cty.Value) (generateBlock, bool) {
	var candidates []generateBlock
	for _, exported := range c.ownExports {
		if exported != nil {
			candidates = append(candidates, exported.blocks...)
		}
	}
	for _, include := range c.includes {
		if include.config.exported != nil {
			candidates = append(candidates, include.config.exported.blocks...)
		}
	}
	candidates = slices.DeleteFunc(candidates, func(b generateBlock) bool { return !b.value().RawEquals(value) })
	candidates = slices.CompactFunc(candidates, func(a, b generateBlock) bool { return a.header == b.header })
	if len(candidates) != 1 {
		return generateBlock{}, false
	}
	return candidates[0], true
}
