// Command floor is the baseline of the benchmarks: it parses each .tf file below the working directory with the HCL library, on all cores.
package main

import (
	"io/fs"
	"log"
	"os"
	"runtime"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"golang.org/x/sync/errgroup"
)

func main() {
	files, queue := os.DirFS("."), make(chan string, 1<<10)
	var group errgroup.Group
	for range runtime.GOMAXPROCS(0) {
		group.Go(func() error {
			for name := range queue {
				if content, err := fs.ReadFile(files, name); err == nil {
					_, _ = hclsyntax.ParseConfig(content, name, hcl.InitialPos)
				}
			}
			return nil
		})
	}
	group.Go(func() error {
		defer close(queue)
		return fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && strings.HasSuffix(name, ".tf") {
				queue <- name
			}
			return err
		})
	})
	if err := group.Wait(); err != nil {
		log.Fatal(err)
	}
}
