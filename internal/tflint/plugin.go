// Package tflint is the tflint ruleset. It runs tfwire's own analysis and uses tflint only to print and to write fixes.
package tflint

import (
	"fmt"
	"os"
	"runtime/debug"

	"github.com/terraform-linters/tflint-plugin-sdk/hclext"
	"github.com/terraform-linters/tflint-plugin-sdk/plugin"
	"github.com/terraform-linters/tflint-plugin-sdk/tflint"

	"github.com/tfwire/tfwire/internal/check"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/settings"
	"github.com/tfwire/tfwire/internal/tflint/host"
	"github.com/tfwire/tfwire/project"
	"github.com/tfwire/tfwire/rules"
)

// Wanted reports whether tflint started this process.
func Wanted() bool { return os.Getenv("TFLINT_RULESET_PLUGIN") != "" }

// Serve answers tflint until it ends the process.
func Serve() {
	run := host.Parent()
	if !run.Langserver {
		// Under --recursive there is a process for each directory, and most can end before a first collection.
		debug.SetGCPercent(400)
	}
	r := &ruleset{run: run, session: check.NewSession(), buffers: buffers{}}
	r.Name, r.Version, r.Constraint = project.Name, project.Version(), ">= 0.47.0" // the first that can fix
	plugin.Serve(&plugin.ServeOpts{RuleSet: r})
}

// A ruleset names every rule to tflint, but has it call only one: a single analysis serves them all.
type ruleset struct {
	tflint.BuiltinRuleSet
	run     host.Run
	session *check.Session

	global *tflint.Config
	// block is what the plugin block sets.
	block settings.Settings

	buffers buffers
	// checked is set after the first inspection, and undone once the bundled ruleset's fixes have been taken back.
	checked, undone bool
	// repaired is the module as tfwire's last fixes left it. They may rename or replace a provider block,
	// which guard must not take for damage.
	repaired *configs.Module
}

func (r *ruleset) RuleNames() []string {
	var names []string
	for _, name := range rules.Names() {
		names = append(names, string(name))
	}
	return names
}

func (r *ruleset) ApplyGlobalConfig(config *tflint.Config) error {
	r.global = config
	return nil
}

func (r *ruleset) ConfigSchema() *hclext.BodySchema {
	schema := &hclext.BodySchema{}
	for _, name := range settings.Arguments {
		schema.Attributes = append(schema.Attributes, hclext.AttributeSchema{Name: name})
	}
	return schema
}

func (r *ruleset) ApplyConfig(content *hclext.BodyContent) (err error) {
	defer catchPanic(&err)
	r.block, err = readBlock(content)
	if err != nil {
		return err
	}
	// With every rule off, the fixes of other rulesets still need guarding.
	r.EnabledRules = nil
	if !r.anyRuleRuns() && !r.global.Fix {
		return nil
	}
	r.EnabledRules = []tflint.Rule{&analysis{rule: rule{name: project.Name}, ruleset: r}}
	return r.explainAbort()
}

// mayServeEditor reports whether tflint is, or for all that is known could be, a language server.
func (r *ruleset) mayServeEditor() bool { return r.run.Langserver || !r.run.Known }

// analysis is the rule that tflint calls.
type analysis struct {
	rule
	ruleset *ruleset
}

func (a *analysis) Check(runner tflint.Runner) (err error) {
	defer catchPanic(&err)
	// tflint calls this for the root module and then for each child, but drops what is reported for a child.
	// So the call for the root covers the whole tree. Unless tflint inspects again, all later calls are for
	// children, and asking for their paths would only cost time.
	if r := a.ruleset; r.checked && !r.global.Fix && !r.mayServeEditor() {
		return nil
	}
	if path, err := runner.GetModulePath(); err != nil || !path.IsRoot() {
		return err
	}
	return a.ruleset.inspect(runner)
}

// catchPanic turns a panic into an error, since tflint shows nothing that a plugin prints.
func catchPanic(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("internal error: %q. This is a fault in tfwire %s, not in your files. Please report it with these lines.\n\n%s",
			fmt.Sprint(cause), project.Version(), debug.Stack())
	}
}
