package terragrunt

import (
	"maps"
	"path/filepath"
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// An export is what a file shows to another, through read_terragrunt_config or an exposed include. It never changes.
type export struct {
	value cty.Value
	// blocks keeps the places and the partly known text that the value cannot carry.
	blocks []generateBlock
	reads  []string
	// personal is set when another unit would get another value.
	personal bool
}

// unknownSettings lists what an export has besides the values that are worked out.
// They must be there, or try() would take its fallback for them.
var unknownSettings = []string{
	"catalog", "dependencies", "dependency", "download_dir", "engine", "errors", "exclude", "feature",
	"iam_assume_role_duration", "iam_assume_role_session_name", "iam_role", "iam_web_identity_token", "inputs",
	"prevent_destroy", "remote_state", "retry_max_attempts", "retry_sleep_interval_sec", "retryable_errors", "skip",
	"terraform", "terraform_binary", "terraform_version_constraint", "terragrunt_version_constraint", "generate",
}

func (c *config) exposed() *export {
	if c.shown != nil {
		return c.shown
	}
	settings := map[string]cty.Value{}
	for _, name := range unknownSettings {
		settings[name] = cty.DynamicVal
	}
	locals := make(map[string]cty.Value, len(c.locals))
	for _, name := range slices.Sorted(maps.Keys(c.locals)) {
		locals[name] = c.scope.Local(name)
	}
	settings["locals"] = cty.ObjectVal(locals)
	c.shown = &export{}
	if c.body.Block("include") == nil {
		if inputs := c.body.Attribute("inputs"); inputs != nil {
			settings["inputs"] = c.scope.Value(&inputs.Value)
		}
		if blocks, complete := c.generateBlocks(); complete && len(blocks) > 0 {
			byLabel := map[string]cty.Value{}
			for _, block := range blocks {
				byLabel[block.label] = block.value()
			}
			settings["generate"], c.shown.blocks = cty.ObjectVal(byLabel), blocks
		}
	}
	c.shown.value = cty.ObjectVal(settings)
	return c.shown
}

// readConfig is read_terragrunt_config for a path that exists.
func (c *config) readConfig(path string) cty.Value {
	if resolved, err := c.store.Resolve(path); err == nil {
		if inside, isDir := configIn(c.store, resolved); isDir {
			path = inside
		}
	}
	shown := c.exportOf(path)
	if shown == nil {
		c.unitUses++ // where a loop or a limit is met depends on where reading began
		return cty.DynamicVal
	}
	if shown.personal {
		c.unitUses++
	}
	for _, read := range shown.reads {
		c.reads[read] = true
	}
	return shown.value
}

func (c *config) exportOf(path string) *export {
	// Each file has a budget of its own, so their number must be bounded too.
	const mostFiles = 64
	if shown, seen := c.ownExports[path]; seen || len(c.ownExports) >= mostFiles {
		return shown
	}
	c.ownExports[path] = nil
	if shared, ok := c.exports.Load(path); ok {
		c.ownExports[path] = shared.(*export)
		return c.ownExports[path]
	}
	file, ok := c.scope.Read(path)
	if !ok || filepath.Base(path) == stackFile || filepath.Base(path) == "terragrunt.values.hcl" {
		return nil
	}
	outerReads, outerUses := c.reads, c.unitUses
	c.reads = map[string]bool{}
	defer func() { maps.Copy(outerReads, c.reads); c.reads = outerReads }()
	other := c.open(path, file, filepath.Dir(path))
	if other == nil {
		return nil
	}
	other.loadIncludes()
	shown := other.exposed()
	shown.reads, shown.personal = slices.Collect(maps.Keys(c.reads)), c.unitUses > outerUses
	c.ownExports[path] = shown
	if !shown.personal {
		c.exports.Store(path, shown)
	}
	return shown
}

// exportedBlock finds the block that a computed entry of a generate map was read from.
func (c *config) exportedBlock(value cty.Value) (generateBlock, bool) {
	var candidates []generateBlock
	for _, shown := range c.ownExports {
		if shown != nil {
			candidates = append(candidates, shown.blocks...)
		}
	}
	for _, include := range c.includes {
		if include.config.shown != nil {
			candidates = append(candidates, include.config.shown.blocks...)
		}
	}
	candidates = slices.DeleteFunc(candidates, func(b generateBlock) bool { return !b.value().RawEquals(value) })
	if len(candidates) == 0 || slices.ContainsFunc(candidates, func(b generateBlock) bool { return b.header != candidates[0].header }) {
		return generateBlock{}, false
	}
	return candidates[0], true
}
