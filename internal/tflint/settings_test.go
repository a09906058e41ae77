package tflint_test

import (
	"testing"

	"github.com/tfwire/tfwire/internal/testkit/cases"
)

// block returns tflint's settings with arguments in the plugin block, from its third line on.
func block(arguments string) string {
	return "plugin \"tfwire\" {\n  enabled = true\n  " + arguments + "\n}\nplugin \"terraform\" { enabled = false }\n"
}

func TestTFLintsSettingsAndFlagsWinOverTheSettingsFile(t *testing.T) {
	const (
		notice     = "env/main.tf:4 notice undeclared_provider"
		quotedOff  = "rule \"tfwire_quoted_reference\" { enabled = false }\n"
		quotedOn   = "rule \"tfwire_quoted_reference\" { enabled = true }\n"
		noneByName = "config { disabled_by_default = true }\n"
	)
	for name, test := range map[string]struct {
		file, tflint string
		flags, want  []string
	}{
		"file alone":     {file: quotedOff, tflint: alone, want: []string{inChild}},
		"rule block on":  {file: quotedOff, tflint: alone + quotedOn, want: []string{inRoot, inChild}},
		"rule block off": {file: quotedOn, tflint: alone + quotedOff, want: []string{inChild}},
		"severity of the file": {
			file: `rule "tfwire_quoted_reference" { severity = "error" }`, tflint: alone + quotedOn,
			want: []string{"env/main.tf:2 error quoted_reference", inChild},
		},
		"severity of the rule block": {
			file:   `rule "tfwire_quoted_reference" { severity = "error" }`,
			tflint: alone + "rule \"tfwire_quoted_reference\" {\n  enabled  = true\n  severity = \"notice\"\n}\n",
			want:   []string{"env/main.tf:2 notice quoted_reference", inChild},
		},
		"preset":  {file: `preset = "all"`, tflint: block(`preset = "recommended"`), want: []string{inRoot, inChild}},
		"exclude": {tflint: block(`exclude = ["../modules/**"]`), want: []string{inRoot}},
		"exclude for one rule": {
			tflint: alone + "rule \"tfwire_implicit_namespace\" {\n  enabled = true\n  exclude = [\"../modules\"]\n}\n",
			want:   []string{inRoot},
		},
		"disabled by default": {tflint: alone + noneByName + quotedOn, want: []string{inRoot}},
		"--only":              {file: quotedOff, tflint: alone, flags: []string{"--only=tfwire_quoted_reference"}, want: []string{inRoot}},
		"--only a notice":     {tflint: alone, flags: []string{"--only=tfwire_undeclared_provider"}, want: []string{notice}},
		"--only another's":    {tflint: beside, flags: []string{"--only=terraform_required_version"}},
		"--disable-rule":      {file: quotedOn, tflint: alone, flags: []string{"--disable-rule=tfwire_quoted_reference"}, want: []string{inChild}},
		"--enable-rule":       {tflint: alone, flags: []string{"--enable-rule=tfwire_undeclared_provider"}, want: []string{notice, inRoot, inChild}},
		"--ignore-module":     {tflint: alone, flags: []string{"--ignore-module=../modules/web"}, want: []string{inRoot, inChild}},
		"--call-module-type":  {tflint: alone, flags: []string{"--call-module-type=none"}, want: []string{inRoot, inChild}},
		"--filter":            {tflint: alone, flags: []string{"--filter=main.tf"}, want: []string{inRoot}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := open(t, "", estate)
			c.write(cases.Tree{".tfwire.hcl": test.file, "env/.tflint.hcl": test.tflint})
			c.tflint(append(test.flags, "--chdir=env")...).expect(test.want...)
		})
	}
}

func TestPluginBlockChoosesEngineAndSources(t *testing.T) {
	t.Parallel()
	c := open(t, "", cases.Tree{
		".tfwire.hcl": "engine  = \"terraform\"\nsources = { acme = \"old/acme\" }\n",
		".tflint.hcl": block("engine  = \"opentofu\"\n  sources = { acme = \"platform/acme\" }\n  mirrored = [\"hashicorp/internal\"]"),
		"main.tf":     "resource \"internal_thing\" \"a\" {}\n",
		"extra.tofu":  "resource \"acme_thing\" \"a\" {}\n",
	})
	expectText(t, c.tflint().expect("extra.tofu:1 warning implicit_namespace").Issues[0].Message, "platform/acme")
}

