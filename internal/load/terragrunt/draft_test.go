package terragrunt_test

import (
	"bytes"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfwire/tfwire/internal/load/terragrunt"
	"github.com/tfwire/tfwire/internal/testkit/cases"
	"github.com/tfwire/tfwire/internal/vfs"
)

func TestGeneratedTextLeadsBackToItsLines(t *testing.T) {
	const unit = "live/app/terragrunt.hcl:"
	more := cases.Tree{
		"live/app/plain.txt": "# one\n# two MARK\n",
		"live/app/text.tpl":  "# ${n}\n\n# \\n ${n} MARK\n",
		"live/common.hcl":    generating("a", "a.tf", "overwrite", "<<EOT\nlocals {\n  a = \"${get_env(\"A\")}\" # MARK\n}\nEOT"),
	}
	block := func(contents string) string { return generating("a", "a.tf", "overwrite", contents) }
	for name, c := range map[string]struct{ config, place, written string }{
		"heredoc":      {block("<<EOT\n# a\n# MARK\nEOT"), unit + "6", "MARK"},
		"indented":     {block("<<-EOT\n    # ${1}\n\n      # \\n $${a} MARK\n  EOT"), unit + "7", "MARK"},
		"CRLF":         {strings.ReplaceAll(block("<<-EOT\n    # a\n    # MARK\n  EOT"), "\n", "\r\n"), unit + "6", "MARK"},
		"quoted":       {block(`"# \"n\u00e9\"\n# \\ MARK"`), unit + "4", "MARK"},
		"loop":         {block("<<-EOT\n  %{ for a in [1, 2] ~}\n  # \\ ${a}\n  %{ if a == 2 }\n  # \\n MARK\n  %{ endif }\n  %{ endfor ~}\n  EOT"), unit + "8", "MARK"},
		"local":        {block("local.a") + "locals {\n  a = <<EOT\n# MARK\nEOT\n}\n", unit + "8", "MARK"},
		"join":         {block("join(\"\\n\", [\n\"# a\",\n\"# MARK\"])"), unit + "6", "MARK"},
		"file":         {block(`file("plain.txt")`), "live/app/plain.txt:2", "MARK"},
		"templatefile": {block(`templatefile("text.tpl", { n = 100 })`), "live/app/text.tpl:3", "MARK"},
		"computed":     {block(`upper("# mark")`), unit + "4", `upper("# mark")`},
		"read":         {"generate = read_terragrunt_config(\"../common.hcl\").generate\n", "live/common.hcl:6", "MARK"},
	} {
		top, unit := loadApp(t, c.config, more)
		file := unit.Generated[0].File
		if file == nil || !file.Contains("MARK") {
			t.Errorf("%s: the text is missing", name)
			continue
		}
		at := bytes.Index(file.Bytes, []byte("MARK"))
		if written := file.Range(at, at+len("MARK")).Written(); place(top, written) != c.place || written.Text() != c.written {
			t.Errorf("%s: got %q at %s, want %q at %s", name, written.Text(), place(top, written), c.written, c.place)
		}
	}
}

