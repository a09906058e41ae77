//go:build ignore

// This command refreshes the catalog from the public registries. From the top of the repository:
//
//	go run internal/catalog/refresh/main.go
package main

import (
	"flag"
	"fmt"
	"log"
	"time"

	"github.com/tfwire/tfwire/internal/catalog/refresh"
)

func main() {
	var registries refresh.Registries
	dir := flag.String("dir", "internal/catalog/data", "the `directory` of the tables")
	flag.StringVar(&registries.Terraform, "terraform", "https://registry.terraform.io", "the `origin` of Terraform's registry")
	flag.StringVar(&registries.OpenTofu, "opentofu", "https://registry.opentofu.org", "the `origin` of OpenTofu's registry")
	flag.StringVar(&registries.OpenTofuIndex, "opentofu-index", "https://api.opentofu.org/registry/docs/providers/index.json", "the `address` of OpenTofu's index")
	flag.Parse()
	log.SetFlags(0)

	report, err := refresh.Run(*dir, registries, time.Sleep)
	if err != nil {
		log.Fatal(err)
	}
	for _, note := range report.Notes {
		fmt.Println(note)
	}
	for _, failure := range report.Failures {
		log.Print(failure)
	}
	if n := len(report.Failures); n > 0 {
		log.Fatalf("failed requests: %d. Their rows are unchanged; run again to complete the refresh.", n)
	}
}
