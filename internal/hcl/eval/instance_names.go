package eval

import (
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

var notInIdentifier = regexp.MustCompile(`[^\p{Ll}\p{Lu}\p{Lo}0-9_-]+`)

// Identifier returns a valid name for one instance: the stem, if any, and what a name can hold of the key.
func Identifier(stem, key string) string {
	word := strings.Trim(notInIdentifier.ReplaceAllString(key, "_"), "_")
	if !hclsyntax.ValidIdentifier("_" + word) {
		word = ""
	}
	switch {
	case stem != "":
		return stem + "_" + word
	case hclsyntax.ValidIdentifier(word):
		return word
	}
	return "key_" + word
}
