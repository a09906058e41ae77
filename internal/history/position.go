package history

import (
	"bytes"

	"github.com/aymanbagabas/go-udiff"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/wiring"
)

// visible returns a range of a module with that module. For a remote module it returns the call that brings it in.
func visible(in *instance, at text.Range) (text.Range, *wiring.Module) {
	for ; in.module.Installed && in.parent != nil; in = in.parent {
		at = in.call.Block.Header
	}
	return at, in.module
}

// nearest returns the line of a module that is nearest to where a range of the base was: the next with words in it,
// or else the header of the last block.
func nearest(in *instance, deleted text.Range) text.Range {
	deleted = deleted.Written()
	file, err := in.module.Graph.Store.Read(deleted.File.Path)
	if err != nil {
		return homeOf(in, addrs.Provider{})
	}
	offset := in.offsetAfter(deleted, file.File)
	for number := file.Position(offset).Line; number <= file.LineCount(); number++ {
		if content := contentOf(file.Line(number)); len(bytes.Trim(content.Bytes(), "}]),")) > 0 {
			return content
		}
	}
	if blocks := file.Parse(syntax.DialectOf(file.Path)).Blocks; len(blocks) > 0 {
		return blocks[len(blocks)-1].Header
	}
	return homeOf(in, addrs.Provider{})
}

// offsetAfter returns where the start of a range lies in a later version of its file.
// Lines that were replaced, as when they are commented out, are matched in order.
func (i *instance) offsetAfter(r text.Range, later *text.File) int {
	versions := [2]*text.File{r.File, later}
	if _, done := i.edits[versions]; !done {
		put(&i.edits, versions, udiff.Lines(string(r.File.Bytes), string(later.Bytes)))
	}
	growth := 0
	for _, edit := range i.edits[versions] {
		if edit.Start > r.Start {
			break
		}
		if r.Start < edit.End {
			down := bytes.Count(r.File.Bytes[edit.Start:r.Start], []byte("\n"))
			line := later.Position(edit.Start+growth).Line + down
			return min(later.Line(line).Start, edit.Start+growth+max(len(edit.New)-1, 0))
		}
		growth += len(edit.New) - (edit.End - edit.Start)
	}
	return r.Start + growth
}

func contentOf(line text.Range) text.Range {
	line.End = line.Start + len(bytes.TrimRight(line.Bytes(), " \t"))
	line.Start = line.End - len(bytes.TrimLeft(line.Bytes(), " \t"))
	return line
}

// homeOf returns the place in a module where a block for a provider would be looked for.
func homeOf(in *instance, provider addrs.Provider) text.Range {
	m := in.module
	for _, block := range m.ProviderConfigs {
		if block.Key.Provider.Type == provider.Type {
			return block.Block.Header
		}
	}
	switch {
	case m.Entry(provider.Type) != nil:
		return m.Entry(provider.Type).NameRange
	case len(m.ProviderConfigs) > 0:
		return m.ProviderConfigs[0].Block.Header
	case in.call != nil:
		return in.call.Block.Header
	case len(m.TerraformBlocks) > 0:
		return m.TerraformBlocks[0].Header
	case len(m.Files) == 0:
		return in.root.Unit.Config.Range(0, 0)
	}
	for _, file := range m.Files {
		if len(file.Doc.Blocks) > 0 {
			return file.Doc.Blocks[0].Header
		}
	}
	return m.Files[0].Doc.File.Range(0, 0)
}

// placeAtResource puts a change on a resource's provider argument if that differs. Otherwise a caller is the cause.
func (c *Change) placeAtResource(old, now *wiring.Resource) {
	c.open = [2]addrs.ProviderConfigKey{old.ProviderKey, now.ProviderKey}
	if old.ProviderKey.Alias != now.ProviderKey.Alias || keyText(old.ProviderRef) != keyText(now.ProviderRef) {
		c.At, c.Module, c.byArgument = now.Range, now.Module, true
	}
}

func keyText(ref *configs.ProviderConfigRef) string {
	if !isKeyed(ref) {
		return ""
	}
	return configs.Canonical(ref.InstanceKey)
}

func (c *Change) placeAtMove(to destination) {
	if to.move != nil {
		c.At, c.Module = to.move.Block.Header, to.in
	}
}

// placeAtCall puts a change on the part of a call that differs, or else passes it on to the caller.
func (c *Change) placeAtCall(old, now *instance) {
	was, is := old.step(c.open[0]), now.step(c.open[1])
	c.open = [2]addrs.ProviderConfigKey{}
	switch {
	case was.Continues && is.Continues && was.Key.Alias == is.Key.Alias && passedKey(was) == passedKey(is):
		c.open = [2]addrs.ProviderConfigKey{was.Key, is.Key}
	case is.Passed != nil:
		c.At, c.Module = visible(now.parent, is.Passed.InParent.Range())
	case is.End.ProviderConfig != nil:
		c.At, c.Module = visible(now, is.End.ProviderConfig.Block.Header)
	case was.End.ProviderConfig != nil && now.module != nil && now.module.Dir == old.module.Dir:
		c.At, c.Module = visible(now, nearest(now, was.End.ProviderConfig.Block.Header))
	default:
		c.At, c.Module = visible(now.parent, now.call.Block.Header)
	}
}

func passedKey(step wiring.Step) string {
	if step.Passed == nil {
		return ""
	}
	return keyText(step.Passed.InParent)
}
