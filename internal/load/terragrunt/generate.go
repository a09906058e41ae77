package terragrunt

import (
	"fmt"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/text"
)

// A generateBlock is an evaluated generate block, or an entry of a generate map. It never changes.
type generateBlock struct {
	label  string
	header text.Range
	// known is set when every argument but contents is.
	known bool
	// unknown is one of those that are not.
	unknown term
	// isBackend is set for the generate setting of remote_state.
	isBackend bool

	path, ifExists, ifDisabled, commentPrefix string
	disabled, unsigned                        bool
	contents                                  draft

	pathExpr                 *syntax.Expr
	pathRange, ifExistsRange text.Range
}

func readGenerateBlock(label string, args arguments) generateBlock {
	b := generateBlock{
		label: label, header: args.header,
		pathExpr: args.written["path"], pathRange: args.rangeOf("path"), ifExistsRange: args.rangeOf("if_exists"),
	}
	var known [6]bool
	b.path, known[0] = args.string("path", "")
	b.ifExists, known[1] = args.string("if_exists", "")
	b.ifDisabled, known[2] = args.string("if_disabled", "skip")
	b.commentPrefix, known[3] = args.string("comment_prefix", "# ")
	b.disabled, known[4] = args.bool("disable")
	b.unsigned, known[5] = args.bool("disable_signature")
	names := [...]string{"path", "if_exists", "if_disabled", "comment_prefix", "disable", "disable_signature"}
	if i := slices.Index(known[:], false); i >= 0 {
		b.unknown = args.term(names[i])
	} else {
		b.known = true
	}
	if contents := args.written["contents"]; contents != nil {
		b.contents = args.config.draft(contents)
	} else if contents, known := args.string("contents", ""); known {
		b.contents.add(contents, args.header)
	} else {
		b.contents.loseStructure(args.term("contents"))
	}
	return b
}

// title names the block in a sentence.
func (b generateBlock) title() string {
	if b.isBackend {
		return "the generate setting of remote_state"
	}
	return fmt.Sprintf("the generate block %q", b.label)
}

// value returns the block as another file sees it.
func (b generateBlock) value() cty.Value {
	if !b.known {
		return cty.DynamicVal
	}
	contents := cty.UnknownVal(cty.String)
	if b.contents.known() {
		contents = cty.StringVal(string(b.contents.text))
	}
	return cty.ObjectVal(map[string]cty.Value{
		"path": cty.StringVal(b.path), "contents": contents, "comment_prefix": cty.StringVal(b.commentPrefix),
		"if_exists": cty.StringVal(b.ifExists), "if_disabled": cty.StringVal(b.ifDisabled),
		"disable": cty.BoolVal(b.disabled), "disable_signature": cty.BoolVal(b.unsigned),
	})
}

// generateBlocks returns the generate blocks of one file, or else the generate map that is unknown.
func (c *config) generateBlocks() (blocks []generateBlock, unknown *syntax.Expr) {
	if attribute := c.body.Attribute("generate"); attribute != nil {
		byLabel := c.objectArguments(attribute.NameRange, &attribute.Value)
		computed, known := eval.AsMap(byLabel.computed)
		if byLabel.written == nil && !known && !byLabel.isNull() {
			return nil, &attribute.Value
		}
		for _, label := range slices.Sorted(maps.Keys(byLabel.written)) {
			args := byLabel.nested(label)
			args.header = byLabel.written[label].Range.Head()
			blocks = append(blocks, c.mapEntry(label, args))
		}
		for _, label := range slices.Sorted(maps.Keys(computed)) {
			blocks = append(blocks, c.mapEntry(label, byLabel.nested(label)))
		}
	}
	for block := range c.body.BlocksOf("generate") {
		blocks = append(blocks, readGenerateBlock(block.Label(0), c.blockArguments(block)))
	}
	return blocks, nil
}

func (c *config) mapEntry(label string, args arguments) generateBlock {
	if args.written == nil {
		if block, found := c.exportedBlock(args.computed); found {
			block.label = label
			return block
		}
	}
	return readGenerateBlock(label, args)
}

// mergedBlocks returns the unit's blocks and those that it inherits. Terragrunt merges the last include first.
func (e *evaluation) mergedBlocks() (merged []generateBlock) {
	for _, merge := range e.own.merges() {
		for _, inherited := range e.distinctBlocks(merge.config) {
			if i := indexOfLabel(merged, inherited.label); i < 0 {
				merged = append(merged, inherited)
			} else if merge.strategy == shallowMerge {
				help := "Give one of them another label."
				if merge.block.Type == "include" {
					help = `Give one of them another label, or set merge_strategy = "deep" in the include ` +
						`to replace the inherited block.`
				}
				e.reportRepeatedLabel(merged[i], inherited, help,
					finding.Related{Message: "this " + merge.block.Type + " merges them", Range: merge.block.Header})
			}
		}
	}
	return merged
}

func (e *evaluation) distinctBlocks(c *config) []generateBlock {
	blocks, unknown := c.generateBlocks()
	if unknown != nil {
		e.obstructBy("the generate map", term{c, unknown})
	}
	var distinct []generateBlock
	for _, block := range blocks {
		if i := indexOfLabel(distinct, block.label); i >= 0 {
			e.reportRepeatedLabel(block, distinct[i], "Give one of them another label.")
		} else {
			distinct = append(distinct, block)
		}
	}
	return distinct
}

func indexOfLabel(blocks []generateBlock, label string) int {
	return slices.IndexFunc(blocks, func(b generateBlock) bool { return b.label == label })
}

func (e *evaluation) reportRepeatedLabel(block, other generateBlock, help string, related ...finding.Related) {
	e.obstruct(block.header, "two generate blocks have the label %q", block.label)
	e.report(Fault{
		Severity: finding.Error, Range: block.header, Subject: "label " + block.label, Help: help,
		Message: fmt.Sprintf("two generate blocks have the label %q, which Terragrunt refuses", block.label),
		Related: append([]finding.Related{{Message: "the other block", Range: other.header}}, related...),
	})
}

// backendBlock returns remote_state's generate setting as a block, since its file can replace one of the module.
func (e *evaluation) backendBlock() (generateBlock, bool) {
	for _, layer := range e.own.layers() {
		var state arguments
		if block := layer.body.Block("remote_state"); block != nil {
			state = layer.blockArguments(block)
		} else if attribute := layer.body.Attribute("remote_state"); attribute != nil {
			state = layer.objectArguments(attribute.NameRange, &attribute.Value)
		} else {
			continue
		}
		args := state.nested("generate")
		if args.isNull() {
			break
		}
		block := readGenerateBlock("remote_state", args)
		backend, known := state.string("backend", "")
		if !known {
			backend = "unknown"
		}
		block.isBackend, block.contents = true, draft{}
		block.contents.add(fmt.Sprintf("terraform {\n  backend %q {}\n}\n", backend), state.header)
		return block, true
	}
	return generateBlock{}, false
}
