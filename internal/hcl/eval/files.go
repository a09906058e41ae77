package eval

import (
	"maps"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/vfs"
)

// Path makes a path that a configuration gives absolute. It does not follow links.
func (s *Scope) Path(path string) string { return vfs.Absolute(s.env.WorkDir, path) }

// Read returns a text file that a configuration names, if it really lies inside the repository.
func (s *Scope) Read(path string) (*vfs.File, bool) {
	if s.env.Store == nil || s.env.Repository == "" || strings.HasPrefix(path, "~") {
		return nil, false
	}
	path, bound := s.Path(path), s.env.Repository
	if s.env.Locate != nil {
		path, bound = s.env.Locate(path)
	}
	resolved, err := s.env.Store.Resolve(path)
	if err != nil || !vfs.Within(bound, resolved) || vfs.Within(filepath.Join(bound, ".git"), resolved) {
		return nil, false
	}
	file, err := s.env.Store.Read(resolved)
	if err != nil {
		return nil, false
	}
	if s.env.OnRead != nil {
		s.env.OnRead(file)
	}
	if len(file.Bytes) > MaxValueSize || !s.budget.spend(len(file.Bytes)) || !utf8.Valid(file.Bytes) {
		return nil, false
	}
	return file, true
}

func (s *Scope) file(args []cty.Value) cty.Value {
	path, known := AsString(args[0])
	if file, ok := s.Read(path); known && ok {
		content := cty.StringVal(string(file.Bytes))
		s.budget.payFor(content)
		return content
	}
	return cty.DynamicVal
}

func (s *Scope) templateFile(args []cty.Value) cty.Value {
	if template, inner := s.Template(args[0], args[1]); template != nil {
		return inner.Value(template)
	}
	return cty.DynamicVal
}

// Template returns what templatefile(path, variables) renders, and the scope to render it in; or nil.
func (s *Scope) Template(path, variables cty.Value) (*syntax.Expr, *Scope) {
	const parseCost = 64
	name, known := AsString(path)
	file, ok := s.Read(name)
	if !known || !ok || !s.budget.spend(product(len(file.Bytes), parseCost)+nodeCost*nodeCost) {
		return nil, nil
	}
	template := syntax.ParseTemplate(file.File)
	inner := &Scope{shared: s.shared, bound: map[string]cty.Value{}}
	for _, traversal := range template.Node().Variables() {
		inner.bound[traversal.RootName()] = cty.DynamicVal
	}
	given, _ := AsMap(variables)
	maps.Copy(inner.bound, given)
	return template, inner
}
