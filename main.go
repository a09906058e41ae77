// Tfwire finds and repairs faults in the provider wiring of Terraform and OpenTofu.
package main

import (
	"os"

	"github.com/tfwire/tfwire/internal/cli"
	"github.com/tfwire/tfwire/internal/plugin"
)

func main() {
	if plugin.Wanted() {
		plugin.Serve()
		return
	}
	os.Exit(cli.Run(os.Args[1:]))
}
