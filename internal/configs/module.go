// Package configs turns a set of files and an engine into the facts that matter for wiring, with their ranges.
// It keeps what is malformed, for the wiring package to judge. A Module never changes once it is built.
package configs

import (
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
)

// A Module is one set of files as one engine reads it, with override files applied.
type Module struct {
	Dir    string
	Engine addrs.Engine
	Files  []ParsedFile

	// TerraformBlocks holds the terraform blocks outside override files.
	TerraformBlocks []*syntax.Block
	// RequiredProvidersBlocks holds the required_providers blocks, in the order that the engine meets them.
	RequiredProvidersBlocks []*RequiredProviders
	// RequiredProviders holds the entries in force, one for each local name.
	RequiredProviders []*RequiredProvider
	// ProviderMetas holds the provider_meta blocks outside override files.
	ProviderMetas []*syntax.Block
	// RequiredVersions holds the required_version arguments.
	RequiredVersions []*StringArgument
	HasBackend       bool

	// MergedProviderBlocks holds the provider blocks in force. Duplicates are kept.
	MergedProviderBlocks []*ProviderConfig
	// ProviderBlocks holds every provider block as written, those of override files too.
	ProviderBlocks []*ProviderConfig

	ResourceBlocks []*Resource
	Imports        []*Import
	ModuleCalls    []*ModuleCall
	// ProviderConfigRefs holds every reference to a configuration, even where an override replaces it.
	ProviderConfigRefs    []*ProviderConfigRef
	ProviderFunctionCalls []ProviderFunctionCall

	Locals    map[string]*syntax.Attribute
	Variables map[string]*syntax.Block
	Outputs   map[string]*syntax.Block

	// LegacyForms counts the blocks that are written in a form of Terraform 0.11 that later releases dropped.
	// LegacyFiles counts the files that only its parser reads.
	LegacyForms, LegacyFiles int
}

// A ParsedFile is a file and its content as HCL.
type ParsedFile struct {
	File
	Doc *syntax.Document
}

// NewModule reads the files that SelectFiles chose for the engine.
func NewModule(dir string, files []File, e addrs.Engine) *Module {
	m := &Module{
		Dir: dir, Engine: e,
		Locals: map[string]*syntax.Attribute{}, Variables: map[string]*syntax.Block{}, Outputs: map[string]*syntax.Block{},
	}
	for _, file := range files {
		m.Files = append(m.Files, ParsedFile{File: file, Doc: file.Parse()})
	}
	for _, overrides := range []bool{false, true} {
		for _, file := range m.Files {
			if IsOverride(file.Name) == overrides {
				m.addFile(file.Doc, overrides)
			}
		}
	}
	return m
}

func (m *Module) addFile(doc *syntax.Document, override bool) {
	m.countLegacySyntax(doc)
	for _, block := range doc.Blocks {
		m.addBlock(block, override)
	}
	m.addFunctions(doc)
}

func (m *Module) addBlock(block *syntax.Block, override bool) {
	switch block.Type {
	case "terraform":
		m.addTerraformBlock(block, override)
	case "required_providers":
		m.addRequiredProviders(&RequiredProviders{Block: block, Override: override})
	case "provider":
		m.addProviderConfig(block, override)
	case string(Managed), string(Data), string(Ephemeral), string(Action):
		m.addResource(block, override)
	case "check":
		for data := range block.BlocksOf(string(Data)) {
			m.addResource(data, override)
		}
	case "import":
		m.addImport(block)
	case "module":
		m.addCall(block, override)
	case "locals":
		for _, local := range block.Attributes {
			m.dropFunctionsOf(m.Locals[local.Name])
			m.Locals[local.Name] = local
		}
	case "variable":
		m.Variables[block.Label(0)] = m.merge(m.Variables[block.Label(0)], block)
	case "output":
		m.Outputs[block.Label(0)] = m.merge(m.Outputs[block.Label(0)], block)
	}
}

func (m *Module) addTerraformBlock(block *syntax.Block, override bool) {
	if !override {
		m.TerraformBlocks = append(m.TerraformBlocks, block)
	}
	if version := readStringArgument(block, "required_version"); version != nil {
		if override {
			m.RequiredVersions = nil
		}
		m.RequiredVersions = append(m.RequiredVersions, version)
	}
	m.addAssignedRequiredProviders(block, override)
	for _, inner := range block.Blocks {
		switch inner.Type {
		case "required_providers":
			m.addRequiredProviders(&RequiredProviders{Block: inner, Parent: block, Override: override})
		case "backend", "cloud":
			m.HasBackend = true
		case "provider_meta":
			if !override {
				m.ProviderMetas = append(m.ProviderMetas, inner)
			}
		}
	}
}

// MayHide reports whether the file cannot be read or parsed, and could contain the word.
func (f ParsedFile) MayHide(word string) bool {
	return f.Doc.Fault != nil && (f.Source == nil || f.Source.Contains(word) || f.Source.Contains("\x00"))
}

// MayHide reports whether any of the module's files may.
func (m *Module) MayHide(word string) bool {
	return slices.ContainsFunc(m.Files, func(f ParsedFile) bool { return f.MayHide(word) })
}

// RequiredVersionTexts returns the module's constraints on the engine's version.
func (m *Module) RequiredVersionTexts() []string {
	var texts []string
	for _, version := range m.RequiredVersions {
		texts = append(texts, version.Text)
	}
	return texts
}

// Entry returns the entry in force for a local name, or nil.
func (m *Module) Entry(name string) *RequiredProvider {
	for _, entry := range m.RequiredProviders {
		if entry.Name == name {
			return entry
		}
	}
	return nil
}
