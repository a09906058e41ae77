package cli

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/tfwire/tfwire/internal/report"
	"github.com/tfwire/tfwire/internal/tflint/host"
	"github.com/tfwire/tfwire/project"
)

// A tflintBlock is a plugin or rule block for tflint's settings.
type tflintBlock struct {
	comment, blockType, label string

	Enabled  bool   `json:"enabled"`
	Severity string `json:"severity,omitempty"`
}

// nextSteps returns the settings that are still missing from tflint's file.
func nextSteps(config host.Config) string {
	file, blocks := ".tflint.hcl", missingBlocks(config)
	if config.Path != "" {
		file = report.Escape(config.Path)
	}
	if len(blocks) == 0 {
		return "The settings in " + file + " need no change. Run: tflint\n"
	}
	written := blocksAsHCL(blocks)
	if strings.HasSuffix(file, ".json") {
		written = blocksAsJSON(blocks)
	}
	return fmt.Sprintf("Try it: tflint --enable-plugin=%s\nTo keep it on, put this in %s:\n\n%s", project.Name, file, written)
}

func missingBlocks(config host.Config) []tflintBlock {
	var blocks []tflintBlock
	if !config.Enables(project.Name) {
		blocks = append(blocks, tflintBlock{blockType: "plugin", label: project.Name, Enabled: true})
	}
	comment := "# The bundled provider rules abort on a computed reference, and guess\n# hashicorp/NAME for a missing source.\n"
	for _, rule := range config.ActiveProviderRules() {
		blocks = append(blocks, tflintBlock{comment: comment, blockType: "rule", label: rule})
		comment = ""
	}
	comment = "# These give the warnings of the bundled provider rules in their place.\n"
	for _, rule := range replacements(config) {
		if !config.HasRuleBlock(rule) {
			blocks = append(blocks, tflintBlock{comment: comment, blockType: "rule", label: rule, Enabled: true, Severity: "warning"})
			comment = ""
		}
	}
	return blocks
}

// replacements returns tfwire's rules that find what the bundled provider rules do. Their findings are notices,
// which do not show by default. A user who turned the bundled rules off before trying tfwire does not want them.
func replacements(config host.Config) []string {
	offForTfwire := config.Enables(project.Name) && config.HasProviderRules()
	if len(config.ActiveProviderRules()) == 0 && !offForTfwire {
		return nil
	}
	rules := []string{"tfwire_undeclared_provider", "tfwire_legacy_requirement", "tfwire_unused_provider"}
	if config.WantsVersions() {
		rules = append(rules, "tfwire_unbounded_version")
	}
	return rules
}

func blocksAsHCL(blocks []tflintBlock) string {
	var written []string
	for _, b := range blocks {
		body := fmt.Sprintf("  enabled = %t\n", b.Enabled)
		if b.Severity != "" {
			body = fmt.Sprintf("  enabled  = %t\n  severity = %q\n", b.Enabled, b.Severity)
		}
		written = append(written, fmt.Sprintf("%s%s %q {\n%s}\n", b.comment, b.blockType, b.label, body))
	}
	return strings.Join(written, "\n")
}

func blocksAsJSON(blocks []tflintBlock) string {
	byType := map[string]map[string]tflintBlock{}
	for _, b := range blocks {
		if byType[b.blockType] == nil {
			byType[b.blockType] = map[string]tflintBlock{}
		}
		byType[b.blockType][b.label] = b
	}
	written, _ := json.MarshalIndent(byType, "", "  ") // strings and booleans cannot fail
	return string(written) + "\n"
}
