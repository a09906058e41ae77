package load

import (
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
)

// A codeSign is something in a configuration file that shows the engine.
type codeSign struct {
	in func(file *syntax.Body) bool
	// words are all in a file that has the sign. Other files need not be parsed.
	words []string
	// bit is the sign's own in a shownSigns.
	bit uint32
}

// shownSigns has a bit for each codeSign that a file set was searched for, and for each that it has.
type shownSigns struct{ searched, found uint32 }

// codeSigns holds all that inCode has made.
var codeSigns []*codeSign

// inCode returns a sign that any module of a root's tree may have, in a file that both engines read.
func inCode(e addrs.Engine, in func(file *syntax.Body) bool, words ...string) engineSign {
	sign := &codeSign{in, words, 1 << len(codeSigns)}
	codeSigns = append(codeSigns, sign)
	return engineSign{engine: e, found: func(v evidence) bool {
		return slices.ContainsFunc(v.tree, func(set *fileSet) bool { return v.loader.showsInCode(set, sign) })
	}}
}

func (l *loader) showsInCode(set *fileSet, sign *codeSign) bool {
	if set.inCode == nil {
		set.inCode = l.cache.codeSignsOf(set)
	}
	if set.inCode.searched&sign.bit == 0 {
		set.inCode.searched |= sign.bit
		if slices.ContainsFunc(set.files, func(file configs.File) bool { return sign.isIn(file, len(set.modules) > 0) }) {
			set.inCode.found |= sign.bit
		}
	}
	return set.inCode.found&sign.bit != 0
}

func (sign *codeSign) isIn(file configs.File, isParsed bool) bool {
	lacks := func(word string) bool { return !file.Source.Contains(word) }
	if file.Source == nil || isTofuFile(file) || !isParsed && slices.ContainsFunc(sign.words, lacks) {
		return false
	}
	return sign.in(&file.Parse().Body)
}

// blocksAt returns the blocks that a path of block types leads to.
func blocksAt(body *syntax.Body, path ...string) []*syntax.Block {
	blocks := body.Nested(path[0])
	if len(path) == 1 {
		return blocks
	}
	var inner []*syntax.Block
	for _, block := range blocks {
		inner = append(inner, blocksAt(&block.Body, path[1:]...)...)
	}
	return inner
}

// stringIn returns the value of an argument that is a constant string, or "".
func stringIn(block *syntax.Block, name string) string {
	if argument := block.Attribute(name); argument != nil {
		value, _ := argument.Value.String()
		return value
	}
	return ""
}

func hasEncryption(file *syntax.Body) bool { return len(blocksAt(file, "terraform", "encryption")) > 0 }

func hasLanguageBlock(file *syntax.Body) bool { return len(blocksAt(file, "language")) > 0 }

func hasAction(file *syntax.Body) bool { return file.Block("action") != nil }

func callsOCIModule(file *syntax.Body) bool { return callsModuleAt(file, "oci://") }

func callsModuleAt(file *syntax.Body, prefix string) bool {
	return slices.ContainsFunc(file.Blocks, func(block *syntax.Block) bool {
		return block.Type == "module" && strings.HasPrefix(stringIn(block, "source"), prefix)
	})
}

// runsInHCPTerraform reports whether the root's workspace is on HashiCorp's own host, which runs only Terraform.
func runsInHCPTerraform(file *syntax.Body) bool {
	remote := slices.DeleteFunc(blocksAt(file, "terraform", "backend"), func(b *syntax.Block) bool { return b.Label(0) != "remote" })
	return slices.ContainsFunc(append(remote, blocksAt(file, "terraform", "cloud")...), func(block *syntax.Block) bool {
		isDefaultHost := block.Attribute("hostname") == nil && block.Attribute("organization") != nil
		return isDefaultHost || stringIn(block, "hostname") == "app.terraform.io"
	})
}

func predatesOpenTofu(file *syntax.Body) bool {
	const firstRelease = "1.6.0"
	return slices.ContainsFunc(blocksAt(file, "terraform"), func(block *syntax.Block) bool {
		required := stringIn(block, "required_version")
		return required != "" && !addrs.EngineAdmits([]string{required}, firstRelease)
	})
}

func hasProviderForEach(file *syntax.Body) bool {
	return slices.ContainsFunc(blocksAt(file, "provider"), func(block *syntax.Block) bool {
		return block.Attribute("for_each") != nil && stringIn(block, "alias") != ""
	})
}

func hasEnabled(file *syntax.Body) bool {
	for _, block := range file.Blocks {
		for _, lifecycle := range block.Nested("lifecycle") {
			if block.Type != "provider" && lifecycle.Attribute("enabled") != nil {
				return true
			}
		}
	}
	return false
}

// namesOpenTofuRegistry looks at the sources of providers and modules. Terraform's host is no such sign,
// because users of OpenTofu name it for what their own registry lacks.
func namesOpenTofuRegistry(file *syntax.Body) bool {
	prefix := addrs.OpenTofu.Host() + "/"
	for _, block := range blocksAt(file, "terraform", "required_providers") {
		for _, entry := range block.Attributes {
			items, _ := entry.Value.Items()
			for _, item := range items {
				if value, _ := item.Value.String(); strings.HasPrefix(value, prefix) {
					return true
				}
			}
		}
	}
	return callsModuleAt(file, prefix)
}
