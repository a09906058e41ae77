package host

import (
	"fmt"
	"os"
	"strings"
)

func readProcess(pid int) (process, bool) {
	dir := fmt.Sprintf("/proc/%d/", pid)
	args, err := os.ReadFile(dir + "cmdline")
	if err != nil {
		return process{}, false
	}
	p := process{executable: dir + "exe", args: strings.Split(strings.TrimSuffix(string(args), "\x00"), "\x00")[1:]}
	status, _ := os.ReadFile(dir + "status") // without it the parent is 0, which is no process
	_, rest, _ := strings.Cut(string(status), "\nPPid:")
	_, _ = fmt.Sscan(rest, &p.parent)
	return p, true
}
