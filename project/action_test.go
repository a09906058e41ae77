package project

import (
	"archive/zip"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"go.yaml.in/yaml/v3"

	"github.com/tfwire/tfwire/internal/testkit/cases"
	"github.com/tfwire/tfwire/internal/testkit/tools"
)

type action struct {
	Inputs map[string]struct{ Default string }
	Runs   struct{ Steps []actionStep }
}

type actionStep struct {
	ID, If, Run string
	Env         map[string]string
}

func readAction(t *testing.T) (a action) {
	if err := yaml.Unmarshal([]byte(readFile(t, filepath.Join(tools.Root(t), "action.yml"))), &a); err != nil {
		t.Fatal(err)
	}
	return a
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// A job has the values of GitHub's contexts, such as "inputs.path" or "github.ref".
type job map[string]string

// An outcome is what a run of the action leaves.
type outcome struct {
	status       int
	log, summary string
}

var (
	expression = regexp.MustCompile(`^\$\{\{ (\S+) \}\}$`)
	condition  = regexp.MustCompile(`^(\S+) ([=!])= '(.*)'$`)
)

// run runs the action's scripts in a checkout, as a runner does. It leaves out the step that sets up Go.
func (j job) run(t *testing.T, dir string) (o outcome) {
	a, temp := readAction(t), cases.Unpack(t, cases.Tree{"summary": ""})
	context := job{"github.sha": cases.Git(t, dir, "rev-parse", "HEAD"), "github.event.repository.default_branch": "main"}
	for name, input := range a.Inputs {
		context["inputs."+name] = input.Default
	}
	context["inputs.binary"] = tools.Tfwire(t)
	maps.Copy(context, j)
	for _, step := range a.Runs.Steps {
		if test := condition.FindStringSubmatch(step.If); step.Run == "" || step.If != "" && (context[test[1]] == test[3]) != (test[2] == "=") {
			continue
		}
		cases.WriteTree(t, temp, cases.Tree{"output": ""})
		command := exec.Command(tools.Need(t, "bash"), "--noprofile", "--norc", "-eo", "pipefail", "-c", step.Run)
		command.Dir = dir
		command.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "RUNNER_TEMP="+temp, "GITHUB_ACTION_PATH="+tools.Root(t),
			"TFWIRE_CACHE_DIR="+filepath.Join(temp, "cache"), "GITHUB_OUTPUT="+filepath.Join(temp, "output"), "GITHUB_STEP_SUMMARY="+filepath.Join(temp, "summary"),
			"GITHUB_SHA="+context["github.sha"], "GITHUB_REF="+context["github.ref"], "GITHUB_BASE_REF="+context["github.base_ref"])
		for name, value := range step.Env {
			command.Env = append(command.Env, name+"="+context[expression.FindStringSubmatch(value)[1]])
		}
		log, _ := command.CombinedOutput()
		o.log, o.status = o.log+string(log), command.ProcessState.ExitCode()
		if o.status != 0 {
			break
		}
		name, value, _ := strings.Cut(strings.TrimSpace(readFile(t, filepath.Join(temp, "output"))), "=")
		context["steps."+step.ID+".outputs."+name] = value
	}
	o.summary = readFile(t, filepath.Join(temp, "summary"))
	return o
}

// hostedRepository has an old error, a branch that relocates a bucket, and a pull request for it.
// Since the branch began, main has relocated another bucket.
func hostedRepository(t *testing.T) string {
	root := func(region string) string {
		return fmt.Sprintf("provider \"aws\" {\n  region = %q\n}\nresource \"aws_s3_bucket\" \"logs\" {}\n", region)
	}
	dir := cases.Unpack(t, cases.Tree{})
	commit := func(tree cases.Tree) {
		cases.WriteTree(t, dir, tree)
		cases.Git(t, dir, "add", "-A")
		cases.Git(t, dir, "commit", "-qm", "change")
	}
	cases.Git(t, dir, "init", "-qb", "main")
	commit(cases.Tree{"app/main.tf": root("eu-west-1"), "other/main.tf": root("eu-west-1"), "old/main.tf": `resource "hcloud_server" "a" {}`})
	cases.Git(t, dir, "checkout", "-qb", "topic")
	commit(cases.Tree{"app/main.tf": root("us-east-1")})
	commit(cases.Tree{"one.txt": ""})
	commit(cases.Tree{"two.txt": ""})
	cases.Git(t, dir, "checkout", "-q", "main")
	commit(cases.Tree{"other/main.tf": root("us-east-2")})
	cases.Git(t, dir, "checkout", "-q", "--detach")
	cases.Git(t, dir, "merge", "-qm", "merge", "topic")
	cases.Git(t, dir, "update-ref", "refs/pull/1/merge", "HEAD")
	return dir
}

// checkOut does what actions/checkout does with a fetch-depth.
func checkOut(t *testing.T, host, ref string, depth int) string {
	dir, local := cases.Unpack(t, cases.Tree{}), strings.NewReplacer("heads", "remotes/origin", "pull", "remotes/pull").Replace(ref)
	cases.Git(t, dir, "init", "-q")
	cases.Git(t, dir, "remote", "add", "origin", "file://"+filepath.ToSlash(host))
	extent := fmt.Sprintf("--depth=%d", depth)
	if depth == 0 {
		extent = "+refs/heads/*:refs/remotes/origin/*"
	}
	cases.Git(t, dir, "fetch", "-q", "origin", extent, "+"+ref+":"+local)
	cases.Git(t, dir, "checkout", "-q", local)
	return dir
}

const pull, topic, trunk = "refs/pull/1/merge", "refs/heads/topic", "refs/heads/main"

