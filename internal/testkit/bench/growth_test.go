//go:build unix

package bench

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfwire/tfwire/internal/testkit/cases"
	"github.com/tfwire/tfwire/internal/testkit/estate"
	"github.com/tfwire/tfwire/internal/testkit/shapes"
)

// runShape runs a job on a new copy of a shape, since some commands edit it.
func runShape(b *testing.B, j *job, shape shapes.Shape, n int) {
	output, err := os.Create(filepath.Join(b.TempDir(), "output"))
	if err != nil {
		b.Fatal(err)
	}
	defer output.Close()
	j.dir, j.env = shape.Unpack(b, n)
	j.output = output
	j.run(b)
	printed, err := os.ReadFile(output.Name())
	if err != nil {
		b.Fatal(err)
	}
	shape.Verify(b, n, printed)
}

func reportGrowth(b *testing.B, small, large *job) {
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(large.work), "large-cpu-ms")
	b.ReportMetric(large.megabytes(), "large-MB")
	b.ReportMetric(median(large.work)/median(small.work), "cpu-ratio")
	b.ReportMetric(large.megabytes()/small.megabytes(), "memory-ratio")
}

func BenchmarkGrowth(b *testing.B) {
	for _, shape := range shapes.All() {
		b.Run(shape.Name, func(b *testing.B) {
			small, large := tfwire(b, "", shape.Args(shape.Size)...), tfwire(b, "", shape.Args(10*shape.Size)...)
			for b.Loop() {
				runShape(b, small, shape, shape.Size)
				runShape(b, large, shape, 10*shape.Size)
			}
			reportGrowth(b, small, large)
		})
	}
}

func BenchmarkTenTimesTheModules(b *testing.B) {
	small, large := tfwire(b, cases.Unpack(b, estate.Generate(1000)), "check"), tfwire(b, cases.Unpack(b, estate.Generate(10000)), "check")
	race(b, small, large)
	reportGrowth(b, small, large)
}

// relocatedLadder is a repository of forty levels, in whose last commit the root has other regions.
func relocatedLadder(b *testing.B, calls int) string {
	before := estate.Ladder(40, calls)
	before["main.tf"] = strings.ReplaceAll(before["main.tf"], `"eu-`, `"ap-`)
	dir := cases.UnpackChange(b, before, estate.Ladder(40, calls))
	if cases.Git(b, dir, "status", "--porcelain") == "" {
		b.Fatal("the root has not changed")
	}
	return dir
}

func BenchmarkFortyLevels(b *testing.B) {
	chain, ladder := relocatedLadder(b, 1), relocatedLadder(b, 2)
	deepest := strings.Repeat("module.next0.", 40) + "aws_s3_bucket.b"
	for name, args := range map[string][]string{
		"check": {"check"}, "base": {"check", "--base", "HEAD"}, "diff": {"diff", "HEAD"}, "graph": {"graph"}, "why": {"why", deepest},
	} {
		b.Run(name, func(b *testing.B) {
			once, twice := tfwire(b, chain, args...), tfwire(b, ladder, args...)
			race(b, once, twice)
			reportGrowth(b, once, twice)
		})
	}
}
