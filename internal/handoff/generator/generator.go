// Package generator finds the resources that write provider wiring into Terraform files.
package generator

import (
	"encoding/base64"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/vfs"
	"github.com/tfwire/tfwire/internal/wiring"
)

// A Generator is a resource that writes provider wiring into at least one Terraform file.
type Generator struct {
	Module   *wiring.Module
	Resource *configs.Resource
	// Files lists all that it writes, of any kind, for each root and instance.
	Files []File
	// Uncounted says why its instances are not known, or is nil. Files is then for one instance with an unknown key.
	Uncounted error
	// Sensitive is set if it marks the content so, hides it from other users or reads it from a Git-ignored file.
	Sensitive bool
}

// A File is one file that a resource writes when one root is applied.
type File struct {
	Root *wiring.Root
	// Range is the expression that names the file.
	Range text.Range
	// Name is the base name, with a Hole for each unknown part.
	Name string
	// Dir is where the file goes, or "" if that is unknown.
	Dir string
	// Content, if it has holes, is followed by the strings and templates that may fill them.
	Content eval.Text
	// Wiring is "" if the file has none, or is no Terraform file.
	Wiring Wiring
	// Into is the module of the root that would read the file, or nil.
	Into *wiring.Module
}

// Path returns where the file goes, if that is known.
func (f File) Path() (string, bool) {
	return filepath.Join(f.Dir, f.Name), f.Dir != "" && !strings.Contains(f.Name, eval.Hole)
}

// In returns the generators of a module.
func In(m *wiring.Module) []*Generator {
	var found []*Generator
	for _, resource := range m.ResourceBlocks {
		if resource.Mode != configs.Managed || !isLocalFile(m, resource) && resource.Block.Block("provisioner") == nil {
			continue
		}
		g := &Generator{Module: m, Resource: resource}
		if !g.mayNameTerraformFile() {
			continue
		}
		for _, root := range m.Roots {
			g.addFiles(root)
		}
		if slices.ContainsFunc(g.Files, func(f File) bool { return f.Wiring != "" }) {
			found = append(found, g)
		}
	}
	return found
}

func isLocalFile(m *wiring.Module, resource *configs.Resource) bool {
	if resource.Type != "local_file" && resource.Type != "local_sensitive_file" {
		return false
	}
	name := "local"
	if resource.Provider != nil && resource.Provider.Readable() {
		name = resource.Provider.Name
	}
	provider := m.ResolveLocalName(name).Provider
	return provider.Type == "local" && (provider.Namespace == addrs.HashiCorp || provider.Namespace == "opentofu")
}

// mayNameTerraformFile saves evaluating most resources: ".tf" or ".tofu" must be written in the block or in a local.
func (g *Generator) mayNameTerraformFile() bool {
	mentions := func(a *syntax.Attribute) bool { return terraformExtension.Match(a.Value.Range.Bytes()) }
	for attribute := range g.Resource.Block.AllAttributes() {
		if mentions(attribute) {
			return true
		}
	}
	for _, local := range g.Module.Locals {
		if mentions(local) {
			return true
		}
	}
	return false
}

func (g *Generator) addFiles(root *wiring.Root) {
	// A file's content must not depend on where the repository is checked out, so only its name may use absolute paths.
	env := g.Module.Env(root.RootModule.Dir)
	env.OnRead = func(file *vfs.File) { g.Sensitive = g.Sensitive || g.Module.Graph.GitIgnores(file.Path, false) }
	contents, names := eval.New(env), eval.New(withAbsolutePaths(env))
	instances, err := eval.Instances(contents, g.Resource.Block)
	if err != nil {
		instances, g.Uncounted = []eval.Instance{{}}, err
	}
	block := g.Resource.Block
	g.Sensitive = g.Sensitive || marksSensitive(contents, g.Resource)
	for _, instance := range instances {
		if name := block.Attribute("filename"); name != nil && isLocalFile(g.Module, g.Resource) {
			f := File{Root: root, Range: name.Value.Range, Content: content(instance.Bind(contents), block)}
			g.add(f, instance.Bind(contents), root.RootModule.Dir, instance.Bind(names).Text(&name.Value).Value)
		}
		for provisioner := range block.BlocksOf("provisioner") {
			g.addCommandFiles(root, instance.Bind(names), provisioner)
		}
	}
}