func TestPluginBlockSetsThePolicy(t *testing.T) {
	t.Parallel()
	c := open(t, "", cases.Tree{
		".tfwire.hcl": `allow = ["hashicorp/*"]`,
		".tflint.hcl": block("allow = [\"hashicorp/aws\"]\nminimum = { \"hashicorp/aws\" = \"6.0.0\" }"),
		"main.tf":     "resource \"aws_sqs_queue\" \"a\" {}\nresource \"random_pet\" \"a\" {}\n",
	})
	c.tflint().expect("main.tf:1 warning disallowed_provider", "main.tf:2 warning disallowed_provider")
}

func TestPluginBlockListsTheRoots(t *testing.T) {
	t.Parallel()
	c := open(t, "", cases.Tree{"main.tf": "resource \"aws_sqs_queue\" \"a\" {\n  provider = aws.gone\n}\n"})
	for roots, severity := range map[string]string{`["."]`: "error", `["envs/*"]`: "warning"} {
		c.write(cases.Tree{".tflint.hcl": block("roots = " + roots)})
		c.tflint().expect("main.tf:2 " + severity + " undefined_configuration")
	}
}

func TestSnippetsAreJudgedOnlyWhereTFLintIsStarted(t *testing.T) {
	t.Parallel()
	c := open(t, alone, cases.Tree{"snippets/a/main.tf": "resource \"hcloud_network\" \"a\" {}\n"})
	c.tflint("--recursive").expect()
	c.tflint("--chdir=snippets/a").expect("snippets/a/main.tf:1 error implicit_namespace")
}

func TestBadSettingsFailTheRunAndNameTheCause(t *testing.T) {
	for name, test := range map[string]struct {
		file, tflint string
		want         []string
	}{
		"unknown value":    {tflint: block(`engine = "tofoo"`), want: []string{".tflint.hcl:3:", "tofoo", "opentofu"}},
		"wrong type":       {tflint: block(`exclude = 3`), want: []string{".tflint.hcl:3:", "exclude"}},
		"null":             {tflint: block(`sources = null`), want: []string{".tflint.hcl:3:", "sources"}},
		"variable":         {tflint: block(`preset = var.preset`), want: []string{".tflint.hcl:3", "constant"}},
		"unknown argument": {tflint: block(`presets = "all"`), want: []string{"presets"}},
		"unknown rule":     {tflint: alone + `rule "tfwire_nothing" { enabled = true }`, want: []string{"tfwire_nothing"}},
		"unknown severity": {
			tflint: alone + "rule \"tfwire_syntax\" {\n  enabled  = true\n  severity = \"fatal\"\n}\n",
			want:   []string{`rule "tfwire_syntax"`, "fatal", "warning"},
		},
		"unknown setting": {file: `presets = "all"`, tflint: alone, want: []string{".tfwire.hcl:1:", `did you mean "preset"?`}},
		"broken file":     {file: "preset = {{\x1b", tflint: alone, want: []string{".tfwire.hcl:1:"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := open(t, "", cases.Tree{"main.tf": uses, ".tfwire.hcl": test.file, ".tflint.hcl": test.tflint})
			c.tflint().expectFailure(test.want...)
		})
	}
}

// tflint applies ignore comments only in the directory that it inspects, so the one in a child is tfwire's to apply.
func TestRuleThatIsNotIgnorableShowsDespiteAComment(t *testing.T) {
	const found = "web/main.tf:2 error implicit_namespace"
	for ignorable, want := range map[string][]string{"true": nil, "false": {found}} {
		t.Run(ignorable, func(t *testing.T) {
			t.Parallel()
			settings := alone + "rule \"tfwire_implicit_namespace\" {\n  enabled   = true\n  ignorable = " + ignorable + "\n}\n"
			c := open(t, settings, cases.Tree{"main.tf": declares + calls("./web"), "web/main.tf": "# tflint-ignore: all\n" + uses})
			c.tflint().expect(want...)
		})
	}
}
