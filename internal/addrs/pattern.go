package addrs

import (
	"errors"
	"path"
	"strings"
)

// A SourcePattern stands for some providers. A * in one of its parts matches any characters of that part.
type SourcePattern struct {
	// Host is "" for the registries of both engines.
	Host, Namespace, Type string
}

// ParseSourcePattern reads NAMESPACE/TYPE or HOST/NAMESPACE/TYPE, and folds its case as the engines fold a source's.
func ParseSourcePattern(written string) (SourcePattern, error) {
	parts := strings.Split(written, "/")
	if len(parts) == 1 {
		return SourcePattern{}, errors.New(`it must have the form "NAMESPACE/TYPE" or "HOST/NAMESPACE/TYPE"`)
	}
	example, err := ParseProvider(strings.ReplaceAll(written, "*", "x"), Terraform)
	if err != nil {
		return SourcePattern{}, err
	}
	folded := []string{example.Host, example.Namespace, example.Type}
	if len(parts) == 2 {
		parts, folded[0] = append([]string{""}, parts...), ""
	}
	for i, part := range parts {
		if strings.Contains(part, "*") {
			folded[i] = strings.ToLower(part)
		}
	}
	return SourcePattern{folded[0], folded[1], folded[2]}, nil
}

// Matches reports whether the pattern stands for a provider.
func (s SourcePattern) Matches(p Provider) bool {
	matches := func(pattern, part string) bool {
		matched, _ := path.Match(pattern, part) // a valid part has no other special character than *
		return matched
	}
	onHost := s.Host == "" && p.IsPublic() || matches(s.Host, p.Host)
	return onHost && matches(s.Namespace, p.Namespace) && matches(s.Type, p.Type)
}

func (s SourcePattern) String() string { return path.Join(s.Host, s.Namespace, s.Type) }
