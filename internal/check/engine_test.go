package check_test

import (
	"fmt"
	"testing"
)

func TestTheEngineIsChosenByTheBestSign(t *testing.T) {
	lock := func(host string) string {
		return "-- live/.terraform.lock.hcl --\nprovider \"" + host + "/hashicorp/aws\" {\n  version = \"5.0.0\"\n}\n"
	}
	const repeated = "-- live/aws.tf --\nprovider \"aws\" {\n  alias = \"a\"\n  for_each = {}\n}\n"
	for _, c := range []struct{ signs, want string }{
		{"", "[terraform]"},
		{lock("registry.opentofu.org") + "-- .terraform-version --\n", "[opentofu]"},
		{lock("registry.terraform.io") + repeated, "[terraform]"},
		{"-- .opentofu-version --\n", "[opentofu]"},
		{"-- live/.terraform-version --\n-- .opentofu-version --\n-- live/a.tofu --\n", "[terraform]"},
		{"-- live/a.tofu --\n", "[opentofu]"},
		{repeated, "[opentofu]"},
		{"-- live/main.tofu --\n", "[terraform opentofu]"},
		{"-- elsewhere/a.tofu --\n", "[opentofu]"},
	} {
		result := openArchive(t, "-- live/main.tf --\n"+c.signs).selecting("live").check()
		if got := fmt.Sprint(result.Engines); got != c.want {
			t.Errorf("got %s, want %s for\n%s", got, c.want, c.signs)
		}
	}
}