func TestActionFindsTheBaseOfEachEvent(t *testing.T) {
	host := hostedRepository(t)
	tip, before := cases.Git(t, host, "rev-parse", "main"), cases.Git(t, host, "rev-parse", "main~")
	for name, c := range map[string]struct {
		ref string
		job job
		// relocated is the one root that the change relocates, or "".
		relocated string
	}{
		"pull request":               {pull, job{"github.base_ref": "main"}, "app"},
		"head of a pull request":     {topic, job{"github.ref": pull, "github.base_ref": "main", "github.sha": tip}, "app"},
		"merge queue":                {pull, job{"github.ref": "refs/heads/queue", "github.event.merge_group.base_sha": tip}, "app"},
		"push to a branch":           {topic, job{"github.event.before": strings.Repeat("0", 40)}, "app"},
		"push to the default branch": {trunk, job{"github.event.before": before}, "other"},
		"named base":                 {topic, job{"inputs.base": "origin/main"}, "app"},
		"schedule":                   {trunk, job{"github.event.repository.default_branch": ""}, ""},
	} {
		c.job["github.ref"], c.job["inputs.only-new"] = cmp.Or(c.job["github.ref"], c.ref), "true"
		for _, depth := range []int{1, 0} {
			t.Run(fmt.Sprintf("%s at depth %d", name, depth), func(t *testing.T) {
				t.Parallel()
				o := c.job.run(t, checkOut(t, host, c.ref, depth))
				fits := o.status == 1 && strings.Count(o.log, " file=") == 1 && strings.Contains(o.log, "::warning file="+c.relocated+"/main.tf") &&
					strings.Contains(o.summary, "1 resource relocated")
				if c.relocated == "" {
					fits = o.status == 0 && strings.Contains(o.summary, "No change")
				}
				if !fits {
					t.Errorf("%+v", o)
				}
			})
		}
	}
}

func TestActionSaysWhatToSetIfItCannotFetch(t *testing.T) {
	host := hostedRepository(t)
	for _, c := range []struct {
		depth, status int
		onlyNew, want string
	}{
		{1, 2, "true", `::error title=tfwire::.*fetch-depth: 0`},
		{1, 1, "false", `(?s)::warning title=tfwire::.*fetch-depth: 0.*::error file=old/main.tf`},
		{2, 1, "true", `^::warning file=app/main.tf`},
	} {
		dir := checkOut(t, host, pull, c.depth)
		cases.Git(t, dir, "remote", "remove", "origin")
		o := job{"github.ref": pull, "inputs.only-new": c.onlyNew}.run(t, dir)
		if o.status != c.status || !regexp.MustCompile(c.want).MatchString(o.log) {
			t.Errorf("%+v: %+v", c, o)
		}
	}
}

func TestActionTakesNoInputForCode(t *testing.T) {
	for _, step := range readAction(t).Runs.Steps {
		if strings.Contains(step.Run, "${{") {
			t.Errorf("an expression is pasted into a script:\n%s", step.Run)
		}
	}
	dir := checkOut(t, hostedRepository(t), pull, 1)
	const odd = `-x $(touch ran) "; touch ran; ' *`
	cases.WriteTree(t, dir, cases.Tree{odd + "/main.tf": `resource "hcloud_server" "a" {}`, odd + ".hcl": ""})
	o := job{"github.ref": pull, "inputs.path": odd, "inputs.config": odd + ".hcl", "inputs.sarif": odd + ".sarif", "inputs.fail-on": "never"}.run(t, dir)
	if o.status != 0 || o.summary == "" || !strings.Contains(readFile(t, filepath.Join(dir, odd+".sarif")), `"ruleId": "tfwire_implicit_namespace"`) {
		t.Errorf("%+v", o)
	}
	for name := range readAction(t).Inputs {
		for _, value := range []string{"$(touch ran)", "--upload-pack=touch ran"} {
			if o := (job{"github.ref": pull, "inputs." + name: value}).run(t, dir); o.status == 0 {
				t.Errorf("%s: %+v", name, o)
			}
		}
	}
	if _, err := os.Stat(filepath.Join(dir, "ran")); err == nil {
		t.Error("an input was run")
	}
}

func TestActionFetchesRemoteModulesOnlyIfAsked(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/dns.zip" {
			http.NotFound(w, r)
			return
		}
		const module = `terraform {
  required_providers {
    aws = { source = "hashicorp/aws", configuration_aliases = [aws.dns] }
  }
}`
		archive := zip.NewWriter(w)
		if err := errors.Join(archive.AddFS(fstest.MapFS{"main.tf": {Data: []byte(module)}}), archive.Close()); err != nil {
			t.Error(err)
		}
	}))
	defer server.Close()
	const calls = "module \"dns\" {\n  source = \"%[1]s/dns.zip\"\n}\nmodule \"lost\" {\n  source = \"%[1]s/lost.zip\"\n}\n"
	tree := cases.Tree{"main.tf": fmt.Sprintf(calls, server.URL)}
	dir := cases.UnpackChange(t, tree, tree)
	if o := (job{}).run(t, dir); o.status != 0 {
		t.Errorf("%+v", o)
	}
	o := job{"inputs.fetch": "true"}.run(t, dir)
	if o.status != 1 || !strings.Contains(o.log, "title=tfwire_missing_alias") || !strings.Contains(o.log, "could not be fetched") {
		t.Errorf("%+v", o)
	}
}

func TestActionBuildsItsOwnBinary(t *testing.T) {
	if testing.Short() {
		t.Skip("the action builds tfwire")
	}
	o := job{"inputs.binary": "", "inputs.base": "none"}.run(t, checkOut(t, hostedRepository(t), trunk, 1))
	if o.status != 1 || !strings.HasPrefix(o.log, "::error file=old/main.tf") || o.summary != "" {
		t.Errorf("%+v", o)
	}
}
