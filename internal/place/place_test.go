package place_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tfwire/tfwire/internal/load"
	"github.com/tfwire/tfwire/internal/place"
	"github.com/tfwire/tfwire/internal/settings"
	"github.com/tfwire/tfwire/internal/testkit/cases"
	"github.com/tfwire/tfwire/internal/vfs"
	"github.com/tfwire/tfwire/internal/wiring"
)

// rootOf loads main.tf, which may be followed by more files in the form of a txtar archive. A semicolon ends a line.
func rootOf(t *testing.T, files string) *wiring.Root {
	t.Helper()
	dir := cases.Unpack(t, cases.ParseTree("-- main.tf --\n"+strings.ReplaceAll(files, ";", "\n")))
	store := vfs.NewStore()
	loaded, err := load.Load(load.Request{
		Store: store, Cache: &load.Cache{}, Settings: settings.NewTree(store, nil, settings.Settings{}), WorkDir: dir, Dirs: []string{dir},
	})
	if err != nil {
		t.Fatal(err)
	}
	root := wiring.Build(loaded).Roots[0]
	for _, m := range root.Modules {
		if !m.Complete() {
			t.Fatalf("%s does not parse", m.Dir)
		}
	}
	return root
}

// placesIn returns the place of each resource by its name.
func placesIn(t *testing.T, files string) map[string]place.Place {
	t.Helper()
	places := map[string]place.Place{}
	for _, instance := range new(place.Evaluator).Instances(rootOf(t, files)) {
		for _, r := range instance.Module.Resources {
			places[r.Config.Name] = instance.Resource(r)
		}
	}
	return places
}

func role(arn string) string { return `assume_role {;role_arn = ` + arn + `;}` }

func TestCompare(t *testing.T) {
	const shared = `
locals {;home = "eu-west-1";ids = { prod = "111111111111", dev = var.dev };loop = local.loop;}
variable "east" { default = "us-east-1" }
data "aws_caller_identity" "me" {}
`
	tests := []struct {
		name, resourceType, a, b string
		want                     place.Relation
	}{
		{"regions", "aws_sqs_queue", `region = "eu-west-1"`, `region = "us-east-1"`, place.Different},
		{"a local", "aws_sqs_queue", `region = "eu-west-1"`, `region = local.home`, place.Same},
		{"tags", "aws_sqs_queue", `region = var.r`, `region = "${var.r}";default_tags {}`, place.Same},
		{"two expressions", "aws_sqs_queue", `region = var.r`, `region = var.s`, place.Different},
		{"equal by default", "aws_sqs_queue", `region = var.east`, `region = "us-east-1"`, place.Unknown},
		{"global", "aws_iam_role", `region = "eu-west-1"`, `region = "us-east-1"`, place.Same},
		{"regional in a global service", "aws_route53_resolver_rule", `region = "eu-west-1"`, `region = "us-east-1"`, place.Different},
		{"two roles", "aws_iam_role", role(`"arn:aws:iam::111111111111:role/a"`), role(`"arn:aws:iam::${local.ids.prod}:role/${var.b}"`), place.Same},
		{"two roles of an unknown account", "aws_iam_role", role(`"arn:aws:iam::${var.dev}:role/a"`), role(`format("arn:aws:iam::%s:role/b", local.ids["dev"])`), place.Same},
		{"two accounts", "aws_iam_role", role(`"arn:aws:iam::111111111111:role/a"`), role(`"arn:aws:iam::222222222222:role/a"`), place.Different},
		{"a role in the own account", "aws_iam_role", ``, role(`"arn:aws:iam::${data.aws_caller_identity.me.account_id}:role/a"`), place.Same},
		{"a role in the allowed account", "aws_iam_role", `allowed_account_ids = ["1"]`, role(`"arn:aws:iam::1:role/a"`), place.Unknown},
		{"a role beats a profile", "aws_iam_role", `profile = "a";` + role("var.role"), `profile = "b";` + role("var.role"), place.Same},
		{"a dynamic block", "aws_iam_role", role(`"arn:aws:iam::1:role/a"`), `dynamic "assume_role" {;for_each = ["arn:aws:iam::1:role/b"];content { role_arn = assume_role.value };}`, place.Same},
		{"profiles", "aws_iam_role", `profile = "a"`, `profile = "b"`, place.Different},
		{"a loop of locals", "aws_sqs_queue", `region = local.loop`, `region = "us-east-1"`, place.Unknown},
		{"usual names", "acme_thing", `zone = "a";retries = 1`, `zone = "b"`, place.Different},
		{"other names", "acme_thing", `zone = "a";retries = 1`, `zone = "a"`, place.Same},
		{"an object", "helm_release", `kubernetes { host = var.h }`, `kubernetes = { host = var.h, token = var.t }`, place.Same},
	}
	for _, test := range tests {
		provider, _, _ := strings.Cut(test.resourceType, "_")
		places := placesIn(t, shared+fmt.Sprintf(
			`provider %q {;%s;};provider %[1]q {;alias = "b";%[3]s;};resource %[4]q "a" {};resource %[4]q "b" { provider = %[1]s.b }`,
			provider, test.a, test.b, test.resourceType))
		if got := place.Compare(places["a"], places["b"]).Relation; got != test.want {
			t.Errorf("%s: got %s, want %s", test.name, got, test.want)
		}
	}
}

