//go:build unix

package bench

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfwire/tfwire/internal/testkit/cases"
	"github.com/tfwire/tfwire/internal/testkit/estate"
	"github.com/tfwire/tfwire/internal/testkit/tools"
)

// A subject is a repository, and a file of one of its roots.
type subject struct{ dir, file string }

var subjects []subject

func init() {
	flag.Func("repository", "`DIR:FILE` is a checkout to measure beside the estate, and a file of one of its roots; may be repeated", func(value string) error {
		dir, file, _ := strings.Cut(value, ":")
		subjects = append(subjects, subject{dir, file})
		_, err := os.Stat(filepath.Join(dir, file))
		return err
	})
}

func eachSubject(b *testing.B, measure func(*testing.B, subject)) {
	b.Run("estate", func(b *testing.B) { measure(b, subject{cases.Unpack(b, estate.Generate(500)), estate.RootFile}) })
	for _, s := range subjects {
		b.Run(filepath.Base(s.dir), func(b *testing.B) { measure(b, s) })
	}
}

func tfwire(b *testing.B, dir string, args ...string) *job {
	return &job{dir: dir, command: append([]string{tools.Tfwire(b)}, args...), highestStatus: 1}
}

func floor(b *testing.B, dir string) *job {
	path := filepath.Join(b.TempDir(), "floor")
	if output, err := exec.Command("go", "build", "-o", path, "./floor").CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, output)
	}
	return &job{dir: dir, command: []string{path}}
}

func BenchmarkCheck(b *testing.B) {
	eachSubject(b, func(b *testing.B, s subject) {
		parse, whole, one := floor(b, s.dir), tfwire(b, s.dir, "check"), tfwire(b, s.dir, "check", s.file)
		race(b, parse, whole, one)
		b.ReportMetric(parse.milliseconds(), "floor-ms")
		b.ReportMetric(whole.milliseconds(), "check-ms")
		b.ReportMetric(whole.milliseconds()/parse.milliseconds(), "check/floor")
		b.ReportMetric(whole.megabytes(), "check-MB")
		b.ReportMetric(one.milliseconds()/whole.milliseconds(), "file/check")
	})
}

func BenchmarkTflint(b *testing.B) {
	eachSubject(b, func(b *testing.B, s subject) {
		// Some repositories name plugins in their own settings, which would have to be downloaded.
		plugins := cases.Unpack(b, cases.Tree{"empty.hcl": ""})
		if err := os.Symlink(tools.Tfwire(b), filepath.Join(plugins, "tflint-ruleset-tfwire")); err != nil {
			b.Fatal(err)
		}
		tflint := func(args ...string) *job {
			command := append([]string{tools.Need(b, "tflint"), "--recursive", "--config", filepath.Join(plugins, "empty.hcl")}, args...)
			return &job{dir: s.dir, env: []string{"TFLINT_PLUGIN_DIR=" + plugins}, command: command, highestStatus: 2}
		}
		alone, plugged, whole := tflint(), tflint("--enable-plugin=tfwire"), tfwire(b, s.dir, "check")
		race(b, alone, plugged, whole, whole, whole)
		b.ReportMetric(alone.milliseconds(), "tflint-ms")
		b.ReportMetric(alone.milliseconds()/whole.milliseconds(), "tflint/check")
		b.ReportMetric(plugged.milliseconds()/alone.milliseconds(), "plugin/tflint")
	})
}

func BenchmarkTenTimesTheModules(b *testing.B) {
	small, large := tfwire(b, cases.Unpack(b, estate.Generate(1000)), "check"), tfwire(b, cases.Unpack(b, estate.Generate(10000)), "check")
	race(b, small, large)
	b.ReportMetric(large.milliseconds(), "large-ms")
	b.ReportMetric(large.megabytes(), "large-MB")
	b.ReportMetric(large.milliseconds()/small.milliseconds(), "time-ratio")
	b.ReportMetric(large.megabytes()/small.megabytes(), "memory-ratio")
}

func BenchmarkFortyLevels(b *testing.B) {
	chain, ladder := cases.Unpack(b, estate.Ladder(40, 1)), cases.Unpack(b, estate.Ladder(40, 2))
	deepest := strings.Repeat("module.next0.", 40) + "aws_s3_bucket.b"
	for _, args := range [][]string{{"check"}, {"graph"}, {"why", deepest}} {
		b.Run(args[0], func(b *testing.B) {
			once, twice := tfwire(b, chain, args...), tfwire(b, ladder, args...)
			race(b, once, twice)
			b.ReportMetric(twice.milliseconds(), "twice-ms")
			b.ReportMetric(twice.milliseconds()/once.milliseconds(), "twice/once")
		})
	}
}
