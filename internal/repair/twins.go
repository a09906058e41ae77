package repair

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/module"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/wiring"
)

// twinsOf returns the files of a module's directory that only the other engine reads.
func twinsOf(m *wiring.Module) []module.ParsedFile {
	all := module.ListFiles(m.Graph.Store, m.Dir)
	read := module.SelectFiles(all, m.Engine)
	var twins []module.ParsedFile
	for _, member := range all {
		if !slices.ContainsFunc(read, func(other module.File) bool { return other.Name == member.Name }) {
			twins = append(twins, module.ParsedFile{File: member, Doc: member.Parse()})
		}
	}
	return twins
}

// twinWithRequirements returns the file of the other engine alone that holds its required_providers, or nil.
func twinWithRequirements(m *wiring.Module) *module.ParsedFile {
	for _, twin := range twinsOf(m) {
		for settings := range twin.Doc.BlocksOf("terraform") {
			if settings.Block("required_providers") != nil && !module.IsOverride(twin.Name) {
				return &twin
			}
		}
	}
	return nil
}

// counterpart returns the name that hides a native file, or that it hides.
func counterpart(name string) string {
	return cmp.Or(module.SharedName(name), strings.TrimSuffix(name, ".tf")+".tofu")
}

// servesOtherEngine reports whether the other engine reads a file in the module's directory.
func servesOtherEngine(m *wiring.Module, file *text.File) bool {
	return slices.ContainsFunc(module.SelectFiles(module.ListFiles(m.Graph.Store, m.Dir), m.Engine.Other()), func(member module.File) bool {
		return member.Source != nil && member.Source.Path == file.Path
	})
}
