package settings

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
)

// Allows reports whether the setting allow admits a provider. The built-in one needs no pattern.
func (s Settings) Allows(p addrs.Provider) bool {
	matches := func(pattern addrs.SourcePattern) bool { return pattern.Matches(p) }
	return s.Allow == nil || p.IsBuiltIn() || slices.ContainsFunc(s.Allow, matches)
}

// MinimumOf returns the oldest version of a provider that a root may select. A source with a host wins over one without.
func (s Settings) MinimumOf(p addrs.Provider) (addrs.Version, bool) {
	source := addrs.SourcePattern(p)
	if _, isSet := s.Minimum[source]; !isSet && p.IsPublic() {
		source.Host = ""
	}
	version, isSet := s.Minimum[source]
	return version, isSet
}

func parseAllow(attribute *syntax.Attribute) ([]addrs.SourcePattern, error) {
	patterns, err := parseList(attribute, func(written string) (addrs.SourcePattern, error) {
		pattern, err := addrs.ParseSourcePattern(written)
		if err != nil {
			return pattern, fmt.Errorf(`%.80q is not a pattern such as "hashicorp/*": %w`, written, err)
		}
		return pattern, nil
	})
	return append([]addrs.SourcePattern{}, patterns...), err // an empty list is set too
}

func parseMinimum(attribute *syntax.Attribute) (map[addrs.SourcePattern]addrs.Version, error) {
	items, ok := attribute.Value.Items()
	if !ok {
		return nil, faultAt(attribute.Value.Range, `minimum must be a map: { "NAMESPACE/TYPE" = "VERSION" }`)
	}
	minimum := map[addrs.SourcePattern]addrs.Version{}
	for _, item := range items {
		source, err := parseString("each key of minimum", item.Key, parseOneSource)
		if err != nil {
			return nil, err
		}
		if _, repeated := minimum[source]; repeated {
			return nil, faultAt(item.Key.Range, "a second minimum for %q; keep one", source)
		}
		minimum[source], err = parseString("each value of minimum", item.Value, parseRelease)
		if err != nil {
			return nil, err
		}
	}
	return minimum, nil
}

func parseOneSource(written string) (addrs.SourcePattern, error) {
	source, err := addrs.ParseSourcePattern(written)
	if strings.Contains(written, "*") {
		err = errors.New("a minimum is for one provider, so it takes no *")
	}
	if err != nil {
		return source, fmt.Errorf("%.80q is not a provider source: %w", written, err)
	}
	return source, nil
}

var release = regexp.MustCompile(`^\d+(\.\d+){0,2}$`)

func parseRelease(written string) (addrs.Version, error) {
	version, err := addrs.ParseVersion(written)
	if err != nil || !release.MatchString(written) {
		return version, fmt.Errorf(`%.80q is not a version; write one release, such as "6.0.0", with no operator`, written)
	}
	return version, nil
}
