package rules_test

import (
	"path/filepath"
	"testing"

	"github.com/tfwire/tfwire/internal/check"
	"github.com/tfwire/tfwire/internal/testkit/cases"
	"github.com/tfwire/tfwire/internal/vfs"
)

// FuzzHandOffs puts one expression wherever a hand-off rule follows a value.
func FuzzHandOffs(f *testing.F) {
	for _, seed := range []string{
		"base64encode(" + rendered + ")", "{ user-data = one(data.cloudinit_config.boot[*].rendered) }", "yamlencode(var.a)", "<<-A\n  a: 1\n  A",
		`"ansible-playbook -i ${self.public_ip} -e@vars.yml site.yml"`, `"${path.module}/bin"`, `["bin/run.sh"]`, quoted, `jsonencode({ private_key = local.a.b })`,
	} {
		f.Add(seed)
	}
	dir := cases.Unpack(f, treeOf(inChild("")))
	path := filepath.Join(dir, "modules", "app", "main.tf")
	f.Fuzz(func(t *testing.T, value string) {
		code := "locals {\n  a = " + value + "\n}\n" + withParts(part("", value)) + provider("google", "credentials = "+value) +
			resource("digitalocean_droplet", "user_data = "+value) + resource("google_compute_instance", "metadata = "+value) +
			provisioning("local-exec", "command = "+value) + provisioning("remote-exec", "scripts = "+value) +
			provisioning("local-exec", "working_dir = path.module\ncommand = "+value) + provisioning("local-exec", "command = \"sh bin/run.sh\"\nworking_dir = "+value)
		request := requestFor(dir, ".")
		request.Overlay, request.Unverified = vfs.Overlay{path: vfs.NewFile(path, []byte(code))}, true
		result, err := check.NewSession().Check(request)
		if err != nil || len(result.Failures) > 0 {
			t.Fatal(err, result.Failures)
		}
	})
}
