// Tfwire finds and repairs faults in the provider wiring of Terraform and OpenTofu.
package main

import (
	"os"
	"runtime"

	"github.com/tfwire/tfwire/internal/cli"
	"github.com/tfwire/tfwire/internal/tflint"
)

func main() {
	if tflint.Wanted() {
		tflint.Serve()
		return
	}
	// The HCL parser makes much garbage while the heap is still small. The collector counts this
	// untouched block as live, and so runs less often; a fixed limit would choke a large run.
	headroom := make([]byte, 32<<20)
	status := cli.Run(os.Args[1:])
	runtime.KeepAlive(headroom)
	os.Exit(status)
}