func TestCompareRevisions(t *testing.T) {
	const (
		queue   = `;resource "aws_sqs_queue" "r" {};`
		onB     = `;resource "aws_sqs_queue" "r" { provider = aws.b };`
		aws5    = `terraform {;required_providers {;aws = { version = "~> 5.0" };};};`
		child   = `;-- m/main.tf --;variable "in" {};provider "aws" { region = var.in.region }` + queue
		aliases = aws5 + `provider "aws" { region = var.a };provider "aws" {;alias = "b";region = var.b;}`
	)
	region := func(expr string) string { return `provider "aws" { region = ` + expr + ` }` }
	cluster := func(name, asked string) string {
		return fmt.Sprintf(`data "aws_eks_cluster" %q { name = %q };provider "kubernetes" { host = data.aws_eks_cluster.%[1]s.endpoint };resource "kubernetes_secret" "r" {}`, name, asked)
	}
	tests := []struct {
		name, before, after string
		want                place.Relation
		effect              place.Effect
	}{
		{"another region", aws5 + region(`"a"`) + queue, aws5 + region(`"b"`) + queue, place.Different, place.LeftBehind},
		{"another region in aws 6", region(`"a"`) + queue, region(`"b"`) + queue, place.Different, place.Stays},
		{"the old region on the resource", region(`"a"`) + queue, region(`"b"`) + `;resource "aws_sqs_queue" "r" { region = "a" }`, place.Same, 0},
		{"a new region on the resource", region(`"a"`) + queue, region(`"a"`) + `;resource "aws_sqs_queue" "r" { region = "b" }`, place.Different, place.Replaced},
		{"an edited expression", region("var.a") + queue, region("var.b") + queue, place.Unknown, 0},
		{"the other block", aliases + queue, aliases + onB, place.Different, place.LeftBehind},
		{"a new block beside the old", aws5 + region("var.a") + queue, aliases + onB, place.Different, place.LeftBehind},
		{"a renamed block and variable", region("var.a") + queue, `provider "aws" {;alias = "b";region = var.b;}` + onB, place.Unknown, 0},
		{"a renamed variable", `variable "a" { default = "x" };` + region("var.a") + queue, `variable "b" { default = "x" };` + region("var.b") + queue, place.Same, 0},
		{"another default", `variable "a" { default = "x" };` + region("var.a") + queue, `variable "a" { default = "y" };` + region("var.a") + queue, place.Unknown, 0},
		{"a new local", region("lower(var.a)") + queue, `locals { r = var.a };` + region("lower((local.r))") + queue, place.Same, 0},
		{"a move into a module", region("var.a") + queue, `module "m" {;source = "./m";in = { region = var.a };}` + child, place.Same, 0},
		{"a module's argument", aws5 + `module "m" {;source = "./m";in = { region = "a" };}` + child, aws5 + `module "m" {;source = "./m";in = { region = "b" };}` + child, place.Different, place.LeftBehind},
		{"a dropped profile", `provider "aws" { profile = "default" }` + queue, `provider "aws" {}` + queue, place.Unknown, 0},
		{"a new key", `provider "aws" { access_key = "a" }` + queue, `provider "aws" { access_key = "b" }` + queue, place.Unknown, 0},
		{"a block that gains an alias", aws5 + region(`"a"`) + queue, aws5 + `provider "aws" {;alias = "b";region = "a";}` + queue, place.Different, place.LeftBehind},
		{"a renamed data source", cluster("a", "x"), cluster("b", "x"), place.Same, 0},
		{"another lookup", cluster("a", "x"), cluster("a", "y"), place.Unknown, 0},
		{"an instance key", region(`"a"`) + queue, `;-- by.tofu --;provider "aws" {;alias = "by";for_each = toset(["a"]);region = each.value;};resource "aws_sqs_queue" "r" { provider = aws.by["a"] }`, place.Same, 0},
	}
	for _, test := range tests {
		got := place.CompareRevisions(placesIn(t, test.before)["r"], placesIn(t, test.after)["r"])
		if got.Relation != test.want || got.Relation == place.Different && got.Effect() != test.effect {
			t.Errorf("%s: got %s with effect %d, want %s with %d", test.name, got.Relation, got.Effect(), test.want, test.effect)
		}
	}
}

