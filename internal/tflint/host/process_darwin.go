package host

import (
	"encoding/binary"
	"strings"

	"golang.org/x/sys/unix"
)

func readProcess(pid int) (process, bool) {
	// The record has the number of arguments, the executable, padding, the arguments and the environment.
	const countSize = 4
	record, err := unix.SysctlRaw("kern.procargs2", pid)
	if err != nil || len(record) < countSize {
		return process{}, false
	}
	executable, rest, _ := strings.Cut(string(record[countSize:]), "\x00")
	words, count := strings.Split(strings.TrimLeft(rest, "\x00"), "\x00"), int(binary.NativeEndian.Uint32(record))
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil || count < 1 || count > len(words) {
		return process{}, false
	}
	return process{executable: executable, args: words[1:count], parent: int(info.Eproc.Ppid)}, true
}
