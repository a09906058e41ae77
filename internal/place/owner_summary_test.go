package place_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tfwire/tfwire/internal/place"
)

var seeds = flag.Uint64("seeds", 300, "how many generated trees to hold the owner summary against")

// A handover writes a root and two levels of modules that hand buckets up and down in random ways.
type handover struct{ *rand.Rand }

func (h handover) pick(choices ...string) string { return choices[h.IntN(len(choices))] }

// provider seldom gives the other region, so that most trees have at most one slip.
func (h handover) provider() string {
	if h.IntN(8) == 0 {
		return "aws.us"
	}
	return "aws"
}

// value returns an expression that may lead to one of the sources.
func (h handover) value(sources []string, depth int) string {
	if depth == 0 || h.IntN(3) == 0 {
		return h.pick(sources...)
	}
	form := h.pick("%s.id", "%s.out", "%s[var.key]", "%s[0]", "%s[count.index]", "%s[*].id", "lookup(%s, var.key)", "{ id = %s, out = %s }", "[%s]",
		"(var.on ? %s : %s)", "try(%s, %s)", "[for each in %s : each]", "one(%s)")
	for strings.Contains(form, "%s") {
		form = strings.Replace(form, "%s", h.value(sources, depth-1), 1)
	}
	return form
}

func (h handover) module(callee string) string {
	files := `variable "in" { default = null };variable "key" { default = "id" };variable "on" { default = true };` +
		fmt.Sprintf(`resource "aws_s3_bucket" "b" { provider = %s };`, h.provider())
	sources := []string{"var.in", "var.in", "aws_s3_bucket.b", "aws_s3_bucket.b.id"}
	for _, name := range []string{"x", "y"} {
		if callee != "" {
			files += fmt.Sprintf(`module %q {;source = %q;providers = { aws = %s, aws.us = aws.us };in = %s;key = %s;on = %s;};`,
				name, callee, h.provider(), h.value(sources, 2), h.pick(`"id"`, `"out"`, "var.key"), h.pick("true", "false", "var.on"))
			sources = append(sources, "module."+name, "module."+name+".out")
		}
	}
	return files + fmt.Sprintf(`resource "aws_s3_bucket_acl" "part" {;provider = %s;bucket = %s;};output "out" { value = %s };`,
		h.provider(), h.value(sources, 2), h.value(sources, 2))
}

func TestOwnerSummarySparesNoSearchThatWouldFindSomething(t *testing.T) {
	const child = `terraform {;required_providers {;aws = { source = "hashicorp/aws", configuration_aliases = [aws.us] };};};`
	misplaced, spared := 0, 0
	for seed := range *seeds {
		h := handover{rand.New(rand.NewPCG(seed, 0))}
		files := twoRegions + h.module("./outer") +
			"-- outer/main.tf --;" + child + h.module("../inner") + "-- inner/main.tf --;" + child + h.module("")
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			root := rootOf(t, files)
			found, apart := place.Misplacements(root.RootModule.Graph), place.MayBeApart(root)
			switch {
			case len(found) > 0 && !apart:
				t.Errorf("%s is misplaced in:\n%s", found[0].Module.Dir, strings.ReplaceAll(files, ";", "\n"))
			case len(found) > 0:
				misplaced++
			case !apart:
				spared++
			}
		})
	}
	t.Logf("%d trees have a misplaced resource, and %d are spared the search", misplaced, spared)
	if misplaced == 0 || spared == 0 {
		t.Error("the trees do not show both outcomes")
	}
}

func TestOwnerSummaryFollowsAnOwnerThroughCalls(t *testing.T) {
	const files = twoRegions + `resource "aws_s3_bucket" "b" { provider = aws.us }
module "outer" {;source = "./outer";providers = { aws = aws, aws.far = %s };names = { logs = aws_s3_bucket.b.id };}
-- outer/main.tf --
terraform {;required_providers {;aws = { source = "hashicorp/aws", configuration_aliases = [aws.far] };};}
variable "names" {};module "inner" {;source = "../inner";providers = { aws = %s };name = var.names.logs;}
-- inner/main.tf --
variable "name" {};resource "aws_s3_bucket_acl" "part" {;bucket = var.name;%s;}`
	for _, test := range []struct {
		toOuter, toInner, argument string
		apart                      bool
	}{
		{"aws.us", "aws.far", "", false},
		{"aws", "aws.far", "", true},
		{"aws.us", "aws", "", true},
		{"aws.us", "aws.far", `region = "eu-west-1"`, true},
	} {
		if got := place.MayBeApart(rootOf(t, fmt.Sprintf(files, test.toOuter, test.toInner, test.argument))); got != test.apart {
			t.Errorf("%+v: got %t", test, got)
		}
	}
}

func TestOwnerSummaryReadsNoFileOfTheRoot(t *testing.T) {
	root := rootOf(t, twoRegions+`resource "aws_s3_bucket" "far" { provider = aws.us };resource "aws_s3_bucket" "near" {}
resource "aws_s3_bucket_acl" "part" { bucket = jsondecode(file("far.json")) ? aws_s3_bucket.far.id : aws_s3_bucket.near.id }
-- far.json --
false`)
	if !place.MayBeApart(root) {
		t.Error("another root may have another file, and so another owner")
	}
}
