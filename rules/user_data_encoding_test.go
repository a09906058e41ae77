package rules_test

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tfwire/tfwire/internal/testkit/cases"
	"github.com/tfwire/tfwire/internal/testkit/engines"
)

const (
	userDataRule = "tfwire_user_data_encoding"
	rendered     = "data.cloudinit_config.boot.rendered"
	bothOff      = "  gzip          = false\n  base64_encode = false\n"
)

func config(flags string) string {
	return "\ndata \"cloudinit_config\" \"boot\" {\n" + flags + "  part {\n    content = \"#cloud-config\\npackages: [nginx]\\n\"\n  }\n}\n"
}

// A form is one way to have an encoding.
type form struct{ name, flags, value string }

var forms = []form{
	{"plain", bothOff, rendered},
	{"base64", "  gzip = false\n", rendered},
	{"gzip", "", rendered},
	{"twice", "", "base64encode(" + rendered + ")"},
	{"plain", "  gzip = false\n", "base64decode(" + rendered + ")"},
	{"base64", bothOff, "base64encode(" + rendered + ")"},
	{"gzip", bothOff, "base64gzip(" + rendered + ")"},
}

type consumer struct{ source, resourceType, body, reads string }

func (c consumer) with(f form) string {
	return fmt.Sprintf("resource %q \"vm\" {\n  %s\n}\n", c.resourceType, fmt.Sprintf(c.body, f.value)) + config(f.flags)
}

var (
	launchTemplate = consumer{"hashicorp/aws", "aws_launch_template", "user_data = %s", "base64 gzip"}
	droplet        = consumer{"digitalocean/digitalocean", "digitalocean_droplet", "user_data = %s", "plain"}
	computeEngine  = consumer{"hashicorp/google", "google_compute_instance", "metadata = {\n    user-data = %s\n  }", "plain"}
)

func vsphere(label, reads string) consumer {
	return consumer{"vmware/vsphere", "vsphere_virtual_machine", "extra_config = {\n    \"guestinfo.userdata\" = %s\n    \"guestinfo.userdata.encoding\" = \"" + label + "\"\n  }", reads}
}

func TestEachConsumerReadsItsEncodingsAndIsMendedForTheOthers(t *testing.T) {
	const either, encoded, profile = "plain base64 gzip", "base64 gzip", "os_profile {\n    custom_data = %s\n  }"
	for i, c := range []consumer{
		launchTemplate, droplet, computeEngine,
		{"hashicorp/aws", "aws_instance", "user_data = %s", either},
		{"hashicorp/aws", "aws_instance", "user_data_base64 = %s", encoded},
		{"hashicorp/aws", "aws_launch_configuration", "user_data = %s", either},
		{"hashicorp/aws", "aws_launch_configuration", "user_data_base64 = %s", encoded},
		{"hashicorp/azurerm", "azurerm_linux_virtual_machine", "custom_data = %s", encoded},
		{"hashicorp/azurerm", "azurerm_windows_virtual_machine_scale_set", "user_data = %s", encoded},
		{"hashicorp/azurerm", "azurerm_orchestrated_virtual_machine_scale_set", profile, encoded},
		{"hashicorp/azurerm", "azurerm_virtual_machine", profile, either},
		{"hashicorp/google", "google_compute_instance_template", `metadata = { "user-data" = %s, "user-data-encoding" = "base64" }`, encoded},
		{"terraform-provider-openstack/openstack", "openstack_compute_instance_v2", "user_data = %s", either},
		{"hashicorp/vsphere", "vsphere_virtual_machine", `extra_config = { "guestinfo.userdata" = %s }`, "plain"},
		vsphere("base64", "base64"), vsphere("b64", "base64"), vsphere("gzip+base64", encoded), vsphere("gz+b64", encoded),
		{"hetznercloud/hcloud", "hcloud_server", "user_data = %s", either},
		{"oracle/oci", "oci_core_instance", "metadata = { user_data = %s }", encoded},
		{"dmacvicar/libvirt", "libvirt_cloudinit_disk", "user_data = %s", "plain"},
	} {
		t.Run(fmt.Sprint(i, c.resourceType), func(t *testing.T) {
			t.Parallel()
			for _, f := range forms {
				dir := cases.Unpack(t, treeOf(c.with(f)+requiring(c.source)))
				found, _ := findingsOf(t, userDataRule, requestFor(dir, "."))
				if reads := slices.Contains(strings.Fields(c.reads), f.name); reads != (len(found) == 0) {
					t.Fatalf("%v draws %d findings", f, len(found))
				} else if !reads {
					applyFixes(t, userDataRule, dir)
					expect(t, userDataRule, requestFor(dir, "."), "")
				}
			}
		})
	}
}

func resource(resourceType, body string) string {
	return fmt.Sprintf("resource %q \"vm\" {\n  %s\n}\n", resourceType, body)
}

