package load

import (
	"encoding/json"
	"path/filepath"
	"strings"

	goversion "github.com/hashicorp/go-version"

	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/load/localsource"
	"github.com/tfwire/tfwire/internal/vfs"
)

// A manifest is the resolver for what a root's last init installed. It reads .terraform/modules/modules.json.
type manifest struct {
	store   *vfs.Store
	rootDir string
	byKey   map[string]manifestRecord
}

type manifestRecord struct{ Key, Source, Version, Dir string }

// readManifest returns nil if the root has no manifest that can be read.
func readManifest(store *vfs.Store, rootDir string) *manifest {
	if !store.Has(rootDir, ".terraform") {
		return nil
	}
	file, err := store.Read(filepath.Join(rootDir, ".terraform", "modules", "modules.json"))
	var content struct{ Modules []manifestRecord }
	if err != nil || json.Unmarshal(file.Bytes, &content) != nil {
		return nil
	}
	m := &manifest{store, rootDir, map[string]manifestRecord{}}
	for _, record := range content.Modules {
		m.byKey[record.Key] = record
	}
	return m
}

func (m *manifest) resolve(key string, call *configs.ModuleCall) (dir, download string) {
	record, found := m.byKey[key]
	dir, download = localsource.Join(m.rootDir, record.Dir), filepath.Join(m.rootDir, ".terraform", "modules")
	if !found || !record.matches(call) || !vfs.Within(download, dir) {
		return "", ""
	}
	return m.store.ResolveAsFarAsPossible(dir), m.store.ResolveAsFarAsPossible(download)
}

// matches reports whether the installed module has the source and version that the call asks for now.
func (r manifestRecord) matches(call *configs.ModuleCall) bool {
	if call.Source == nil || !call.Source.Constant || plainSource(r.Source) != plainSource(call.Source.Text) {
		return false
	}
	argument := call.Block.Attribute("version")
	if argument == nil {
		return true
	}
	written, _ := argument.Value.String()
	wanted, wantedErr := goversion.NewConstraint(written)
	have, haveErr := goversion.NewVersion(r.Version)
	return wantedErr == nil && haveErr == nil && wanted.Check(have)
}

// plainSource drops what the engine adds when it records a source.
var plainSource = strings.NewReplacer(
	"registry.terraform.io/", "", "registry.opentofu.org/", "",
	"git::", "", "https://", "", "ssh://", "", ".git", "", "//", "/", ":", "/",
).Replace
