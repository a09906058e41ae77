package refactor

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/wiring"
)

// twinsOf returns the files of a module's directory that only the other engine reads.
func twinsOf(m *wiring.Module) []configs.ParsedFile {
	all := configs.ListFiles(m.Graph.Store, m.Dir)
	read := configs.SelectFiles(all, m.Engine)
	var twins []configs.ParsedFile
	for _, member := range all {
		if !slices.ContainsFunc(read, func(other configs.File) bool { return other.Name == member.Name }) {
			twins = append(twins, configs.ParsedFile{File: member, Doc: member.Parse()})
		}
	}
	return twins
}

// twinWithRequirements returns the file of the other engine alone that holds its required_providers, or nil.
func twinWithRequirements(m *wiring.Module) *configs.ParsedFile {
	for _, twin := range twinsOf(m) {
		for settings := range twin.Doc.BlocksOf("terraform") {
			if settings.Block("required_providers") != nil && !configs.IsOverride(twin.Name) {
				return &twin
			}
		}
	}
	return nil
}

// counterpart returns the name that hides a native file, or that it hides.
func counterpart(name string) string {
	return cmp.Or(configs.SharedName(name), strings.TrimSuffix(name, ".tf")+".tofu")
}

// servesOtherEngine reports whether the other engine reads a file in the module's directory.
func servesOtherEngine(m *wiring.Module, file *text.File) bool {
	return slices.ContainsFunc(configs.SelectFiles(configs.ListFiles(m.Graph.Store, m.Dir), m.Engine.Other()), func(member configs.File) bool {
		return member.Source != nil && member.Source.Path == file.Path
	})
}
