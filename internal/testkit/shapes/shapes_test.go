package shapes

import (
	"os"
	"os/exec"
	"testing"

	"github.com/tfwire/tfwire/internal/testkit/tools"
)

func TestEachShapeCausesItsWork(t *testing.T) {
	const n = 2
	for _, shape := range All() {
		t.Run(shape.Name, func(t *testing.T) {
			t.Parallel()
			dir, env := shape.Unpack(t, n)
			cmd := exec.Command(tools.Tfwire(t), shape.Args(n)...)
			cmd.Dir, cmd.Env = dir, append(os.Environ(), env...)
			output, err := cmd.CombinedOutput()
			if status := cmd.ProcessState.ExitCode(); status != 0 && status != 1 {
				t.Fatalf("%v\n%s", err, output)
			}
			shape.Verify(t, n, output)
		})
	}
}
