// Package project holds the product's name, version and links.
package project

import (
	"runtime/debug"
	"strings"
)

const (
	// Name is the command, the tflint ruleset and the prefix of every rule.
	Name = "tfwire"
	// Home is where the source and the manual are published.
	Home = "https://github.com/tfwire/tfwire"

	developmentVersion = "0.0.0-dev"
)

// release is set by the linker in a release build.
var release string

// Version returns the semantic version of this binary, without a leading "v".
func Version() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return strings.TrimPrefix(info.Main.Version, "v")
	}
	return developmentVersion
}

// RuleLink returns the address of a rule's page.
func RuleLink(rule string) string { return Link("docs/rules/" + rule + ".md") }

// Link returns the address of a file of the project, as it is in this release.
func Link(path string) string {
	revision := "main"
	if release != "" {
		revision = "v" + release
	}
	return Home + "/blob/" + revision + "/" + path
}
