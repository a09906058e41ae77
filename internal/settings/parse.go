package settings

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/modulesource"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/vfs"
)

const ruleBlock = "rule"

// Arguments lists what a settings file may set beside its rule blocks.
var Arguments = []string{"preset", "engine", "base", "exclude", "roots", "sources", "mirrored", "module_paths", "allow", "minimum"}

// Parse reads the content of a settings file. Globs are relative to its directory. A fault is an *Error.
func Parse(file *text.File, rules []finding.RuleName) (Settings, error) {
	doc := syntax.Parse(file, syntax.Native)
	if doc.Fault != nil {
		message := strings.TrimSuffix(doc.Fault.Message+". "+doc.Fault.Detail, ". ")
		return Settings{}, faultAt(doc.Fault.Range, "%s", message)
	}
	var s Settings
	for _, attribute := range doc.Attributes {
		if err := s.set(attribute, filepath.Dir(file.Path)); err != nil {
			return Settings{}, err
		}
	}
	for _, block := range doc.Blocks {
		name, rule, err := parseRule(block, rules, filepath.Dir(file.Path))
		if err != nil {
			return Settings{}, err
		}
		if _, repeated := s.Rules[name]; repeated {
			return Settings{}, faultAt(block.Header, "a second block for the rule %q; join the two", name)
		}
		s = s.WithRule(name, rule)
	}
	return s, nil
}

func (s *Settings) set(attribute *syntax.Attribute, dir string) (err error) {
	switch attribute.Name {
	case "preset":
		s.Preset, err = parseString(attribute.Name, &attribute.Value, ParsePreset)
	case "engine":
		s.Engine, err = parseString(attribute.Name, &attribute.Value, ParseEngine)
	case "base":
		s.Base, err = parseString(attribute.Name, &attribute.Value, ParseBase)
	case "exclude":
		s.Exclude, err = parseGlobs(attribute, dir)
	case "roots":
		s.Roots, err = parseGlobs(attribute, dir)
	case "mirrored":
		s.Mirrored, err = parseList(attribute, ParseSource)
	case "sources":
		s.Sources, err = parseSources(attribute)
	case "allow":
		s.Allow, err = parseAllow(attribute)
	case "minimum":
		s.Minimum, err = parseMinimum(attribute)
	case "module_paths":
		s.ModulePaths, err = parseModulePaths(attribute, dir)
	case ruleBlock:
		err = faultAt(attribute.NameRange, `rule is a block: write rule "NAME" { enabled = false }`)
	default:
		err = unknownName(attribute, "setting", Arguments...)
	}
	return err
}

func parseRule(block *syntax.Block, known []finding.RuleName, dir string) (name finding.RuleName, rule Rule, err error) {
	switch {
	case slices.Contains(Arguments, block.Type):
		return "", rule, faultAt(block.Header, "%s is an argument, not a block: write %[1]s = ...", block.Type)
	case block.Type != ruleBlock:
		return "", rule, faultAt(block.Header, "unknown block %.80q; the only block is %q", block.Type, ruleBlock)
	case len(block.Labels) != 1:
		return "", rule, faultAt(block.Header, `a rule block takes one label, the rule's name: rule "NAME" { ... }`)
	case len(block.Blocks) > 0:
		return "", rule, faultAt(block.Blocks[0].Header, "a rule block holds no other block")
	}
	name, err = ParseRuleName(block.Label(0), known)
	if err != nil {
		return "", rule, faultAt(block.Labels[0].Range, "%s", err)
	}
	for _, attribute := range block.Attributes {
		switch attribute.Name {
		case "enabled":
			rule.Enabled, err = parseBool(attribute)
		case "severity":
			rule.Severity, err = parseString(attribute.Name, &attribute.Value, ParseSeverity)
		case "exclude":
			rule.Exclude, err = parseGlobs(attribute, dir)
		default:
			err = unknownName(attribute, "rule setting", "enabled", "severity", "exclude")
		}
		if err != nil {
			break
		}
	}
	return name, rule, err
}

func parseBool(attribute *syntax.Attribute) (*bool, error) {
	value, ok := attribute.Value.Constant()
	if !ok || value.IsNull() || value.Type() != cty.Bool {
		return nil, faultAt(attribute.Value.Range, "%s must be true or false, without quotes", attribute.Name)
	}
	return new(value.True()), nil
}

func parseString[T any](what string, expr *syntax.Expr, parse func(string) (T, error)) (value T, err error) {
	word, ok := expr.String()
	if !ok {
		return value, faultAt(expr.Range, "%s must be a quoted string, with no variables or functions", what)
	}
	value, err = parse(word)
	if err != nil {
		return value, faultAt(expr.Range, "%s", err)
	}
	return value, nil
}

func parseGlobs(attribute *syntax.Attribute, dir string) ([]string, error) {
	return parseList(attribute, func(glob string) (string, error) { return ParseGlob(dir, glob) })
}

func parseList[T any](attribute *syntax.Attribute, parse func(string) (T, error)) ([]T, error) {
	elements, ok := attribute.Value.Elements()
	if !ok {
		return nil, faultAt(attribute.Value.Range, `%s must be a list of strings: ["...", "..."]`, attribute.Name)
	}
	var list []T
	for _, element := range elements {
		value, err := parseString("each element of "+attribute.Name, element, parse)
		if err != nil {
			return nil, err
		}
		list = append(list, value)
	}
	return list, nil
}

func parseSources(attribute *syntax.Attribute) (map[string]string, error) {
	items, ok := attribute.Value.Items()
	if !ok {
		return nil, faultAt(attribute.Value.Range, `sources must be a map: { NAME = "NAMESPACE/TYPE" }`)
	}
	sources := make(map[string]string)
	for _, item := range items {
		name, err := parseString("each key of sources", item.Key, ParseLocalName)
		if err != nil {
			return nil, err
		}
		if _, repeated := sources[name]; repeated {
			return nil, faultAt(item.Key.Range, "a second source for %q; keep one", name)
		}
		sources[name], err = parseString("each value of sources", item.Value, ParseSource)
		if err != nil {
			return nil, err
		}
	}
	return sources, nil
}

func parseModulePaths(attribute *syntax.Attribute, dir string) (paths []ModulePath, _ error) {
	items, ok := attribute.Value.Items()
	if !ok {
		return nil, faultAt(attribute.Value.Range, `module_paths must be a map: { "SOURCE" = "DIRECTORY" }`)
	}
	for _, item := range items {
		source, err := parseString("each key of module_paths", item.Key, parseModuleSource)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(paths, func(p ModulePath) bool { return p.Source == source }) {
			return nil, faultAt(item.Key.Range, "a second directory for %.80q; keep one", modulesource.Mask(source))
		}
		path, err := parseString("each value of module_paths", item.Value, parseDirectory)
		if err != nil {
			return nil, err
		}
		paths = append(paths, ModulePath{source, vfs.Absolute(dir, path)})
	}
	return paths, nil
}

func unknownName(attribute *syntax.Attribute, what string, choices ...string) error {
	_, err := text.ChooseWord(what, attribute.Name, choices)
	return faultAt(attribute.NameRange, "%s", err)
}

func faultAt(r text.Range, format string, args ...any) error {
	return &Error{Range: r, Message: fmt.Sprintf(format, args...)}
}
