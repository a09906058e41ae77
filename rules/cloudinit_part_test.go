package rules_test

import (
	"fmt"
	"strconv"
	"testing"

	"github.com/tfwire/tfwire/internal/testkit/cases"
)

const partRule = "tfwire_cloudinit_part"

func part(contentType, content string) string {
	if contentType != "" {
		contentType = fmt.Sprintf("    content_type = %q\n", contentType)
	}
	return "  part {\n" + contentType + "    content = " + content + "\n  }\n"
}

func withParts(parts string) string { return "data \"cloudinit_config\" \"boot\" {\n" + parts + "}\n" }

func TestEachTypeAndFirstLine(t *testing.T) {
	contents := []string{" \n#Cloud-Config\na: 1", "#!/bin/sh", "## template: jinja\n#cloud-config", "# cloud-config\na: 1"}
	for contentType, wants := range map[string][4]string{
		"":                                   {"", "", "", "drops"},
		"text/plain":                         {"", "", "", "drops"},
		"text/x-not-multipart":               {"", "", "", "drops"},
		"text/x-shellscript":                 {},
		"text/cloud-config":                  {"", "never runs", "not rendered", ""},
		`Text/Cloud-Config; charset="utf-8"`: {"", "never runs", "not rendered", ""},
		"text/jinja2":                        {"must start", "must start", "", "must start"},
		"text/x-shellscript-per-boot":        {"executes", "", "executes", ""},
		"text/yaml":                          {"no handler", "no handler", "no handler", ""},
		"text/cloud-boothook":                {},
		"application/node.eks.aws":           {},
	} {
		t.Run(contentType, func(t *testing.T) {
			t.Parallel()
			for i, content := range contents {
				dir := cases.Unpack(t, treeOf(withParts(part(contentType, strconv.Quote(content)))))
				expect(t, partRule, requestFor(dir, "."), wants[i])
				applyFixes(t, partRule, dir)
				expect(t, partRule, requestFor(dir, "."), "")
			}
		})
	}
}

func TestCloudinitPart(t *testing.T) {
	untyped := func(content string) string { return withParts(part("", content)) }
	const template = `templatefile("${path.module}/boot.tftpl", { a = var.a })`
	play(t, partRule, []scenario{
		{"template", withParts(part("text/cloud-config", template)) + "-- boot.tftpl --\n#!/bin/sh\necho ${a}\n", "main.tf:3: this script never runs", "part {\n    content = templatefile", false},
		{"unknown values", untyped("yamlencode({ packages = var.packages })"), "main.tf:2: cloud-init drops", `"#cloud-config\n${yamlencode({ packages = var.packages })}"`, false},
		{"local", untyped("local.boot") + "locals {\n  boot = yamlencode(var.boot)\n}\n", "drops", `"#cloud-config\n${local.boot}"`, false},
		{"heredoc", untyped("<<-END\n      packages:\n        - ${var.a}\n    END"), "drops", "<<-END\n      #cloud-config\n      packages:", false},
		{"string", untyped(`"packages: [${var.a}]"`), "drops", `"#cloud-config\npackages: [${var.a}]"`, false},
		{"file of a child", "module \"a\" { source = \"./a\" }\n-- a/main.tf --\n" + untyped(`file("${path.module}/a.yaml")`) + "-- a/a.yaml --\n---\nusers: []\n", "a/main.tf:2:", "#cloud-config", false},
		{"dynamic", withParts("  dynamic \"part\" {\n    for_each = var.a\n    content {\n      content = yamlencode(part.value)\n    }\n  }\n"), "main.tf:4:", "#cloud-config", false},
		{"JSON", "-- main.tf.json --\n" + `{"data": {"cloudinit_config": {"boot": {"part": [{"content_type": "text/jinja2", "content": "users: []"}]}}}}`, "must start", `"#cloud-config\nusers: []"`, false},
		{name: "script without #!", files: untyped(`"apt-get update"`), want: "drops"},
		{name: "manifest", files: untyped(`yamlencode({ apiVersion = "v1" })`), want: "drops"},
		{name: "Jinja without its line", files: withParts(part("text/jinja2", `"#cloud-config\nhostname: {{ v1.region }}"`)), want: "must start"},

		{name: "empty", files: withParts(part("", `""`) + part("", `" \n"`) + part("", "yamlencode({})"))},
		{name: "unknown start", files: withParts(part("", `"${var.a}\na: 1"`) + part("", `"#cloud${var.a}"`) + part("", "var.a") + part("", `file("gone")`))},
		{name: "directive", files: untyped(template) + "-- boot.tftpl --\n%{ if a }a: 1%{ endif }\n"},
		{name: "header before yamlencode", files: withParts(part("", `"#cloud-config\n${yamlencode(var.a)}"`) + part("", `join("\n", ["#cloud-config", yamlencode(var.a)])`))},
		{name: "other markers", files: withParts(part("", `"#include\nhttps://example.com"`) + part("", `"#cloud-boothook\na"`) + part("", `"## template:jinja\na"`))},
		{name: "Windows", files: withParts(part("", `"<powershell>a</powershell>"`)+part("", `"#ps1_sysnative\na"`)+part("", `file("a.ps1")`)) + "-- a.ps1 --\nGet-Date\n"},
		{name: "unknown type", files: withParts("  part {\n    content_type = var.a\n    content = \"a: 1\"\n  }\n")},
		{name: "part handler", files: withParts(part("text/part-handler", "var.a") + part("text/mine", `"#!/bin/sh"`) + part("", `"a"`))},
		{name: "part handler by its first line", files: withParts(part("text/mine", `"#!/bin/sh"`) + part("", `"#part-handler\n"`))},
	})
}

