package eval

import (
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/vfs"
)

// Path returns where a path that a configuration gives leads, without following links.
func (s *Scope) Path(path string) string {
	if path = filepath.FromSlash(path); filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(s.env.WorkDir, path)
}

// Read returns a text file that a configuration names, if it really lies inside the repository.
func (s *Scope) Read(path string) (*vfs.File, bool) {
	if s.env.Store == nil || s.env.Repository == "" || strings.HasPrefix(path, "~") {
		return nil, false
	}
	resolved, err := s.env.Store.Resolve(s.Path(path))
	if err != nil || !vfs.Within(s.env.Repository, resolved) || vfs.Within(filepath.Join(s.env.Repository, ".git"), resolved) {
		return nil, false
	}
	file, err := s.env.Store.Read(resolved)
	if err != nil || len(file.Bytes) > MaxValueSize || !s.budget.spend(len(file.Bytes)) || !utf8.Valid(file.Bytes) {
		return nil, false
	}
	if s.env.OnRead != nil {
		s.env.OnRead(file)
	}
	return file, true
}

func (s *Scope) file(args []cty.Value) cty.Value {
	if path, known := asString(args[0]); known {
		if file, ok := s.Read(path); ok {
			content := cty.StringVal(string(file.Bytes))
			s.budget.admit(content)
			return content
		}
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
	name, known := asString(path)
	if !known {
		return nil, nil
	}
	file, ok := s.Read(name)
	if !ok || !s.budget.spend(product(len(file.Bytes), parseCost)+nodeCost*nodeCost) {
		return nil, nil
	}
	template := syntax.ParseTemplate(file.File)
	inner := &Scope{shared: s.shared, bound: map[string]cty.Value{}}
	for _, traversal := range template.Node().Variables() {
		inner.bound[traversal.RootName()] = cty.DynamicVal
	}
	if kind := variables.Type(); variables.IsKnown() && !variables.IsNull() && (kind.IsObjectType() || kind.IsMapType()) {
		for name, value := range variables.AsValueMap() {
			inner.bound[name] = value
		}
	}
	return template, inner
}