func TestUserDataEncoding(t *testing.T) {
	template := func(value string) string { return resource("aws_launch_template", "user_data = "+value) }
	gce := func(metadata string) string { return resource("google_compute_instance", "metadata = "+metadata) }
	call := func(name, value string) string {
		return fmt.Sprintf("module %q {\n  source = \"./vm\"\n  boot   = %s\n}\n", name, value)
	}
	const child, refused = "-- vm/main.tf --\nvariable \"boot\" {}\n", "aws_launch_template.vm.user_data gets plain text"
	const jsonConfig = `"data": {"cloudinit_config": {"boot": {%s"part": [{"content": "#!/bin/sh"}]}}}`
	inJSON := func(flags, resources string) string {
		return "-- main.tf.json --\n{" + fmt.Sprintf(jsonConfig, flags) + ",\n\"resource\": " + resources + "}\n"
	}
	play(t, userDataRule, []scenario{
		{"gzip by default", config("  base64_encode = false\n") + template(rendered), "main.tf:3: data.cloudinit_config.boot has gzip without", "gzip          = false | base64encode(", true},
		{"unless a variable is set", config(bothOff) + template("var.own != null ? var.own : "+rendered), refused, "base64_encode = true", false},
		{"the variable needs the step", config("") + resource("azurerm_linux_virtual_machine", "custom_data = base64encode(coalesce(var.own, "+rendered+"))"),
			"twice", bothOff + " | base64encode(coalesce(", false},
		{name: "decoded if it can be", files: config("") + call("a", rendered) + child + resource("aws_instance", "user_data = try(base64decode(var.boot), var.boot)")},
		{"gzip written", config("  gzip          = true\n  base64_encode = false\n"), "main.tf:4:", bothOff, false},
		{"template provider", `data "template_cloudinit_config" "a" { base64_encode = false }`, "main.tf:1:", "gzip", true},
		{"resource form", resource("cloudinit_config", "base64_encode = local.off") + "locals { off = false }", "main.tf:2:", "gzip", true},
		{name: "gzip off alone", files: config("  gzip = false\n")},
		{name: "flags from variables", files: config("  gzip = var.gzip\n  base64_encode = false\n") + template(rendered)},
		{name: "another provider of that name", files: config(bothOff) + template(rendered) + requiring("acme/aws")},
		{name: "another cloudinit", files: config("  base64_encode = false\n") + requiring("acme/cloudinit")},
		{"local name", config(bothOff) + resource("aws_launch_template", "provider = cloud\n  user_data = "+rendered) +
			"terraform {\n  required_providers {\n    cloud = { source = \"hashicorp/aws\" }\n  }\n}\n", refused, "base64encode(", true},
		{"locals", config(bothOff) + template("local.b") + "locals {\n  a = " + rendered + "\n  b = \"${local.a}\"\n}\n", refused, "base64encode(local.b)", true},
		{"encoded in a local", config("") + template("local.a") + "locals {\n  a = base64encode(" + rendered + ")\n}\n", "twice over", "a = " + rendered, false},
		{"member of a local", config(bothOff) + template("local.a.web") + "locals {\n  a = { web = " + rendered + " }\n}\n", refused, "base64encode(local.a.web)", true},
		{"instances", config("  count = 2\n"+bothOff) + template("data.cloudinit_config.boot[count.index].rendered"), refused, "base64encode(data", true},
		{"may be null", config(bothOff) + template("one(data.cloudinit_config.boot[*].rendered)"), refused, "base64_encode = true", false},
		{"optional", config(bothOff) + template("var.on ? "+rendered+" : null"), refused, "base64_encode = true", false},
		{name: "choice of encodings", files: config(bothOff) + template("var.encode ? base64encode("+rendered+") : "+rendered)},
		{name: "within a template", files: config(bothOff) + template(`"a${`+rendered+`}"`)},
		{name: "locals in a loop", files: config(bothOff) + template("local.a") + gce("local.a") + "locals {\n  a = local.b\n  b = base64encode(local.a)\n}\n"},
		{"decoded gzip", config("") + resource("aws_instance", "user_data = base64decode("+rendered+")"), "base64decode fails", "user_data = " + rendered, true},
		{"shared with a reader", config("  gzip = false\n") + template(rendered) + resource("digitalocean_droplet", "user_data = "+rendered), "droplet", "base64decode(", false},
		{name: "gzip shared with a reader", files: config("") + template(rendered) + resource("digitalocean_droplet", "user_data = "+rendered), want: "droplet"},

		{"input", call("vm", rendered) + config(bothOff) + child + template("var.boot"), "main.tf:3: " + refused, "boot   = base64encode(", false},
		{"child encodes", call("vm", rendered) + config("") + child + template("base64encode(var.boot)"), "main.tf:3:", bothOff + " | base64encode(var.boot)", false},
		{"one caller of two", call("a", "base64encode("+rendered+")") + call("b", rendered) + config(bothOff) + child + template("var.boot"), "main.tf:7:", "user_data = var.boot", false},
		{"output", template("module.vm.out") + call("vm", `""`) + child + config(bothOff) + `output "out" { value = ` + rendered + " }", "main.tf:2: " + refused, "base64encode(module.vm.out)", true},
		{name: "each call has its own input", files: template("module.a.out") + call("a", `"eA=="`) + call("b", rendered) + config(bothOff) + child + `output "out" { value = var.boot }`},
		{name: "child chooses the argument", files: call("vm", rendered) + config(bothOff) + child +
			resource("aws_instance", "user_data = var.encoded ? null : var.boot\n  user_data_base64 = var.encoded ? var.boot : null")},
		{name: "child chooses the resource", files: call("vm", rendered) + config(bothOff) + child +
			resource("aws_instance", "count = var.single\n  user_data = var.boot") + resource("aws_launch_template", "count = 1 - var.single\n  user_data = var.boot")},
		{"many paths", "module \"m\" {\n  source = \"./m0\"\n  boot   = " + rendered + "\n}\n" + config(bothOff) +
			diamond("boot = var.boot", `output "out" { value = module.a.out }`+"\n"+resource("aws_instance", "user_data = module.b.out"), template("var.boot")+`output "out" { value = var.boot }`),
			"main.tf:3: " + refused, "boot   = base64encode(", false},

		{"label", computeEngine.with(forms[2]), `without a "user-data-encoding" key`, `    user-data-encoding = "base64"`, false},
		{"merged maps", config("") + gce("merge(local.common, { user-data = "+rendered+" })") + "locals {\n  common = { a = 1 }\n}\n", "ignores", `, user-data-encoding = "base64" })`, false},
		{name: "label in a merged map", files: config("") + gce("merge(local.common, { user-data = "+rendered+" })") + "locals {\n  common = { user-data-encoding = \"base64\" }\n}\n"},
		{name: "unknown map", files: config("") + gce("merge(var.metadata, { user-data = "+rendered+" })")},
		{name: "unknown key", files: config("") + gce("{ user-data = "+rendered+", (var.key) = 1 }")},
		{name: "unknown label", files: config("") + gce("{ user-data = "+rendered+", user-data-encoding = var.encoding }")},

		{"JSON flags", inJSON(`"base64_encode": false, `, "{}"), "gzip without base64", `"gzip": false`, true},
		{"JSON block", inJSON("", `{"azurerm_virtual_machine": {"vm": {"os_profile": {"custom_data": "${base64encode(`+rendered+`)}"}}}}`), "twice", `"${` + rendered + `}"`, false},
		{"JSON map", inJSON("", `{"google_compute_instance": {"vm": {"metadata": {"user-data": "${`+rendered+`}"}}}}`), "ignores", `"user-data-encoding": "base64"`, false},
		{"JSON escapes", inJSON(`"gzip": false, "base64_encode": false, `, `{"aws_launch_template": {"vm": {"user_data": "${data.cloudinit_config.boot[\"a\"].rendered}"}}}`),
			refused, `"${base64encode(data.cloudinit_config.boot[\"a\"].rendered)}"`, true},
	})
}

