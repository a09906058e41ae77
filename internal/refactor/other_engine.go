package refactor

import (
	"slices"

	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/wiring"
)

// otherEngineFiles returns the files of a module's directory that only the other engine reads:
// the .tofu files under Terraform, and under OpenTofu the .tf files that a .tofu file hides.
func otherEngineFiles(m *wiring.Module) []configs.ParsedFile {
	all := configs.ListFiles(m.Graph.Store, m.Dir)
	read := configs.SelectFiles(all, m.Engine)
	var others []configs.ParsedFile
	for _, file := range all {
		if !slices.ContainsFunc(read, func(f configs.File) bool { return f.Name == file.Name }) {
			others = append(others, configs.ParsedFile{File: file, Doc: file.Parse()})
		}
	}
	return others
}

// otherRequirementsFile returns the name of the one among otherEngineFiles that has required_providers, or "".
func otherRequirementsFile(m *wiring.Module) string {
	for _, file := range otherEngineFiles(m) {
		for terraform := range file.Doc.BlocksOf("terraform") {
			if terraform.Block("required_providers") != nil && !configs.IsOverride(file.Name) {
				return file.Name
			}
		}
	}
	return ""
}

// otherEngineReads reports whether the other engine reads a file as part of the module.
func otherEngineReads(m *wiring.Module, file *text.File) bool {
	read := configs.SelectFiles(configs.ListFiles(m.Graph.Store, m.Dir), m.Engine.Other())
	return slices.ContainsFunc(read, func(f configs.File) bool { return f.Source != nil && f.Source.Path == file.Path })
}
