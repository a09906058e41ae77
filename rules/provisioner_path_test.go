package rules_test

import (
	"fmt"
	"strings"
	"testing"
)

const provisionerRule = "tfwire_provisioner_path"

// provisioning returns a resource whose provisioner has its first argument on line 3.
func provisioning(kind, arguments string) string {
	return fmt.Sprintf("resource \"terraform_data\" \"a\" {\n  provisioner %q {\n    %s\n  }\n}\n", kind, arguments)
}

func running(command string) string { return provisioning("local-exec", `command = "`+command+`"`) }

func inChild(code string) string {
	return "module \"app\" { source = \"./modules/app\" }\n-- modules/app/main.tf --\n" + code +
		"-- modules/app/site.yml --\n-- modules/app/vars.yml --\n-- modules/app/bin/run.sh --\n-- modules/app/bin/play.yml --\n"
}

func TestProvisionerPath(t *testing.T) {
	const at, play1 = "modules/app/main.tf:3: ", "ansible-playbook -i a, site.yml"
	in := func(dir, command string) string {
		return provisioning("local-exec", "command = \""+command+"\"\n    working_dir = "+dir)
	}
	play(t, provisionerRule, []scenario{
		{"playbook", inChild(running(play1)), at + `this provisioner starts in the root module's directory, so it will not find the playbook "site.yml"`, "working_dir = path.module", true},
		{"options", inChild(running("A=1 sudo ansible-playbook -u root -vv --inventory=a, -e @vars.yml ./site.yml")), `variables file "vars.yml" and the playbook`, "working_dir = path.module", true},
		{"heredoc", inChild(provisioning("local-exec", "command = <<-END\n      sleep 9\n      ansible-playbook \\\n        -i a, site.yml\n    END")), "main.tf:6:", "a, ${path.module}/site.yml", true},
		{"inventory in the root", inChild(running("ansible-playbook -i hosts site.yml")) + "-- hosts --\n", at, "-i hosts ${path.module}/site.yml", true},
		{"unknown key file", inChild(running("ansible-playbook --private-key ${var.key} site.yml")), at, "} ${path.module}/site.yml", true},
		{"ansible.cfg in the root", inChild(running(play1)) + "-- ansible.cfg --\n", at, "${path.module}/site.yml", true},
		{"program", inChild(running("./bin/run.sh now")), `the program "./bin/run.sh"`, `"${path.module}/bin/run.sh now"`, true},
		{"script", inChild(running("bash bin/run.sh")), `the script "bin/run.sh"`, "bash ${path.module}/bin/run.sh", true},
		{"script after a switch", inChild(running("bash -eux bin/run.sh")), `the script "bin/run.sh"`, "-eux ${path.module}/bin/run.sh", true},
		{"file name in a variable", inChild(running("ansible-playbook -e kubeconfig=kube.yaml site.yml")), at, "kube.yaml ${path.module}/site.yml", true},
		{"source", inChild(provisioning("file", "source = \"bin/\"\n    destination = \"site.yml\"")), at, `"${path.module}/bin/" | = "site.yml"`, true},
		{"scripts", inChild(provisioning("remote-exec", `scripts = ["bin/run.sh", "gone.sh"]`)), at, `["${path.module}/bin/run.sh", "gone.sh"]`, true},
		{"working_dir", inChild(in(`"bin"`, "ansible-playbook play.yml")), `the working directory "bin"`, `"${path.module}/bin"`, true},
		{"below working_dir", inChild(in(`"${path.module}/bin"`, play1)), "starts in working_dir", " ../site.yml", true},
		{"JSON", "module \"app\" { source = \"./app\" }\n-- app/site.yml --\n-- app/main.tf.json --\n" +
			`{"resource": {"terraform_data": {"a": {"provisioner": [{"local-exec": {"command": "ansible-playbook site.yml"}}]}}}}`, "site.yml", `"working_dir": "${path.module}"`, true},
		{name: "path in a local", files: inChild(provisioning("file", "source = local.a") + "locals { a = \"site.yml\" }\n"), want: at},
		{name: "another root has its own", files: inChild(running(play1)) + "-- b/site.yml --\n-- b/main.tf --\nmodule \"app\" { source = \"../modules/app\" }\n", want: at},
		{"many paths", "module \"m\" { source = \"./m0\" }\n" + diamond("", "", running(play1)) + "-- m40/site.yml --\n", "m40/main.tf:3:", "working_dir", true},

		{"twice", inChild(in("path.module", "ansible-playbook -i ${path.module}/hosts ${path.module}/site.yml")), at + "path.module is applied twice", `-i hosts site.yml"`, true},
		{"twice in a program", inChild(in("path.module", "${path.module}/bin/run.sh")), "twice", `"./bin/run.sh"`, true},
		{"twice below", inChild(in(`"${path.module}/bin"`, "ansible-playbook ${path.module}/bin/play.yml -e @${path.module}/vars.yml")), "twice", " play.yml -e @../vars.yml", true},
		{"twice with an unknown name", inChild(in("path.module", "sh ${path.module}/${var.name}")), "twice", `"sh ${var.name}"`, true},
		{"twice in a redirect", inChild(in("path.module", "echo a > ${path.module}/log")), "twice", `> log"`, true},
		{name: "twice in a directory that the command makes", files: inChild(in("path.module", "mkdir -p ${path.module}/a; echo a > ${path.module}/a/log"))},
		{name: "twice in a root", files: "provider \"aws\" {}\n" + in("path.module", "ansible-playbook ${path.module}/gone.yml")},
		{name: "twice in a sibling, which cancels out", files: "-- live/main.tf --\nmodule \"app\" { source = \"../app\" }\n-- app/site.yml --\n-- app/main.tf --\n" + in("path.module", "ansible-playbook ${path.module}/site.yml")},
		{name: "twice but absolute", files: inChild(in("path.module", "ansible-playbook ${abspath(path.module)}/site.yml"))},
		{name: "twice as text", files: inChild(in("path.module", "echo ${path.module}/site.yml"))},

		{name: "in the root", files: inChild(running(play1)) + "-- site.yml --\n"},
		{name: "nowhere", files: inChild(running("ansible-playbook gone.yml"))},
		{name: "anchored", files: inChild(running("ansible-playbook ${path.module}/site.yml ${path.root}/vars.yml"))},
		{name: "tested for", files: inChild(running("if [[ -f site.yml ]]; then " + play1 + "; else ansible-playbook ${path.module}/site.yml; fi"))},
		{name: "cd", files: inChild(running("cd ${path.module} && " + play1))},
		{name: "shell variable", files: inChild(running("ansible-playbook $DIR/site.yml"))},
		{name: "interpreter", files: inChild(provisioning("local-exec", "command = \""+play1+"\"\n    interpreter = [\"./wrap\"]"))},
		{name: "unknown working_dir", files: inChild(in("var.dir", play1))},
		{name: "not relative", files: inChild(running("ansible-playbook /site.yml ~/site.yml acme.web.site"))},
		{name: "remote", files: inChild(provisioning("remote-exec", `inline = ["`+play1+`"]`)) + "-- modules/app/b.tf --\n" + "resource \"terraform_data\" \"b\" {\n  provisioner \"local-exec\" {\n    command = \"ssh a " + play1 + "\"\n  }\n}\n"},
		{name: "written by local_file", files: inChild(running(play1) + resource("local_file", `filename = "${path.root}/site.yml"`))},
		{name: "written under an unknown name", files: inChild(running(play1) + resource("local_file", `filename = "${var.name}.yml"`))},
		{name: "written by a redirect", files: inChild(running("envsubst < ${path.module}/site.yml > site.yml; " + play1))},
		{name: "copied", files: inChild(running("cp -r ${path.module}/* . && " + play1))},
		{name: "Git-ignored", files: inChild(running(play1)) + "-- .gitignore --\n/site.yml\n"},
		{name: "no caller", files: in(`"bin"`, play1) + "-- site.yml --\n-- bin/a --\n"},
		{name: "does not parse", files: inChild(running(play1 + " '"))},
		{name: "in the Terragrunt unit", files: "-- live/terragrunt.hcl --\nterraform {\n  source = \"..//stack\"\n}\n-- live/site.yml --\n-- stack/main.tf --\nmodule \"app\" { source = \"./app\" }\n-- stack/app/site.yml --\n-- stack/app/main.tf --\n" + running(play1)},
	})
}

