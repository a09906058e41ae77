package refactor

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/rewrite"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/wiring"
)

// cut removes a provider block from its file. It returns the block and the comment above it as native code, with LF line ends.
func (x *lifting) cut(c *wiring.ProviderConfig) (string, error) {
	if c.Block.Dialect == syntax.Native {
		return withLF(x.CutBlock(c.Block)), nil
	}
	code := fmt.Sprintf("provider %q {\n", c.Name)
	for _, argument := range c.Block.Attributes {
		value, ok := rewrite.NativeCode(&argument.Value)
		if !ok || mayBeBlock(&argument.Value) {
			return "", fmt.Errorf("%s is written in JSON, where %s may be an argument or a block", c, argument.Name)
		}
		code += argument.Name + " = " + value + "\n"
	}
	if len(c.Block.Blocks) > 0 {
		return "", fmt.Errorf("%s is written in JSON, and has nested blocks", c)
	}
	x.RemoveBlock(c.Block)
	return code + "}", nil
}

func mayBeBlock(json *syntax.Expr) bool {
	_, isObject := json.Items()
	elements, isList := json.Elements()
	return isObject || isList && (len(elements) == 0 || mayBeBlock(elements[0]))
}

func withLF(code string) string { return strings.ReplaceAll(code, "\r\n", "\n") }

// writeArrived writes the blocks into their root modules.
func (x *lifting) writeArrived() error {
	for _, blocks := range groupBy(x.arrived, func(b liftedBlock) string { return b.name.Module.Dir }) {
		if err := x.addProviderBlocks(blocks); err != nil {
			return err
		}
	}
	return nil
}

// finalCode returns the block with the root's local name and alias.
func (b liftedBlock) finalCode() (string, error) {
	block, whole, err := parseBlock(b.code)
	if err != nil {
		return "", err
	}
	p := new(rewrite.Plan).Replace(block.Labels[0].Range, strconv.Quote(b.name.Name))
	p.SetArguments(block, stringItem("alias", b.alias))
	return string(hclwrite.Format([]byte(p.Apply(whole)))), nil
}

// addProviderBlocks puts the blocks of one root after its last provider block, of the same name if it has one, or else into providers.tf.
func (x *lifting) addProviderBlocks(blocks []liftedBlock) error {
	var codes, names []string
	for _, b := range blocks {
		code, err := b.finalCode()
		if err != nil {
			return err
		}
		codes, names = append(codes, code), append(names, b.config().String())
	}
	dir, m, name, code := blocks[0].dir, blocks[0].name.Module, blocks[0].name.Name, strings.Join(codes, "\n\n")
	editable := slices.DeleteFunc(slices.Clone(m.Files), func(f configs.ParsedFile) bool {
		return f.Doc.Dialect != syntax.Native || configs.IsOverride(f.Name) || len(f.Doc.File.Origins) > 0 ||
			!MayTakeBlocks(m.Graph.Workspace, f.File)
	})
	var last *syntax.Block
	for _, block := range blocksIn(editable) {
		if block.Type == "provider" && (last == nil || last.Label(0) != name || block.Label(0) == name) {
			last = block
		}
	}
	if last != nil {
		x.InsertCodeAfter(last, code, names)
		return nil
	}
	extension := ".tf"
	if !slices.ContainsFunc(m.Files, func(f configs.ParsedFile) bool { return configs.SharedName(f.Name) == "" }) {
		extension = ".tofu"
	}
	for _, stem := range []string{"providers", "provider_configurations"} {
		path := filepath.Join(m.Dir, stem+extension)
		isIt := func(f configs.ParsedFile) bool { return f.Name == stem+extension }
		if i := slices.IndexFunc(editable, isIt); i >= 0 {
			x.AppendCode(editable[i].Doc.File, code)
			return nil
		}
		// Terragrunt may generate a file of that name, and a new entry may need it.
		taken := slices.ContainsFunc(dir, func(m *wiring.Module) bool { return slices.ContainsFunc(m.Files, isIt) })
		if !taken && !m.Graph.Store.Has(m.Dir, stem+extension) && locateEntries(m).path != path && m.Graph.CheckWrite(path) == nil {
			x.Add(text.CreateFile(path, strings.ReplaceAll(code+"\n", "\n", m.Files[0].Doc.File.LineEnd())))
			return nil
		}
	}
	return fmt.Errorf("no file of %s can take a provider block", moduleName(m))
}