// decodeAs does to user data what the consumer's API and cloud-init do under a label.
func decodeAs(data []byte, label string) ([]byte, error) {
	if label == "" {
		return data, nil
	}
	data, err := base64.StdEncoding.DecodeString(string(data))
	if err != nil || label == "base64 without gzip" || !bytes.HasPrefix(data, []byte{0x1f, 0x8b}) {
		return data, err
	}
	reader, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(reader)
}

// The consumers need accounts, so an output takes the place of each: it gets the very expression that the consumer has.
func TestFixedUserDataDecodesWithTheRealProvider(t *testing.T) {
	rawGzip := form{"refused", "  base64_encode = false\n", rendered}
	trials := []struct {
		consumer
		form
	}{
		{droplet, rawGzip}, {launchTemplate, rawGzip}, {launchTemplate, forms[0]}, {launchTemplate, forms[3]},
		{droplet, forms[2]}, {droplet, forms[3]}, {computeEngine, forms[2]}, {computeEngine, forms[3]},
		{vsphere("base64", ""), forms[2]}, {vsphere("base64", ""), forms[0]},
	}
	value, labelled := regexp.MustCompile(`(?m)user.?data"?\s*= (.*)$`), regexp.MustCompile(`encoding"?\s*= "(.*)"`)
	labels, broken, tree := map[string]string{}, cases.Tree{}, cases.Tree{}
	add := func(name string, c consumer, code string) {
		if c.source == launchTemplate.source {
			labels[name] = "base64"
		} else if label := labelled.FindStringSubmatch(code); label != nil {
			labels[name] = label[1]
		}
		if c.resourceType == "vsphere_virtual_machine" && labels[name] == "base64" {
			labels[name] = "base64 without gzip"
		}
		_, block, _ := strings.Cut(code, "\ndata ")
		tree[name+"/main.tf"] = "data " + block + fmt.Sprintf("output \"out\" { value = %s }\n", value.FindStringSubmatch(code)[1])
		tree["main.tf"] += fmt.Sprintf("module %[1]q { source = \"./%[1]s\" }\noutput %[1]q { value = base64encode(module.%[1]s.out) }\n", name)
	}
	for i, trial := range trials {
		before := trial.with(trial.form)
		if trial.form == rawGzip {
			broken["main.tf"] = config(trial.flags)
		} else {
			add(fmt.Sprint("before", i), trial.consumer, before)
		}
		dir := cases.Unpack(t, treeOf(before+requiring(trial.source)))
		applyFixes(t, userDataRule, dir)
		add(fmt.Sprint("after", i), trial.consumer, cases.ReadTree(t, dir)["main.tf"])
	}

	refusing := engines.Open(t, cases.Terraform, cases.Unpack(t, broken), "hashicorp/cloudinit")
	refusing.Run("init")
	if output, status := refusing.Try("validate"); status == 0 || !strings.Contains(output, "base64_encode") {
		t.Errorf("the provider takes gzip without base64:\n%s", output)
	}
	engine := engines.Open(t, cases.Terraform, cases.Unpack(t, tree), "hashicorp/cloudinit")
	engine.Run("init")
	outputs := regexp.MustCompile(`(?m)^(\w+) = "(.*)"$`).FindAllStringSubmatch(engine.Run("apply", "-auto-approve", "-no-color"), -1)
	if len(outputs) != len(tree)-1 {
		t.Fatalf("%d outputs for %d modules", len(outputs), len(tree)-1)
	}
	for _, output := range outputs {
		data, _ := base64.StdEncoding.DecodeString(output[2])
		data, err := decodeAs(data, labels[output[1]])
		read := err == nil && bytes.HasPrefix(data, []byte("Content-Type: multipart/mixed")) && bytes.Contains(data, []byte("packages: [nginx]"))
		if read != strings.HasPrefix(output[1], "after") {
			t.Errorf("%s decodes to %.60q, %v:\n%s", output[1], data, err, tree[output[1]+"/main.tf"])
		}
	}
}

