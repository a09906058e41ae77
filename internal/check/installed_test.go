package check_test

import (
	"fmt"
	"maps"
	"testing"

	"github.com/tfwire/tfwire/internal/testkit/cases"
)

const callsRemote = "module \"net\" {\n  source = \"acme/net/aws\"\n}\n"

// initialised returns a root that calls ../shared, whose remote call is installed with the given content.
func initialised(root, content string) cases.Tree {
	return cases.Tree{
		root + "/main.tf":                         calling("../shared"),
		root + "/.terraform/modules/net/main.tf":  content,
		root + "/.terraform/modules/modules.json": `{"Modules": [{"Key": "m.net", "Source": "acme/net/aws", "Dir": ".terraform/modules/net"}]}`,
	}
}

func TestRootsShareAModuleUnlessTheirInstalledModulesDiffer(t *testing.T) {
	files := cases.Tree{"shared/main.tf": callsRemote, "never-initialised/main.tf": calling("../shared")}
	for i := range 10 {
		maps.Copy(files, initialised(fmt.Sprint("root", i), fmt.Sprintf("# release %d\n", i%2)))
	}
	tree := open(t, files, cases.Terraform)
	rootsByRelease := map[string][]int{}
	for _, m := range tree.check().Graph.Modules {
		if m.Dir != tree.path("shared") {
			continue
		}
		release := "none"
		if remote := m.Links[0].Target; remote != nil {
			release = string(remote.Files[0].Doc.File.Bytes[2:11])
		}
		rootsByRelease[release] = append(rootsByRelease[release], len(m.Roots))
	}
	if got, want := fmt.Sprint(rootsByRelease), "map[none:[1] release 0:[5] release 1:[5]]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAModuleWithALockFileStillHasTheCallerThatInstalledItsRemoteCalls(t *testing.T) {
	files := initialised("live", "")
	files["live/main.tf"] = "provider \"aws\" {\n  alias = \"two\"\n}\n" +
		"module \"m\" {\n  source = \"../shared\"\n  providers = { aws.two = aws.two }\n}\n"
	files["shared/main.tf"] = needsTwo + callsRemote + "resource \"aws_vpc\" \"a\" {\n  provider = aws.two\n}\n"
	files["shared/.terraform.lock.hcl"] = "provider \"registry.terraform.io/hashicorp/aws\" {\n  version = \"5.0.0\"\n}\n"
	open(t, files, cases.Terraform).expect()
}

func TestALoopThroughAnInstalledModuleEnds(t *testing.T) {
	files := initialised("live", calling("../../../../shared"))
	files["shared/main.tf"] = callsRemote
	open(t, files, cases.Terraform).expect()
}