func TestInventoryComma(t *testing.T) {
	given := func(value string) string { return running("ansible-playbook " + value + " site.yml") }
	play(t, provisionerRule, []scenario{
		{"self", given("-i ${self.public_ip}"), "main.tf:3: ansible-playbook takes self.public_ip", "${self.public_ip}, site", true},
		{"quoted", given(`--inventory=\"${aws_instance.a[count.index].private_ip}\"`), "main.tf:3:", `private_ip},\"`, true},
		{"nested", given("-i '${libvirt_domain.a.network_interface.0.addresses.0}'"), "main.tf:3:", "addresses.0},'", true},
		{"element", given("-i ${element(aws_instance.a.*.public_ip, 0)}"), "aws_instance.a.public_ip", "0)}, site", true},
		{"literal", given("-i 192.0.2.1"), "192.0.2.1", "192.0.2.1, site", true},
		{"local", given("-i ${local.ip}") + "locals { ip = hcloud_server.a.ipv4_address }\n", "main.tf:3:", "${local.ip}, site", true},
		{"format", provisioning("local-exec", `command = format("ansible-playbook -i %s site.yml", self.access_ip_v4)`), "main.tf:3:", "-i %s, site", true},
		{"after ssh and cd", running("cd a; ssh -i ${var.key} a; ansible-playbook -i ${self.public_ip} site.yml"), "main.tf:3:", "${var.key} a | ip}, site", true},
		{"JSON", "-- main.tf.json --\n" + `{"resource": {"aws_instance": {"a": {"provisioner": {"local-exec": {"command": "A=\"b\" ansible-playbook -i ${self.public_ip} a.yml"}}}}}}`,
			"self.public_ip", "${self.public_ip}, a.yml", true},
		{"each of a resource", strings.Replace(given("-i ${each.value.public_ip}"), "\n", "\n  for_each = aws_instance.a\n", 1), "main.tf:4:", "public_ip}, site", true},
		{name: "joined", files: given(`-i ${join(",", aws_instance.a[*].public_ip)}`)},
		{name: "comma", files: given("-i ${self.public_ip}, -i '192.0.2.1,192.0.2.2'")},
		{name: "variables", files: given("-i ${var.public_ip} -i ${each.value.ip} -i ${module.a.public_ip} -i $IP")},
		{name: "files", files: given("-i hosts.ini -i ${local_file.a.filename} -i ${self.public_ip}.ini")},
		{name: "file named after the address", files: running("echo a > ${self.public_ip}; ansible-playbook -i ${self.public_ip} a.yml")},
		{name: "file named as an address", files: given("-i 192.0.2.1") + "-- 192.0.2.1 --\n"},
		{name: "another program", files: running("ping -i 192.0.2.1")},
	})
}