func TestEncodingOfUserDataThatGoesThroughNoConfig(t *testing.T) {
	template := func(value string) string { return resource("aws_launch_template", "user_data = "+value) }
	gce := func(value string) string {
		return resource("google_compute_instance", "metadata = { user-data = "+value+" }")
	}
	call := func(count string) string {
		return "module \"a\" {\n  source = \"./a\"\n  count = " + count + "\n  boot = \"#!/bin/sh\"\n}\n-- a/main.tf --\n"
	}
	const refused, script = "gets plain text, which the API refuses", "-- a.sh --\n#!/bin/sh\necho ${a}\n"
	play(t, userDataRule, []scenario{
		{"heredoc", template("<<-END\n    #!/bin/sh\n  END"), refused, "base64encode(<<-END | END\n  )", true},
		{"template", template(`templatefile("a.sh", var.a)`) + script, refused, "base64encode(templatefile(", true},
		{"for Windows", template(`"<powershell>${var.a}</powershell>"`), refused, `base64encode("<powershell>`, true},
		{"template_file", template("data.template_file.a.rendered") + `data "template_file" "a" { template = file("a.sh") }` + "\n" + script, refused, "base64encode(data", true},
		{"from a caller", call("1") + template("var.boot"), refused, `base64encode("#!`, false},
		{"twice", template(`base64encode(filebase64("a.sh"))`) + script, "twice over", `user_data = filebase64("a.sh")`, false},
		{"stored encoded", template(`base64encode(file("a"))`) + "-- a --\nIyEvYmluL3NoCnRydWUK\n", "twice over", `user_data = file("a")`, false},
		{"without its label", gce(`filebase64("a.sh")`) + script, "ignores at boot", "user-data-encoding", false},
		{name: "JSON", files: "-- main.tf.json --\n" + `{"resource": {"aws_launch_template": {"a": {"user_data": "#!/bin/sh ${var.a}"}}}}`, want: refused},

		{name: "may be base64", files: template(`"IyEv${var.a}"`)},
		{name: "missing file", files: template(`file("gone")`)},
		{name: "another reader", files: gce(`base64encode(jsonencode({ ignition = {} }))`)},
		{name: "call with no instance", files: call("0") + template("var.boot") + resource("aws_instance", `user_data_base64 = "#!/bin/sh"`)},
	})
}
