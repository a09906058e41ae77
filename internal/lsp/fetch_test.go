package lsp

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/tfwire/tfwire/internal/testkit/cases"
	"github.com/tfwire/tfwire/internal/testkit/servers"
)

const callsRemoteModules = `
-- app/main.tf --
locals {}
module "copy" {
  source  = "acme/replica/aws"
  version = "1.0.0"
}
-- other/main.tf --
module "gone" {
  source = "acme/gone/aws"
}
`

func TestFetchIsAnActionAfterWhichTheEditorChecksAgain(t *testing.T) {
	registry := servers.Start(t)
	registry.Use()
	registry.Publish("acme/replica/aws", "2.0.0", cases.Tree{"main.tf": `terraform {
  required_providers {
    aws = { source = "hashicorp/aws", configuration_aliases = [aws.standby] }
  }
}
`})
	registry.Handle("/v1/acme/gone/aws/versions", servers.Status(404))
	e := start(t, callsRemoteModules)
	same(t, titles(e.actions("app/main.tf", "locals")))
	e.replace("app/main.tf", "1.0.0", "2.0.0") // the unsaved text counts
	actions := e.actions("app/main.tf", "source")
	if len(registry.Requests()) > 0 {
		t.Fatal("the server has fetched unasked")
	}

	e.choose(actions, "called here")
	e.expect("app/main.tf:2 missing_alias")
	contains(t, e.log(), "1 remote module: 1 fetched.")
	if got := strings.Join(titles(e.actions("app/main.tf", "source")), "\n"); strings.Contains(got, "Fetch") {
		t.Errorf("still offered:\n%s", got)
	}

	e.choose(actions, "of the workspace")
	if !e.await(func() bool { return strings.Contains(e.log(), "1 already here, 1 failed. acme/gone/aws: ") }) {
		t.Errorf("the server said:\n%s", e.log())
	}
	if e.refusal("workspace/executeCommand", object{"command": fetchCommand, "arguments": []int{7}}) == 0 {
		t.Error("a fetch that was not offered has started")
	}
}

func TestAnEditorCanForbidFetching(t *testing.T) {
	servers.Start(t).Use()
	e := connect(t, cases.Unpack(t, cases.ParseTree(callsRemoteModules)), newServer(unhurried))
	ask[initializeResult](e, "initialize", object{
		"rootUri": uriOf(e.dir), "capabilities": json.RawMessage(modern), "initializationOptions": object{"fetch": false},
	})
	same(t, titles(e.actions("app/main.tf", "source")))
	if e.refusal("workspace/executeCommand", object{"command": fetchCommand, "arguments": []int{0}}) == 0 {
		t.Error("a fetch has started")
	}
}
