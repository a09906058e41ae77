// Tfwire finds and repairs faults in the provider wiring of Terraform and OpenTofu.
package main

import (
	"os"

	"github.com/tfwire/tfwire/internal/cli"
)

func main() {
	os.Exit(cli.Run(os.Args[1:]))
}
