package load

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/vfs"
)

// engineSigns lists what shows the engine of a root, the surest first. The first sign that names one engine decides.
var engineSigns = []engineSign{
	{names: evidence.terragruntEngine},

	// Terraform cannot run these, and nobody writes them by mistake. They outrank files that a migration leaves behind.
	{engine: addrs.OpenTofu, found: evidence.hasOnlyTofuFiles},
	inCode(addrs.OpenTofu, hasEncryption, "encryption", "terraform"),
	inCode(addrs.OpenTofu, hasLanguageBlock, "language"),
	inCode(addrs.OpenTofu, callsOCIModule, "oci://"),

	{names: evidence.lockWriter},
	{names: evidence.runnerEngine},
	{names: evidence.pinnedEngines},

	{names: evidence.enginesOfPairedFiles, meansBoth: true},
	{engine: addrs.OpenTofu, found: evidence.hasTofuFile},

	{engine: addrs.Terraform, found: evidence.hasQueryFile},
	inCode(addrs.Terraform, hasAction, "action"),
	inCode(addrs.Terraform, runsInHCPTerraform, "organization"),
	inCode(addrs.Terraform, predatesOpenTofu, "required_version"),

	// Users of Terraform write these too, and must then be told that it refuses them.
	inCode(addrs.OpenTofu, hasProviderForEach, "for_each", "alias", "provider"),
	inCode(addrs.OpenTofu, hasEnabled, "lifecycle", "enabled"),
	inCode(addrs.OpenTofu, namesOpenTofuRegistry, addrs.OpenTofu.Host()),

	// A fresh clone lacks most of these, so they come last.
	{names: hostIn(".terraform", "providers")},
	{names: hostIn("terraform.d", "plugins")},
	{names: evidence.stateWriter},
}

// An engineSign is one kind of evidence. It has either engine and found, or names.
type engineSign struct {
	engine addrs.Engine
	found  func(evidence) bool

	names func(evidence) []addrs.Engine
	// meansBoth is set if naming both engines says that both run the root. Otherwise that leaves it to later signs.
	meansBoth bool
}

func (s engineSign) shows(v evidence) []addrs.Engine {
	switch {
	case s.names != nil:
		return s.names(v)
	case s.found(v):
		return only(s.engine)
	}
	return nil
}

// evidence is where signs are looked for: a root, and those modules of its tree that may have any.
type evidence struct {
	loader *loader
	root   *fileSet
	tree   []*fileSet
}

func (v evidence) terragruntEngine() []addrs.Engine {
	if v.root.unit == nil {
		return nil
	}
	return only(v.root.unit.Engine)
}

func (v evidence) lockWriter() []addrs.Engine {
	if lock := v.loader.lock(v.root.lockDir(), addrs.Terraform); lock != nil {
		return only(lock.Engine())
	}
	return nil
}

func (v evidence) runnerEngine() []addrs.Engine { return only(v.loader.runnerEngine(v.root.dir)) }

// pinnedEngines returns the engines that the nearest version files name.
func (v evidence) pinnedEngines() []addrs.Engine {
	pins := v.loader.nearestPins(v.root.dir, func(VersionPin) bool { return true })
	return slices.DeleteFunc(slices.Clone(addrs.Engines), func(e addrs.Engine) bool {
		return !slices.ContainsFunc(pins, func(pin VersionPin) bool { return pin.Engine == e })
	})
}

func isTofuFile(file configs.File) bool { return configs.SharedName(file.Name) != "" }

func (v evidence) hasOnlyTofuFiles() bool {
	return len(v.root.files) > 0 && len(configs.SelectFiles(v.root.files, addrs.Terraform)) == 0
}

// anyFiles tries the files of each module, and the root's test files.
func (v evidence) anyFiles(match func([]configs.File) bool) bool {
	return slices.ContainsFunc(v.tree, func(set *fileSet) bool { return match(set.files) }) ||
		match(configs.ListTestFiles(v.loader.Store, v.root.moduleDir))
}

func (v evidence) hasTofuFile() bool {
	return v.anyFiles(func(files []configs.File) bool { return slices.ContainsFunc(files, isTofuFile) })
}

// enginesOfPairedFiles returns both engines if some x.tofu hides an x.tf.
func (v evidence) enginesOfPairedFiles() []addrs.Engine {
	if v.anyFiles(func(files []configs.File) bool { return len(configs.SelectFiles(files, addrs.OpenTofu)) < len(files) }) {
		return addrs.Engines
	}
	return nil
}

func (v evidence) hasQueryFile() bool {
	entries, _ := v.loader.Store.List(v.root.moduleDir)
	return slices.ContainsFunc(entries, func(e vfs.DirEntry) bool { return strings.HasSuffix(e.Name, ".tfquery.hcl") })
}

// hostIn returns the sign of a directory of providers, which has a subdirectory for each registry.
func hostIn(parent, name string) func(evidence) []addrs.Engine {
	return func(v evidence) []addrs.Engine {
		store := v.loader.Store
		if !store.Has(v.root.dir, parent) {
			return nil
		}
		dir := store.ResolveAsFarAsPossible(filepath.Join(v.root.dir, parent, name))
		return engineOfHosts(func(host string) bool { return store.Has(dir, host) })
	}
}

func (v evidence) stateWriter() []addrs.Engine {
	const name = "terraform.tfstate"
	if !v.loader.Store.Has(v.root.dir, name) {
		return nil
	}
	state, err := v.loader.Store.Read(filepath.Join(v.root.dir, name))
	return engineOfHosts(func(host string) bool { return err == nil && state.Contains(`provider[\"`+host+"/") })
}

// engineOfHosts returns the engine whose registry is used. Both mean OpenTofu, as they do in a lock file.
func engineOfHosts(used func(host string) bool) []addrs.Engine {
	for _, e := range []addrs.Engine{addrs.OpenTofu, addrs.Terraform} {
		if used(e.Host()) {
			return only(e)
		}
	}
	return nil
}
