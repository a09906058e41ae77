package load

import (
	"encoding/json"
	"path/filepath"
	"strings"

	goversion "github.com/hashicorp/go-version"

	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/vfs"
)

// An installation is one record of .terraform/modules/modules.json.
type installation struct {
	Key, Source, Version, Dir string
}

// linkInstalled points a root's remote calls at the copies that its last init left.
func (l *loader) linkInstalled(root *Root) {
	if !l.Store.Has(root.Dir, ".terraform") {
		return
	}
	store := filepath.Join(root.Dir, ".terraform", "modules")
	file, err := l.Store.Read(filepath.Join(store, "modules.json"))
	var manifest struct{ Modules []installation }
	if err != nil || json.Unmarshal(file.Bytes, &manifest) != nil {
		return
	}
	byKey := map[string]installation{}
	for _, record := range manifest.Modules {
		byKey[record.Key] = record
	}
	visited := map[*Module]bool{}
	var visit func(m *Module, key string)
	visit = func(m *Module, key string) {
		if visited[m] {
			return
		}
		visited[m] = true
		for i, call := range m.ModuleCalls {
			link := &m.Links[i]
			if record, ok := byKey[key+call.Name]; ok && link.Target == nil && link.Dir == "" && record.serves(call) {
				link.Target = l.installedCopy(m, store, localPath(root.Dir, record.Dir))
			}
			if link.Target != nil {
				visit(link.Target, key+call.Name+".")
			}
		}
	}
	visit(root.Module, "")
}

func (l *loader) installedCopy(caller *Module, store, dir string) *Module {
	resolved := l.Store.ResolveAsFarAsPossible(dir)
	if !vfs.Within(store, dir) || !l.holdsModule(resolved) {
		return nil
	}
	copied := l.link(l.fileSet(resolved), caller.Engine)
	below := tree(copied)
	if below[caller] {
		return nil
	}
	for m := range below {
		m.Installed = m.Installed || vfs.Within(l.Store.ResolveAsFarAsPossible(store), m.Dir)
	}
	return copied
}

// serves reports whether the copy is of what the call asks for now.
func (i installation) serves(call *configs.ModuleCall) bool {
	if call.Source == nil || !call.Source.Constant || plainSource(i.Source) != plainSource(call.Source.Text) {
		return false
	}
	argument := call.Block.Attribute("version")
	if argument == nil {
		return true
	}
	written, _ := argument.Value.String()
	wanted, wantedErr := goversion.NewConstraint(written)
	have, haveErr := goversion.NewVersion(i.Version)
	return wantedErr == nil && haveErr == nil && wanted.Check(have)
}

// plainSource drops what the engine adds when it records a source.
var plainSource = strings.NewReplacer(
	"registry.terraform.io/", "", "registry.opentofu.org/", "", "git::", "", "https://", "", "ssh://", "", ".git", "", "//", "/", ":", "/",
).Replace
