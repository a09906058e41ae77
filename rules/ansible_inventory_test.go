package rules_test

import (
	"testing"

	"github.com/tfwire/tfwire/internal/check"
	"github.com/tfwire/tfwire/internal/testkit/cases"
)

const (
	inventoryRule = "tfwire_ansible_inventory"
	host          = "terraform {\n  required_providers {\n    ansible = { source = \"ansible/ansible\" }\n  }\n}\nresource \"ansible_host\" \"a\" {}\n"
	fromProvider  = "plugin: cloud.terraform.terraform_provider\n"
	fromState     = "plugin: cloud.terraform.terraform_state\n"
	backend       = "backend_type: s3\nbackend_config: {bucket: a}\n"
	declared      = "-- requirements.yml --\ncollections:\n  - cloud.terraform\n"
	inventory     = host + "-- inventory.yml --\n" + fromProvider
)

func TestUndeclaredCollection(t *testing.T) {
	const want, listed = "inventory.yml:1: nothing in the repository declares", inventory + "-- requirements.yml --\n"
	play(t, inventoryRule, []scenario{
		{"names", listed + "---\ncollections: # ours\n  # for mounts\n  - name: ansible.posix\n", want, "# ours\n  - name: cloud.terraform\n  # for mounts", true},
		{"strings", listed + "roles: []\ncollections:\n- ansible.posix\n", want, "collections:\n- cloud.terraform\n- ansible.posix", true},
		{"flow", listed + "collections: [ansible.posix]\n", want, "[cloud.terraform, ansible.posix]", true},
		{"empty", listed + "collections:\nroles: []\n", want, "collections:\n  - name: cloud.terraform\nroles", true},
		{"only in a comment", listed + "collections: []\n# - cloud.terraform\n", want, "[cloud.terraform]", true},
		{"nearest list", inventory + "-- collections/requirements.yml --\ncollections: [a.b]\n-- roles/a/meta/requirements.yml --\ncollections: [c.d]\n", want, "[cloud.terraform, a.b] | [c.d]", true},
		{"list of another project", inventory + "-- other/requirements.yml --\ncollections: []\n", want, "[cloud.terraform]", false},
		{name: "no list", files: inventory, want: want},
		{name: "a play's keyword", files: inventory + "-- site.yml --\n- hosts: all\n  collections:\n    - cloud.terraform\n", want: want},

		{name: "name", files: listed + "collections:\n  - name: \"cloud.terraform\"\n"},
		{name: "Git", files: listed + "collections:\n  - name: https://github.com/ansible-collections/cloud.terraform.git\n    type: git\n"},
		{name: "galaxy.yml", files: inventory + "-- a/galaxy.yml --\ndependencies:\n  cloud.terraform: '*'\n"},
		{name: "execution environment", files: inventory + "-- execution-environment.yml --\ndependencies:\n  galaxy:\n    collections: [cloud.terraform]\n"},
		{name: "vendored", files: inventory + "-- .gitignore --\ncollections\n-- collections/ansible_collections/cloud/terraform/MANIFEST.json --\n"},
		{name: "script", files: inventory + "-- Makefile --\nsetup:\n\tansible-galaxy collection install cloud.terraform:4.0.0\n"},
		{name: "CI", files: inventory + "-- .github/workflows/a.yml --\nrun: ansible-galaxy collection install cloud.terraform\n"},
		{name: "requirements from a template", files: listed + "collections:\n  - {{ name }}\n"},
		{name: "no inventory", files: host + "resource \"ansible_playbook\" \"a\" {}\n-- requirements.yml --\ncollections: []\n"},
	})
}

