package refactor

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/wiring"
)

// PassInPlaceOf makes a call pass its caller's configuration for one that the child used to have a block for.
func PassInPlaceOf(call *wiring.Call, key addrs.ProviderConfigKey) *finding.Fix {
	i := slices.IndexFunc(call.To.LocalNames, func(n *wiring.LocalName) bool { return n.Provider == key.Provider })
	p, child := new(Plan), call.To.ResolveLocalName(key.Provider.Type)
	switch {
	case i >= 0:
		child = call.To.LocalNames[i]
	case call.To.LocalName(child.Name) != nil:
		return nil
	default:
		child.Provider = key.Provider
		p.DeclareSource(child, child.Source())
	}
	if key.Alias != "" {
		p.DeclareAlias(child, key.Alias)
	} else if child.Entry == nil {
		p.Declare(child)
	}
	local := addrs.LocalProviderConfig{Name: child.Name, Alias: key.Alias}
	return p.PassProvider(call, child, key.Alias).Fix(fmt.Sprintf("pass %s to module %q", local, call.Name), false)
}

// RestoreProviderBlock copies a provider block of an earlier version of a module back into it, with its entry.
// It goes after the last block of the file that had it, or into a new file of that name.
func RestoreProviderBlock(m *wiring.Module, old *wiring.ProviderConfig) *finding.Fix {
	p, was := new(Plan), old.Block.Range()
	if old.Block.Dialect != syntax.Native {
		return nil
	}
	if n, entry := m.ResolveLocalName(old.Name), old.Module.Entry(old.Name); n.Entry == nil && entry != nil {
		n.Provider = old.Key.Provider
		p.DeclareSource(n, n.Source())
		if entry.Version != nil {
			p.DeclareVersion(n, entry.Version.Text)
		}
	}
	name := filepath.Base(was.File.Path)
	code := strings.ReplaceAll(was.Text(), "\r\n", "\n")
	switch i := slices.IndexFunc(m.Files, func(f configs.ParsedFile) bool { return f.Name == name }); {
	case i >= 0 && len(m.Files[i].Doc.Blocks) > 0:
		blocks := m.Files[i].Doc.Blocks
		p.InsertCodeAfter(blocks[len(blocks)-1], code, []string{old.String()})
	case i >= 0:
		p.AppendCode(m.Files[i].Doc.File, code)
	case !m.Graph.Store.Has(m.Dir, name):
		p.Add(text.CreateFile(filepath.Join(m.Dir, name), code+"\n"))
	default:
		return nil
	}
	return p.Fix(fmt.Sprintf("restore the provider block of %s in %s", old, name), false)
}
