package generator

import (
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/wiring"
)

// Of returns the resource that would write a provider configuration into a module, or nil.
func Of(m *wiring.Module, config addrs.LocalProviderConfig) *Generator {
	for _, writer := range slices.Concat([]*wiring.Module{m}, m.Ancestors(), m.Descendants()) {
		for _, g := range In(writer) {
			if g.MayConfigure(m, config) {
				return g
			}
		}
	}
	return nil
}

// AwaitedConfigs are the provider configurations that a module does not have until one resource has written them.
type AwaitedConfigs struct {
	Writer *configs.Resource
	// Refs holds the first reference to each.
	Refs []*configs.ProviderConfigRef
}

// Awaited divides undefined configurations into those that some resource would write, and the others.
func Awaited(undefined []wiring.UndefinedConfig) (awaited []AwaitedConfigs, others []wiring.UndefinedConfig) {
	for _, u := range undefined {
		var g *Generator
		if u.Cause == wiring.NotDefined && u.Alias != "" {
			g = Of(u.Module, u.LocalProviderConfig)
		}
		if g == nil {
			others = append(others, u)
		} else if i := slices.IndexFunc(awaited, func(a AwaitedConfigs) bool { return a.Writer == g.Resource }); i >= 0 {
			awaited[i].Refs = append(awaited[i].Refs, u.Refs[0])
		} else {
			awaited = append(awaited, AwaitedConfigs{g.Resource, u.Refs[:1:1]})
		}
	}
	return awaited, others
}

// WiringFile returns a file with provider wiring that the resource writes, and the roots that read a file which they write.
// If there are such roots, the file is one of theirs.
func (g *Generator) WiringFile() (file File, readBy []*wiring.Root) {
	for _, f := range g.Files {
		if f.Wiring != "" && (file.Wiring == "" || file.Into == nil && f.Into != nil) {
			file = f
		}
		if f.Wiring != "" && f.Into != nil {
			readBy = append(readBy, f.Root)
		}
	}
	return file, slices.Compact(readBy)
}

// ByCommand reports whether a provisioner's command writes the files.
func (g *Generator) ByCommand() bool { return g.Resource.Block.Attribute("filename") == nil }

// Pattern returns the file's name with a * for each unknown part.
func (f File) Pattern() string { return strings.ReplaceAll(f.Name, eval.Hole, "*") }
