package eval

import (
	"regexp"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfwire/tfwire/internal/hcl/syntax"
)

var (
	hugeWidth    = regexp.MustCompile(`%[-+#0 ]*[0-9]*\.?[0-9]{5}`)
	hugeExponent = regexp.MustCompile(`[0-9][eEpP][-+]?[0-9]{4,}\b`)
	yamlAlias    = regexp.MustCompile(`(^|[\s\[{,:])\*\w`)
)

// callCost returns the most that a call can cost, judged from its arguments.
func callCost(name string, args []cty.Value) int {
	const unaffordable = Budget + 1
	sizes, total := make([]int, len(args)), 0
	for i, arg := range args {
		sizes[i] = sizeOf(arg, MaxValueSize)
		total += sizes[i]
	}
	if len(args) == 0 || total > MaxValueSize {
		return total * elementSize
	}
	first, _ := asString(args[0])
	switch name {
	case "format", "formatlist":
		if hugeWidth.MatchString(first) {
			return unaffordable
		}
		return product(sizes[0], total)
	case "indent":
		spaces, _ := strings.CutSuffix(first, ".0")
		if len(spaces) > 3 {
			return unaffordable
		}
		return product(total, 1000)
	case "join", "replace", "setproduct", "regex", "regexall":
		return product(sizes...)
	case "distinct", "setintersection", "setsubtract", "setunion", "toset":
		return product(total, total/elementSize+1)
	case "tonumber", "jsondecode", "yamldecode":
		if hugeExponent.MatchString(first) || !shallow(first) {
			return unaffordable
		}
		if name == "yamldecode" {
			// Each alias may double the document.
			return product(total*elementSize, 1<<min(len(yamlAlias.FindAllStringIndex(first, -1)), 30))
		}
	}
	return total * elementSize
}

// shallow reports whether a JSON or YAML document is surely within the nesting limit.
func shallow(document string) bool {
	depth, indicators := 0, 0
	for _, c := range []byte(document) {
		switch c {
		case '[', '{':
			depth++
		case ']', '}':
			depth = max(depth-1, 0)
		}
		if indicators++; c != '-' && c != '?' && c != ' ' {
			indicators = 0
		}
		if depth > syntax.MaxNesting || indicators > 2*syntax.MaxNesting {
			return false
		}
	}
	return true
}
