//go:build !linux && !darwin

package host

func readProcess(int) (process, bool) { return process{}, false }