func TestAnsibleInventory(t *testing.T) {
	const machine = "resource \"aws_instance\" \"a\" {}\n" + declared
	const state, cfg = machine + "-- terraform_state.yml --\n" + fromState, inventory + declared + "-- ansible.cfg --\n[inventory]\n"
	const skipping, child = fromProvider + "search_child_modules: false\n", "module \"a\" { source = \"./a\" }\n"
	play(t, inventoryRule, []scenario{
		{name: "unknown option", files: inventory + "# é\n\"projet_path\": .\nstrict: true\n" + declared, want: `inventory.yml:3: cloud.terraform.terraform_provider has no option "projet_path" | inventory.yml:4:`},
		{name: "inherited options", files: state + backend + "compose: {}\ngroups: {}\nkeyed_groups: []\nstrict: no\nleading_separator: no\nuse_extra_vars: no\n"},
		{name: "anchors", files: state + "x-base: &base\n  backend_type: s3\n<<: *base\n"},
		{name: "other plugin", files: host + "-- inventory.yml --\nplugin: amazon.aws.aws_ec2 # not cloud.terraform.terraform_state\nregions: []\n"},
		{name: "ignore comment", files: inventory + "# tflint-ignore: tfwire_ansible_inventory\nmine: 1\n" + declared},

		{name: "name", files: machine + "-- prod.yaml --\n" + fromState + backend, want: `prod.yaml:1: cloud.terraform.terraform_state will not read a file named "prod.yaml"`},
		{name: "no backend", files: state, want: "needs backend_type, and backend_config or"},
		{name: "no backend settings", files: state + "backend_type: s3\n", want: "needs backend_config or"},
		{name: "backend files", files: state + "backend_type: s3\nbackend_config_files: [/a]\n"},
		{name: "prefixed name", files: machine + "-- aws.terraform_state.yaml --\n" + fromState + backend},
		{name: "templates", files: machine + "-- inventory.yml --\n" + fromState + "a: \"{{ b }}\"\n-- hosts.yml --\n" + fromState + "a: ${b}\n-- hosts.yml.j2 --\n" + fromState},
		{name: "broken", files: host + "-- inventory.yml --\n" + fromProvider + "a: [\n"},

		{name: "not enabled", files: cfg + "enable_plugins = ini, yaml ; auto\n", want: "inventory.yml:1: ansible.cfg enables neither"},
		{name: "not enabled from above", files: host + declared + "-- inventories/a.yml --\n" + fromProvider + "-- ansible.cfg --\n[defaults]\ninventory=./inventories\n[inventory]\nenable_plugins: ini\n", want: "enables neither"},
		{name: "settings of another inventory", files: host + declared + "-- inventories/a.yml --\n" + fromProvider + "-- ansible.cfg --\n[inventory]\nenable_plugins = ini\n"},
		{name: "auto", files: cfg + "enable_plugins = ini,\n  ansible.builtin.auto\n"},
		{name: "enabled by name", files: cfg + "enable_plugins=cloud.terraform.terraform_provider\n"},
		{name: "no list of plugins", files: cfg + "#enable_plugins = ini\n[other]\nenable_plugins = ini\n"},

		{"hidden hosts", child + declared + "-- inventory.yml --\n" + skipping + "-- a/main.tf --\n" + host, "inventory.yml:2: this inventory is empty", "search_child_modules: true\n", true},
		{"hidden in a project", declared + "-- tf/main.tf --\n" + child + "-- ansible/a.yml --\n" + skipping + "project_path: [../tf]\n-- tf/a/main.tf --\n" + host, "ansible/a.yml:2:", ": true", true},
		{name: "hosts in the root", files: child + host + declared + "-- inventory.yml --\n" + skipping + "-- a/main.tf --\n" + host},
		{name: "hosts of another project", files: child + declared + "-- inventory.yml --\n" + skipping + "project_path: b\n-- a/main.tf --\n" + host + "-- b/main.tf --\n" + host},
		{name: "searched by default", files: child + declared + "-- inventory.yml --\n" + fromProvider + "-- a/main.tf --\n" + host},
	})
}

func TestInventoryBelongsToTheModuleThatLeadsToIt(t *testing.T) {
	dir := cases.Unpack(t, treeOf("-- terraform/main.tf --\n"+host+"-- dns/main.tf --\nresource \"aws_route53_zone\" \"a\" {}\n"+
		"-- deploy/prod/a.yml --\n"+fromProvider+"mine: 1\n-- setup/install.sh --\nansible-galaxy collection install cloud.terraform\n"))
	const want = `deploy/prod/a.yml:2: cloud.terraform.terraform_provider has no option`
	for _, path := range []string{".", "terraform", "terraform/main.tf", "deploy/prod/a.yml"} {
		expect(t, inventoryRule, requestFor(dir, path), want)
	}
	expect(t, inventoryRule, check.Request{WorkDir: dir, Dirs: requestFor(dir, "terraform").Paths, Alone: true}, want)
	expect(t, inventoryRule, requestFor(dir, "dns"), "")
}

func TestPlaybookResource(t *testing.T) {
	run := func(arguments, hosts string) string {
		return resource("ansible_playbook", "playbook = \"${path.module}/a.yml\"\n  "+arguments) + requiring("ansible/ansible") +
			"-- a.yml --\n- hosts: " + hosts + "\n"
	}
	const box, idle = `name = "box.example.com"`, "main.tf:2: no play targets the host"
	play(t, "tfwire_ansible_inventory", []scenario{
		{name: "another group", files: run(box+"\n  groups = [\"db\"]", "web:&db\n- hosts: [cache, proxy*]"), want: "is for cache, proxy* and web"},
		{name: "an address", files: run("name = aws_instance.a.public_ip", "web"), want: idle},
		{name: "group of a host", files: run("name = var.a", "web") + "-- host.tf --\n" + resource("ansible_host", `groups = ["web"]`), want: idle},

		{name: "default group", files: run(box, "default")},
		{name: "unknown name", files: run("name = var.a", "web")},
		{name: "pattern for an address", files: run("name = aws_instance.a.public_ip", "10.*")},
		{name: "unknown groups", files: run(box+"\n  groups = [var.a]", "web")},
		{name: "one play of two", files: run(box, "web\n- hosts: box*")},
		{name: "localhost", files: run(box, "web\n- hosts: localhost")},
		{name: "all but some", files: run(box, `"!web"`)},
		{name: "regular expression", files: run(box, "~b.x")},
		{name: "import", files: run(box, "web\n- import_playbook: b.yml")},
		{name: "wrapper", files: run(box+"\n  ansible_playbook_binary = \"./run\"", "web")},
		{name: "no instance", files: run(box+"\n  count = 0", "web")},
	})
}
