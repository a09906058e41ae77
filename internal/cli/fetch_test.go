//go:build unix

package cli

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/tfwire/tfwire/internal/testkit/cases"
	"github.com/tfwire/tfwire/internal/testkit/servers"
)

// TestFetchScripts gives each script a server on loopback, to which every source leads.
// "publish MODULE VERSION DIR" adds a release to its registry, and "commit HOST/PATH DIR" a commit to a repository.
func TestFetchScripts(t *testing.T) {
	serverOf := func(ts *testscript.TestScript) *servers.Server { return ts.Value("server").(*servers.Server) }
	testscript.Run(t, testscript.Params{
		Dir: "testdata/fetch", UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			server := servers.Start(t)
			env.Values["server"] = server
			env.Setenv("SERVER", server.Host())
			for name, value := range server.Env() {
				env.Setenv(name, value)
			}
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status": status,
			"publish": func(ts *testscript.TestScript, _ bool, args []string) {
				serverOf(ts).Publish(args[0], args[1], cases.ReadTree(t, ts.MkAbs(args[2])))
			},
			"commit": func(ts *testscript.TestScript, _ bool, args []string) {
				serverOf(ts).Commit(args[0], cases.ReadTree(t, ts.MkAbs(args[1])))
			},
		},
	})
}
