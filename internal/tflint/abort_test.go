package tflint_test

import (
	"strings"
	"testing"

	"github.com/tfwire/tfwire/internal/testkit/cases"
)

func passing(providers string) string {
	return "module \"web\" {\n  source    = \"./web\"\n  for_each  = toset([\"west\"])\n  providers = " + providers + "\n}\n"
}

var interpolated = passing(`{ aws = "aws.${each.key}" }`) + west

// takesAWS is a module that can be passed the default configuration.
const takesAWS = "terraform {\n  required_providers {\n    aws = { source = \"hashicorp/aws\" }\n  }\n}\n"

func TestAbortOfTheBundledRuleIsExplainedWithTheFindings(t *testing.T) {
	needsProcessArguments(t)
	t.Parallel()
	c := open(t, "", cases.Tree{"main.tf": interpolated, "web/main.tf": uses + takesAWS})
	expectText(t, c.console("--enable-plugin=tfwire"),
		"terraform_required_providers cannot read the provider reference at main.tf:4", "--disable-rule=terraform_required_providers",
		"main.tf:4: error: ", "(tfwire_dynamic_reference)", "web/main.tf:1: error: ",
	)
	c.tflint("--enable-plugin=tfwire", "--disable-rule=terraform_required_providers").
		expect("main.tf:4 error dynamic_reference", "web/main.tf:1 error implicit_namespace")
}

// The plugin must never fail a run that would have ended well.
func TestPluginStepsInExactlyWhenTheBundledRulesetAborts(t *testing.T) {
	needsProcessArguments(t)
	const (
		off       = "rule \"terraform_required_providers\" { enabled = false }\n"
		on        = "rule \"terraform_required_providers\" { enabled = true }\n"
		byDefault = "config { disabled_by_default = true }\n"
	)
	preset := func(name string) string {
		return "plugin \"terraform\" {\n  enabled = true\n  preset  = \"" + name + "\"\n}\n"
	}
	naming := func(kind, provider string) string {
		return kind + " \"aws_vpc\" \"v\" {\n  provider = " + provider + "\n}\n"
	}
	for name, test := range map[string]struct {
		main, settings, flag string
		aborts               bool
	}{
		"interpolated":        {main: interpolated, aborts: true},
		"keyed":               {main: passing("{ aws = aws.west[each.key] }"), aborts: true},
		"not a map":           {main: passing("local.providers"), aborts: true},
		"in a resource":       {main: naming("resource", "aws.west[local.key]"), aborts: true},
		"in a data source":    {main: naming("data", `"aws.${local.key}"`), aborts: true},
		"in an ephemeral":     {main: naming("ephemeral", `"aws.${local.key}"`), aborts: true},
		"wrapped":             {main: naming("resource", `"${aws.west}"`), aborts: true},
		"constant key":        {main: passing(`{ aws = aws.west["a"] }`)},
		"quoted":              {main: passing(`{ aws = "aws.west" }`)},
		"computed key":        {main: passing(`{ (local.name) = aws.west }`)},
		"rule off":            {main: interpolated, settings: off},
		"rule on, then off":   {main: interpolated, settings: on + off},
		"rule on by flag":     {main: interpolated, settings: off, flag: "--enable-rule=terraform_required_providers", aborts: true},
		"ruleset off":         {main: interpolated, settings: `plugin "terraform" { enabled = false }`},
		"off by default":      {main: interpolated, settings: byDefault + `rule "terraform_required_version" { enabled = true }`},
		"recommended and off": {main: interpolated, settings: preset("recommended") + off},
		"all and off":         {main: interpolated, settings: preset("all") + off, aborts: true},
		"no preset and off":   {main: interpolated, settings: "plugin \"terraform\" { enabled = true }\n" + off, aborts: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := open(t, test.settings, cases.Tree{"main.tf": test.main, "web/main.tf": ""})
			flags := strings.Fields(test.flag)
			if without := c.tflint(flags...); (without.status == 1) != test.aborts {
				t.Fatalf("without the plugin, exit status %d: %s", without.status, without.failure())
			}
			with := c.tflint(append(flags, "--enable-plugin=tfwire")...)
			if test.aborts {
				with.expectFailure("would abort this run")
			} else if with.status == 1 {
				t.Error(with.failure())
			}
		})
	}
}

// The plugin steps in only if it reads from the settings that the bundled rule is on.
func TestSettingsAreReadInEveryFormOfJSON(t *testing.T) {
	needsProcessArguments(t)
	const on, off = `{"enabled": true}`, `{"enabled": false}`
	rule := func(body string) string { return `{"terraform_required_providers": ` + body + `}` }
	for settings, aborts := range map[string]bool{
		`{"rule": ` + rule(off) + `}`:                                   false,
		`{"rule": [` + rule(off) + `]}`:                                 false,
		`{"rule": ` + rule("["+off+"]") + `}`:                           false,
		`{"rule": ` + rule("["+off+","+on+"]") + `}`:                    true,
		`[{"rule": ` + rule(on) + `}, {"rule": ` + rule(off) + `}]`:     false,
		`{"plugin": [{"terraform": [` + off + `]}]}`:                    false,
		`{"config": [{"disabled_by_default": true}, {"force": false}]}`: false,
	} {
		t.Run("", func(t *testing.T) {
			t.Parallel()
			c := open(t, "", cases.Tree{"main.tf": interpolated, "web/main.tf": takesAWS, ".tflint.json": settings})
			got := c.tflint("--enable-plugin=tfwire", "--enable-rule=tfwire_dynamic_reference")
			if aborts {
				got.expectFailure("would abort this run")
			} else {
				got.expect("main.tf:4 error dynamic_reference")
			}
		})
	}
}