func TestUserDataThatGoesThroughNoConfig(t *testing.T) {
	direct := func(value string) string { return resource("aws_instance", "user_data = "+value) }
	const drops = "main.tf:2: cloud-init drops this user data"
	play(t, partRule, []scenario{
		{name: "comment above the marker", files: direct(`"# Sets up.\n#!/bin/sh\ntrue"`), want: drops},
		{name: "misspelt marker", files: direct(`"# cloud-config\nusers: []"`), want: drops},
		{name: "no marker", files: direct(`templatefile("a.yaml", var.a)`) + "-- a.yaml --\nruncmd:\n  - ${a}\n", want: drops},
		{name: "yamlencode", files: direct(`base64encode(yamlencode({ packages = var.a }))`), want: drops},
		{name: "commands", files: direct(`filebase64("a.sh")`) + "-- a.sh --\nsudo apt-get update\n", want: drops},
		{name: "template_file", files: direct("data.template_file.a.rendered") + `data "template_file" "a" { template = "runcmd: [$${a}]" }`, want: drops},
		{name: "from a caller", files: "module \"a\" {\n  boot = \"runcmd: []\"\n  source = \"./a\"\n}\n-- a/main.tf --\n" + direct("var.boot"), want: drops},

		{name: "marker", files: direct(`"\n#cloud-config\nruncmd: []"`)},
		{name: "unknown start", files: direct(`"${var.a}\nruncmd: []"`)},
		{name: "variables for the image", files: direct(`"ROLE=web\n"`)},
		{name: "MIME", files: direct(`"From nobody\nMIME-Version: 1.0\n\nruncmd: []"`)},
		{name: "k3OS", files: direct(`"write_files: []\nk3os: {}\n"`)},
		{name: "script within another format", files: direct(`"files:\n  - content: |\n      #!/bin/sh\n"`)},
		{name: "no instance", files: resource("aws_instance", "for_each = {}\n  user_data = \"runcmd: []\"")},
	})
}

func TestScriptNeedsItsInterpreterLineOnlyOnUbuntuAndDebian(t *testing.T) {
	on := func(image, content string) string {
		return withParts(part("text/x-shellscript", content)) + resource("aws_instance", "ami = "+image+"\n  user_data = "+rendered)
	}
	lookUp := func(name string) string {
		return fmt.Sprintf("data \"aws_ami\" \"ubuntu\" {\n  filter {\n    values = [%q]\n  }\n}\n", name)
	}
	const fails, found = "main.tf:3: this script fails at boot", "data.aws_ami.ubuntu.id"
	gce := "boot_disk {\n    initialize_params { image = \"ubuntu-os-cloud/ubuntu-2404-lts\" }\n  }\n  metadata = { user-data = \" #!/bin/sh\" }"
	play(t, partRule, []scenario{
		{name: "data source", files: on(found, `"true"`) + lookUp("debian-12-*"), want: fails},
		{name: "space before the line", files: on("local.a", `"\n#!/bin/sh"`) + lookUp("ubuntu/*") + "locals { a = " + found + " }", want: fails},
		{name: "no config", files: resource("google_compute_instance", gce), want: "fails at boot"},

		{name: "with the line", files: on(found, `"#!/bin/sh"`) + lookUp("ubuntu/*")},
		{name: "only the label", files: on(found, `"true"`) + lookUp("amzn2-*")},
		{name: "variable", files: on("var.a", `"true"`) + `variable "a" { default = "ubuntu" }`},
		{name: "another machine", files: on("var.a", `"true"`) + `resource "aws_instance" "b" { ami = "ubuntu" }`},
	})
}
