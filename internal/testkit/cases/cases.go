// Package cases reads the conformance cases in testdata/cases, whose README gives the format,
// and moves trees of files to and from the disk.
package cases

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/tfwire/tfwire/internal/testkit/tools"
)

// An Engine is the program that a case is written for.
type Engine string

// The engines that a case can name.
const (
	Terraform  Engine = "terraform"
	OpenTofu   Engine = "opentofu"
	Terragrunt Engine = "terragrunt"
)

// Flag returns the value of tfwire's --engine flag for this engine's cases.
func (e Engine) Flag() string {
	if e == Terragrunt {
		return "auto"
	}
	return string(e)
}

// An Expectation says how faulty a case is.
type Expectation string

// The expectations, gravest first.
const (
	Broken Expectation = "broken"
	Risky  Expectation = "risky"
	Advice Expectation = "advice"
	Clean  Expectation = "clean"
)

// Severity returns the severity of the finding that is called for, or "" for none.
func (e Expectation) Severity() string {
	return map[Expectation]string{Broken: "error", Risky: "warning", Advice: "notice"}[e]
}

// A Cause is a line that is a fair pointer to a case's fault.
type Cause struct {
	File string
	Line int
}

func (c Cause) String() string { return fmt.Sprintf("%s:%d", c.File, c.Line) }

// A Case is one configuration and what is true of it under one engine.
type Case struct {
	Folder  string // the rule that should report it, without prefix, or "clean" or "notices"
	Name    string
	About   string
	Engine  Engine
	Root    string // where the engine runs; tfwire runs at the top
	Expect  Expectation
	Causes  []Cause
	Fixable bool // one repair is clearly right
	Files   Tree
}

// String returns a name for a subtest: folder, case and engine.
func (c Case) String() string { return c.Folder + "/" + c.Name + "/" + string(c.Engine) }

// Quiet reports whether a run with default settings must find nothing.
func (c Case) Quiet() bool { return c.Expect == Clean || c.Expect == Advice }

// All returns every case, once for each engine that it names.
func All(t testing.TB) []Case {
	t.Helper()
	return In(t, "*")
}

// In returns the cases of the named folders, once for each engine that they name.
func In(t testing.TB, folders ...string) []Case {
	t.Helper()
	files := os.DirFS(filepath.Join(tools.Root(t), "testdata", "cases"))
	var all []Case
	for _, folder := range folders {
		names, err := fs.Glob(files, folder+"/*.txtar")
		if err != nil || len(names) == 0 {
			t.Fatalf("no cases in testdata/cases/%s", folder)
		}
		for _, name := range names {
			data, err := fs.ReadFile(files, name)
			if err != nil {
				t.Fatal(err)
			}
			found, err := parse(name, data)
			if err != nil {
				t.Fatalf("testdata/cases/%s: %v", name, err)
			}
			all = append(all, found...)
		}
	}
	return all
}

var (
	headerKeys   = []string{"about", "engine", "root", "expect", "expect-terraform", "expect-opentofu", "cause", "fix"}
	namedEngines = map[string][]Engine{
		"both": {Terraform, OpenTofu}, "terraform": {Terraform}, "opentofu": {OpenTofu}, "terragrunt": {Terragrunt},
	}
)

func parse(name string, data []byte) ([]Case, error) {
	archive := txtar.Parse(data)
	header, err := parseHeader(string(archive.Comment))
	if err != nil {
		return nil, err
	}
	causes, err := parseCauses(header["cause"], treeOf(archive))
	if err != nil {
		return nil, err
	}
	var found []Case
	for _, engine := range namedEngines[header["engine"]] {
		c := Case{
			Folder: path.Dir(name),
			Name:   strings.TrimSuffix(path.Base(name), ".txtar"),
			About:  header["about"],
			Engine: engine,
			Root:   header["root"],
			Expect: Expectation(cmp.Or(header["expect-"+string(engine)], header["expect"])),
			Causes: causes,
			Files:  treeOf(archive),
		}
		c.Fixable = header["fix"] == "yes" && !c.Quiet()
		switch {
		case c.Expect == Clean:
		case c.Expect.Severity() == "":
			return nil, fmt.Errorf("expect is %q, not broken, risky, advice or clean", c.Expect)
		case len(causes) == 0:
			return nil, errors.New("a faulty case needs a cause")
		}
		found = append(found, c)
	}
	if len(found) == 0 {
		return nil, fmt.Errorf("engine is %q, not both, terraform, opentofu or terragrunt", header["engine"])
	}
	return found, nil
}

func parseHeader(text string) (map[string]string, error) {
	header := map[string]string{"engine": "both", "root": "."}
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line == "" || strings.HasPrefix(line, "#") {
			continue
		}
		key, value, _ := strings.Cut(line, ":")
		if !slices.Contains(headerKeys, key) {
			return nil, fmt.Errorf("unknown header key %q", key)
		}
		header[key] = strings.TrimSpace(value)
	}
	return header, nil
}

func parseCauses(text string, files Tree) ([]Cause, error) {
	var causes []Cause
	for field := range strings.FieldsSeq(strings.ReplaceAll(text, ",", " ")) {
		file, number, _ := strings.Cut(field, ":")
		line, err := strconv.Atoi(number)
		if err != nil || line < 1 || line > strings.Count(files[file], "\n") {
			return nil, fmt.Errorf("cause %q is not a line of the case", field)
		}
		causes = append(causes, Cause{file, line})
	}
	return causes, nil
}
