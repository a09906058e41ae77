// Package estate generates large repositories for benchmarks. The same size always gives the same files.
package estate

import (
	"fmt"
	"strings"

	"github.com/tfwire/tfwire/internal/testkit/cases"
)

// A team's roots call its stacks, its stacks call its parts, and every part of every team calls one shared module.
const (
	partsOfTeam  = 12
	stacksOfTeam = 5
	rootsOfTeam  = 3
	// TeamSize is the number of modules that one team has.
	TeamSize = partsOfTeam + stacksOfTeam + rootsOfTeam
	// teamsForOneFault keeps the estate about as untidy as real ones are.
	teamsForOneFault = 5
)

// Files that a benchmark can name or edit. Every estate has them.
const (
	RootFile   = "teams/t0/live/env0/main.tf"
	SharedFile = "shared/labels/main.tf"
)

// Generate returns an estate of about that many modules, with four files each.
// One module in a hundred leaves out the source of a provider.
func Generate(modules int) cases.Tree {
	tree := cases.Tree{SharedFile: sharedModule}
	for team := range max(modules/TeamSize, 1) {
		add := func(dir, versions, main string) {
			dir = fmt.Sprintf("teams/t%d/%s/", team, dir)
			for name, content := range map[string]string{"versions.tf": versions, "main.tf": main, "variables.tf": variables, "outputs.tf": outputs} {
				tree[dir+name] = "# " + dir + "\n" + content // no two alike, or one parse would serve many
			}
		}
		for part := range partsOfTeam {
			entries := awsEntry + cloudflareEntry
			if part == 0 && team%teamsForOneFault == 0 {
				entries = awsEntry
			}
			add(fmt.Sprint("parts/part", part), fmt.Sprintf(settings, "", entries), partMain(team, part))
		}
		for stack := range stacksOfTeam {
			add(fmt.Sprint("stacks/stack", stack), fmt.Sprintf(settings, "", aliasedAWSEntry+cloudflareEntry), stackMain(stack))
		}
		for root := range rootsOfTeam {
			add(fmt.Sprint("live/env", root), fmt.Sprintf(settings, backend, awsEntry+cloudflareEntry), rootMain(root))
		}
	}
	return tree
}

// Faults returns how many findings an estate of that size has.
func Faults(modules int) int {
	return (max(modules/TeamSize, 1) + teamsForOneFault - 1) / teamsForOneFault
}

func partMain(team, part int) string {
	main := "module \"labels\" {\n  source = \"../../../../shared/labels\"\n  name   = var.name\n}\n"
	for i := range 3 + part%3 {
		main += fmt.Sprintf(resources, i, team)
	}
	return main + idOf("aws_s3_bucket.b0.id")
}

func stackMain(stack int) string {
	var main strings.Builder
	for i := range 4 {
		fmt.Fprintf(&main, partCall, i, (stack*3+i)%partsOfTeam, []string{"aws", "aws.replica"}[i%2])
	}
	return main.String() + idOf("module.part0.id")
}

func rootMain(root int) string {
	main := rootProviders
	for i := range 3 {
		main += fmt.Sprintf(stackCall, i, (root*2+i)%stacksOfTeam)
	}
	return main + idOf("module.stack0.id")
}

func idOf(value string) string { return "\nlocals {\n  id = " + value + "\n}\n" }

// Ladder returns a root above that many levels, each of which calls the next as often as given.
// The last level leaves out the source of a provider.
func Ladder(levels, calls int) cases.Tree {
	tree := cases.Tree{}
	for level := range levels + 1 {
		dir, source := fmt.Sprintf("levels/l%d/", level), fmt.Sprintf("../l%d", level+1)
		main, entries := "", aliasedAWSEntry+cloudflareEntry
		switch level {
		case 0:
			dir, source, main, entries = "", "./levels/l1", rootProviders, awsEntry+cloudflareEntry
		case levels:
			entries = aliasedAWSEntry
		}
		main += fmt.Sprintf(rungResources, level)
		for call := range calls {
			if level < levels {
				main += fmt.Sprintf(rungCall, call, source, []string{"aws", "aws.replica"}[call%2])
			}
		}
		tree[dir+"versions.tf"], tree[dir+"main.tf"] = fmt.Sprintf(settings, "", entries), main
	}
	return tree
}
