package terragrunt

import (
	"errors"
	"path/filepath"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/vfs"
)

var errNotFound = errors.New("no such file")

// functions returns those of Terragrunt's functions that the files alone decide. Any other gives an unknown value.
func (c *config) functions() map[string]function.Function {
	return map[string]function.Function{
		"find_in_parent_folders": withFallback(c.findInParentFolders),
		"read_terragrunt_config": withFallback(func(path string) (cty.Value, error) {
			path = c.abs(path)
			if vfs.Within(c.repository, path) && !c.exists(path) {
				return cty.NilVal, errNotFound
			}
			return c.readConfig(path), nil
		}),
		"fileexists": withFallback(func(path string) (cty.Value, error) {
			path = c.scope.Path(path)
			if vfs.Within(c.repository, path) && c.exists(path) {
				return cty.True, nil
			}
			return cty.DynamicVal, nil // it may be there when Terragrunt runs
		}),
		"abspath": pathFunction(func(path string) string {
			if !filepath.IsAbs(path) {
				return "" // it starts wherever Terragrunt is started
			}
			return filepath.Clean(path)
		}),
		"get_terragrunt_dir": pathFunction(func(string) string { return c.dir }),
		"get_original_terragrunt_dir": pathFunction(func(string) string {
			c.unitSpecificCalls++
			return c.site.dir
		}),
		"get_parent_terragrunt_dir": pathFunction(c.includeDir),

		"path_relative_to_include":   pathFunction(func(in string) string { return relative(c.includeDir(in), c.dir) }),
		"path_relative_from_include": pathFunction(func(in string) string { return relative(c.dir, c.includeDir(in)) }),
		"get_repo_root":              pathFunction(func(string) string { return c.gitRoot() }),
		"get_path_to_repo_root":      pathFunction(func(string) string { return relative(c.dir, c.gitRoot()) }),
		"get_path_from_repo_root":    pathFunction(func(string) string { return relative(c.gitRoot(), c.dir) }),
	}
}

func (c *config) findInParentFolders(name string) (cty.Value, error) {
	names := []string{name}
	if name == "" || name == "terragrunt.hcl" {
		names = configNames
	}
	for dir := c.dir; dir != filepath.Dir(dir); {
		dir = filepath.Dir(dir)
		for _, name := range names {
			switch path := filepath.Join(dir, name); {
			case !c.exists(path):
			case vfs.Within(c.repository, path):
				return cty.StringVal(filepath.ToSlash(path)), nil
			default:
				return cty.DynamicVal, nil
			}
		}
	}
	return cty.NilVal, errNotFound
}

// includeDir returns the directory of the included file that a path function refers to, or "" if that is unknown.
func (c *config) includeDir(label string) string {
	if c.isIncluded || c.body.Block("include") == nil && !c.incomplete {
		return filepath.Dir(c.path)
	}
	for _, include := range c.includes {
		if include.block.Label(0) == label || len(c.includes) == 1 && !c.incomplete {
			return filepath.Dir(include.config.path)
		}
	}
	return ""
}

// gitRoot returns the top of the Git repository, or "" outside one.
func (c *config) gitRoot() string {
	if top, found := c.store.GitTop(c.dir); found && vfs.Within(c.repository, top) {
		return top
	}
	return ""
}

// relative returns the path from one directory to another, or "" if either is unknown.
func relative(from, to string) string {
	if from == "" || to == "" {
		return ""
	}
	path, _ := filepath.Rel(from, to)
	return path
}

// pathFunction makes a function of one optional string. An empty result means unknown.
func pathFunction(impl func(argument string) string) function.Function {
	return withFallback(func(argument string) (cty.Value, error) {
		if path := impl(argument); path != "" {
			return cty.StringVal(filepath.ToSlash(path)), nil
		}
		return cty.DynamicVal, nil
	})
}

// withFallback makes a function of one optional string, whose second argument is its result when it fails.
func withFallback(impl func(argument string) (cty.Value, error)) function.Function {
	return eval.NewFunction(func(args []cty.Value) (cty.Value, error) {
		argument, known := "", true
		if len(args) > 0 {
			argument, known = eval.AsString(args[0])
		}
		if !known {
			return cty.DynamicVal, nil
		}
		result, err := impl(argument)
		if err != nil && len(args) > 1 {
			return args[1], nil
		}
		return result, err
	})
}