func TestHoles(t *testing.T) {
	for contents, kept := range map[string]bool{
		`provider "aws" { region = "eu-?" }`:                                true,
		`provider "aws" { allowed_account_ids = ? }`:                        true,
		"provider \"aws\" {\n default_tags {\n tags = { source = ? }\n}\n}": true,
		"provider \"aws\" {\n policy = <<X\n?\nX\n}":                        true,
		"# made for ?\nprovider \"aws\" {}":                                 true,
		`provider "aws" { alias = "?" }`:                                    false,
		`provider "?" {}`:                                                   false,
		`provider ? {}`:                                                     false,
		`? "aws" {}`:                                                        false,
		"provider \"aws\" {\n?\n}":                                          false,
		"provider \"aws\" {\n? = 1\n}":                                      false,
		`provider "aws" { region = var.? }`:                                 false,
		`provider "aws" { region = local.in_? }`:                            false,
		`?`:                                                                 false,
		`resource "a_b" "c" { provider = ? }`:                               false,
		`module "a" { source = "./?" }`:                                     false,
		"terraform {\n required_providers {\n aws = { version = \"?\" }\n}\n}":                 false,
		"%{ if get_env(\"A\") == \"\" }\nprovider \"aws\" {}\n%{ endif }":                      false,
		"%{ for a in dependency.a.outputs.b }\nprovider \"aws\" {}\n%{ endfor }":               false,
		"%{ for a in [\"x\"] }\nprovider \"aws\" {\n alias = \"${a}\"\n b = ?\n}\n%{ endfor }": true,
	} {
		heredoc := "<<EOT\n" + strings.ReplaceAll(contents, "?", `${get_env("A")}`) + "\nEOT"
		_, unit := loadApp(t, localSource+generating("a", "main.tf", "overwrite", heredoc), nil)
		if files := unit.Files(vfs.NewStore()); (len(files) == 1) != kept || unit.Partial == kept {
			t.Errorf("%q: %d files, Partial = %v", contents, len(files), unit.Partial)
		}
	}
}

func TestLoopsCannotWriteWithoutEnd(t *testing.T) {
	config := localSource + "locals {\n  all = range(1000)\n}\n"
	for _, label := range strings.Split("abcdefghij", "") {
		config += generating(label, label+".tf", "overwrite", `"%{ for a in local.all }#`+strings.Repeat("x", 4000)+`%{ endfor }"`)
	}
	if _, unit := loadApp(t, config, nil); !unit.Partial || unit.Generated[0].File == nil || unit.Generated[9].File != nil {
		t.Error("the first file should be within the budget, and the last one past it")
	}
}

// FuzzContents holds the generated text against HCL's own value, and its map against the configuration.
func FuzzContents(f *testing.F) {
	for _, seed := range []string{
		`"a \"b\" \u00e9 $${c} ${1}"`, "<<-EOT\n   a\n  ${\"b\"}\n\tc ${unknown}\n  EOT", `"a = \"${unknown}\""`,
		"<<EOT\n%{ for k, v in {a = 1} ~}\n ${k} ${~ v}\n%{ endfor }%{ if true }x%{ else }y%{ endif }\nEOT",
	} {
		f.Add(seed)
	}
	top := cases.Unpack(f, cases.Tree{"main.tf": ""})
	path, disk := filepath.Join(top, "terragrunt.hcl"), vfs.NewStore()
	f.Fuzz(func(t *testing.T, contents string) {
		config := vfs.NewFile(path, []byte(generating("a", "a.tf", "overwrite", contents)))
		units := new(terragrunt.Cache).Load(disk.With(vfs.Overlay{path: config}), top, []string{top}, nil)
		if len(units[0].Generated) != 1 || units[0].Generated[0].File == nil {
			return
		}
		file := units[0].Generated[0].File
		for _, origin := range file.Origins {
			if origin.Verbatim && !bytes.HasPrefix(file.Bytes[origin.Start:], origin.From.Bytes()) {
				t.Errorf("the text at %d is no copy of %q", origin.Start, origin.From.Text())
			}
			if written := file.Range(origin.Start, len(file.Bytes)).Written(); written.Start > written.End || written.End > len(written.File.Bytes) {
				t.Errorf("the text from %d leads to %d-%d", origin.Start, written.Start, written.End)
			}
		}
		expr, diags := hclsyntax.ParseExpression([]byte(contents+"\n"), "", hcl.InitialPos)
		if diags.HasErrors() || file.Contains("terragrunt_value") || strings.Contains(contents, "\uFFFC") {
			return
		}
		if want, diags := expr.Value(nil); !diags.HasErrors() && want.Type() == cty.String && want.IsKnown() && !want.IsNull() {
			if got := cty.StringVal(strings.TrimPrefix(string(file.Bytes), signatureLine)); !got.RawEquals(want) {
				t.Errorf("got %#v, want %#v", got, want)
			}
		}
	})
}