func TestDescriptions(t *testing.T) {
	tests := []struct{ provider, settings, known, all string }{
		{"aws", `region = "eu-west-1";` + role(`"arn:aws:iam::123456789012:role/a"`), "eu-west-1, account 123456789012", "eu-west-1, account 123456789012"},
		{"aws", `region = var.r;profile = "dev"`, "", "region from var.r (eu-west-2), account from profile dev"},
		{"aws", `access_key = "hunter2"`, "", "account from access_key"},
		{"aws", ``, "", "the place that the environment gives"},
		{"acme", `url = "https://me:hunter2@example.com/a?token=hunter2"`, "endpoint https://example.com/a", "endpoint https://example.com/a"},
	}
	for _, test := range tests {
		p := placesIn(t, fmt.Sprintf(`variable "r" { default = "eu-west-2" };provider %q {;%s;};resource "%[1]s_thing" "r" {}`, test.provider, test.settings))["r"]
		if p.String() != test.known || p.Describe() != test.all {
			t.Errorf("got %q and %q, want %q and %q", p, p.Describe(), test.known, test.all)
		}
	}
}

func TestInstancesGrowWithModulesNotPaths(t *testing.T) {
	const levels = 40
	for second, most := range map[string]int{`var.r`: levels + 1, `"${var.r}b"`: 82 * levels} {
		files := `provider "aws" {};module "m" {;source = "./m1";r = "a";}`
		for level := 1; level < levels; level++ {
			files += fmt.Sprintf(`;-- m%d/main.tf --;variable "r" {};module "a" {;source = "../m%d";r = var.r;};module "b" {;source = "../m%[2]d";r = %s;}`,
				level, level+1, second)
		}
		files += fmt.Sprintf(`;-- m%d/main.tf --;variable "r" {};resource "aws_sqs_queue" "r" { region = var.r }`, levels)
		if got := len(new(place.Evaluator).Instances(rootOf(t, files))); got <= levels || got > most {
			t.Errorf("with %s: got %d instances, want %d to %d", second, got, levels+1, most)
		}
	}
}