func marksSensitive(scope *eval.Scope, resource *configs.Resource) bool {
	if permission := resource.Block.Attribute("file_permission"); permission != nil {
		if mode, _ := scope.String(&permission.Value); strings.HasSuffix(mode, "00") {
			return true
		}
	}
	return resource.Type == "local_sensitive_file" || resource.Block.Attribute("sensitive_content") != nil
}

func withAbsolutePaths(env eval.Env) eval.Env {
	workDir := filepath.ToSlash(env.WorkDir)
	env.Lookup = func(root, attribute string) cty.Value {
		if root == "path" && attribute == "cwd" {
			return cty.StringVal(workDir)
		}
		return cty.DynamicVal
	}
	env.Functions = map[string]function.Function{"abspath": function.New(&function.Spec{
		Params: []function.Parameter{{Type: cty.String}},
		Type:   function.StaticReturnType(cty.String),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			return cty.StringVal(filepath.ToSlash(resolvePath(env.WorkDir, args[0].AsString()))), nil
		},
	})}
	return env
}

// content returns the text of a local_file, from whichever argument gives it.
func content(scope *eval.Scope, block *syntax.Block) eval.Text {
	for _, argument := range block.Attributes {
		value := &argument.Value
		unknown := eval.Text{Value: eval.Hole, Holes: []*syntax.Expr{value}}
		switch argument.Name {
		case "content", "sensitive_content":
			return scope.Text(value)
		case "content_base64":
			encoded, known := scope.String(value)
			if decoded, err := base64.StdEncoding.DecodeString(encoded); known && err == nil {
				return eval.Text{Value: string(decoded)}
			}
			return unknown
		case "source":
			name, _ := scope.String(value)
			if file, ok := scope.Read(name); ok {
				return eval.Text{Value: string(file.Bytes)}
			}
			return unknown
		}
	}
	return eval.Text{}
}

// add records a file under its written path, which is relative to workDir. An unknown workDir is "".
func (g *Generator) add(f File, scope *eval.Scope, workDir, written string) {
	dir, name := path.Split(strings.ReplaceAll(written, `\`, "/"))
	f.Name = name
	startsAnywhere := workDir == "" || strings.HasPrefix(written, eval.Hole) || strings.HasPrefix(written, "~")
	if !startsAnywhere && !strings.Contains(dir, eval.Hole) {
		f.Dir = resolvePath(workDir, dir)
		if resolved, err := g.Module.Graph.Store.Resolve(f.Dir); err == nil {
			f.Dir = resolved
		}
	}
	if configs.IsConfigFile(name) {
		dialect := syntax.DialectOf(name)
		f.Wiring = wiringIn(f.Content.Value, dialect)
		if f.Wiring == "" && !f.Content.Known() {
			f.Content.Value += "\n" + g.sourceText(scope, f.Content.Holes, dialect)
			f.Wiring = wiringIn(f.Content.Value, dialect)
		}
	}
	if i := slices.IndexFunc(f.Root.Modules, func(m *wiring.Module) bool { return m.Dir == f.Dir }); i >= 0 {
		f.Into = f.Root.Modules[i]
	}
	g.Files = append(g.Files, f)
}

// resolvePath returns where a path leads that starts at dir.
func resolvePath(dir, written string) string {
	if filepath.IsAbs(written) || strings.HasPrefix(written, "/") {
		return filepath.Clean(written)
	}
	return filepath.Join(dir, written)
}

// MayConfigure reports whether the generator may write a provider configuration into a module.
func (g *Generator) MayConfigure(m *wiring.Module, configuration addrs.LocalProviderConfig) bool {
	return slices.ContainsFunc(g.Files, func(f File) bool {
		return f.Into == m && f.Wiring == Configurations && mayDefine(f.Content.Value, configuration)
	})
}
