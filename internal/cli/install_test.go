package cli

import (
	"os"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/tfwire/tfwire/internal/testkit/tools"
)

// The script runs the product's own binary, since that is what gets installed.
func TestInstalledPluginRunsInTFLint(t *testing.T) {
	tfwire, tflint := tools.Tfwire(t), tools.Need(t, "tflint")
	testscript.Run(t, testscript.Params{
		Files: []string{"testdata/install.txtar"},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status": status,
			// keep FILE adds the settings that the last command printed to a file.
			"keep": func(ts *testscript.TestScript, _ bool, args []string) {
				printed := ts.ReadFile("stdout")
				old, _ := os.ReadFile(ts.MkAbs(args[0])) // it may be new
				ts.Check(os.WriteFile(ts.MkAbs(args[0]), append(old, printed[strings.Index(printed, ":\n\n")+1:]...), 0o644))
			},
		},
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, "TFWIRE="+tfwire, "TFLINT="+tflint, "HOME="+env.WorkDir+"/home", "TFLINT_DISABLE_VERSION_CHECK=1")
			return nil
		},
	})
}
