// Package module turns a set of files and an engine into the facts that matter for wiring, with their ranges.
// It keeps what is malformed, for the rules to judge. A Module never changes once it is built.
package module

import (
	"slices"

	"github.com/tfwire/tfwire/internal/engine"
	"github.com/tfwire/tfwire/internal/syntax"
)

// A Module is one file set as one engine reads it, with override files applied.
type Module struct {
	Dir    string
	Engine engine.Engine
	Files  []File

	// Settings holds the terraform blocks outside override files.
	Settings []*syntax.Block
	// Requirements holds the required_providers blocks, in the order that the engine meets them.
	Requirements []*Requirements
	// Entries holds the entries in force, one for each local name.
	Entries []*Entry
	// Metas holds the provider_meta blocks outside override files.
	Metas []*syntax.Block
	// RequiredVersions holds the required_version arguments.
	RequiredVersions []*Setting
	HasBackend       bool

	// Configurations holds the provider blocks in force. Duplicates are kept.
	Configurations []*Configuration
	// WrittenConfigurations holds every provider block as written, those of override files too.
	WrittenConfigurations []*Configuration

	Resources []*Resource
	Imports   []*Import
	Calls     []*Call
	// References holds every reference to a configuration, even where an override replaces it.
	References []*Reference
	Functions  []Function

	Locals    map[string]*syntax.Attribute
	Variables map[string]*syntax.Block
	Outputs   map[string]*syntax.Block

	// DroppedSyntax is set when a file uses what only Terraform before 0.13 accepts in full.
	DroppedSyntax bool
}

// A File is a member and its content as HCL.
type File struct {
	Member
	Doc *syntax.Document
}

// New reads the members that Select chose for the engine.
func New(dir string, members []Member, e engine.Engine) *Module {
	m := &Module{
		Dir: dir, Engine: e,
		Locals: map[string]*syntax.Attribute{}, Variables: map[string]*syntax.Block{}, Outputs: map[string]*syntax.Block{},
	}
	for _, member := range members {
		m.Files = append(m.Files, File{Member: member, Doc: member.Parse()})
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
	if doc.Fault != nil && doc.Fault.Legacy {
		m.DroppedSyntax = true
	}
	for _, block := range doc.Blocks {
		m.addBlock(block, override)
	}
	m.addFunctions(doc)
}

func (m *Module) addBlock(block *syntax.Block, override bool) {
	switch block.Type {
	case "terraform":
		m.addSettings(block, override)
	case "required_providers":
		m.addRequirements(&Requirements{Block: block, Override: override})
	case "provider":
		m.addConfiguration(block, override)
	case string(Managed), string(Data), string(Ephemeral), string(Action):
		m.addResource(block, override)
		m.DroppedSyntax = m.DroppedSyntax || hasMapAsBlock(block)
	case "check":
		for data := range block.BlocksOf(string(Data)) {
			m.addResource(data, override)
		}
	case "import":
		m.addImport(block)
	case "module":
		m.addCall(block, override)
		m.DroppedSyntax = m.DroppedSyntax || isCallOf011(block)
	case "locals":
		for _, local := range block.Attributes {
			m.dropFunctionsOf(m.Locals[local.Name])
			m.Locals[local.Name] = local
		}
	case "variable":
		m.Variables[block.Label(0)] = m.merge(m.Variables[block.Label(0)], block)
		m.DroppedSyntax = m.DroppedSyntax || isVariableOf011(block)
	case "output":
		m.Outputs[block.Label(0)] = m.merge(m.Outputs[block.Label(0)], block)
	}
}

func (m *Module) addSettings(block *syntax.Block, override bool) {
	if !override {
		m.Settings = append(m.Settings, block)
	}
	if version := attributeSetting(block, "required_version"); version != nil {
		if override {
			m.RequiredVersions = nil
		}
		m.RequiredVersions = append(m.RequiredVersions, version)
	}
	m.addAssignedRequirements(block, override)
	for _, inner := range block.Blocks {
		switch inner.Type {
		case "required_providers":
			m.addRequirements(&Requirements{Block: inner, Parent: block, Override: override})
		case "backend", "cloud":
			m.HasBackend = true
		case "provider_meta":
			if !override {
				m.Metas = append(m.Metas, inner)
			}
		}
	}
}

// MayHide reports whether a file that cannot be read or parsed could hold the word.
func (m *Module) MayHide(word string) bool {
	return slices.ContainsFunc(m.Files, func(f File) bool {
		return f.Doc.Fault != nil && (f.File == nil || f.File.Contains(word) || f.File.Contains("\x00"))
	})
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
func (m *Module) Entry(name string) *Entry {
	for _, entry := range m.Entries {
		if entry.Name == name {
			return entry
		}
	}
	return nil
}
