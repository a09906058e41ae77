// Tfwire finds and repairs faults in the provider wiring of Terraform and OpenTofu.
package main

import (
	"os"

	"github.com/tfwire/tfwire/internal/cli"
	"github.com/tfwire/tfwire/internal/tflint"
)

func main() {
	if tflint.Wanted() {
		tflint.Serve()
		return
	}
	os.Exit(cli.Run(os.Args[1:]))
}
