package place_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tfwire/tfwire/internal/place"
)

// misplacedIn returns the name of each misplaced resource, with the call to edit and the configuration to select, if any.
func misplacedIn(t *testing.T, files string) string {
	t.Helper()
	var found []string
	root := rootOf(t, files)
	for _, m := range place.Misplacements(root.RootModule.Graph) {
		if m.Region == "" && !place.MayBeApart(root) {
			t.Errorf("%s is misplaced, but the owner summary would spare the search", m.Config.Name)
		}
		words := m.Config.Name
		if m.Call != nil {
			words += " at " + m.Call.Name
		}
		if m.Better.Name != "" {
			words += " to " + m.Better.String()
		}
		found = append(found, words)
	}
	slices.Sort(found)
	return strings.Join(found, ", ")
}

const twoRegions = `provider "aws" { region = "eu-west-1" };provider "aws" {;alias = "us";region = "us-east-1";};`

func TestReferencesToAnOwner(t *testing.T) {
	const buckets = twoRegions + `
resource "aws_s3_bucket" "far" { provider = aws.us }
resource "aws_s3_bucket" "near" {}
resource "aws_s3_bucket" "many" {;provider = aws.us;for_each = var.names;}
resource "aws_s3_bucket" "maybe" {;provider = aws.us;count = var.n;}
resource "aws_s3_bucket" "never" {;provider = aws.us;count = 0;}
resource "aws_s3_bucket_acl" "far" {;provider = aws.us;bucket = aws_s3_bucket.far.id;}
data "aws_s3_bucket" "any" { provider = aws.us }
locals {;both = { far = aws_s3_bucket.far, near = aws_s3_bucket.near };loop = local.loop.next;}
module "m" {;source = "./m";providers = { aws = aws.us };in = { far = aws_s3_bucket.far.id, near = aws_s3_bucket.near.id };}
resource "aws_s3_bucket_policy" "part" {;%s;}
-- m/main.tf --
variable "in" {};resource "aws_s3_bucket" "own" {}
output "own" { value = aws_s3_bucket.own.id };output "in" { value = var.in }`
	for body, misplaced := range map[string]bool{
		`bucket = aws_s3_bucket.far.id`:                                                    true,
		`bucket = aws_s3_bucket.near.id`:                                                   false,
		`bucket = "${aws_s3_bucket.far.id}-copy"`:                                          false,
		`bucket = aws_s3_bucket.far.tags.Other`:                                            false,
		`bucket = aws_s3_bucket_acl.far.bucket`:                                            true,
		`bucket = local.both.far.id`:                                                       true,
		`bucket = local.both["near"].id`:                                                   false,
		`bucket = local.both[var.which].id`:                                                false,
		`bucket = lookup(local.both, "far").id`:                                            true,
		`bucket = local.loop`:                                                              false,
		`bucket = aws_s3_bucket.maybe[0].id`:                                               true,
		`bucket = one(aws_s3_bucket.maybe[*].id)`:                                          true,
		`bucket = join("", aws_s3_bucket.maybe.*.id)`:                                      true,
		`bucket = try(aws_s3_bucket.never[0].id, var.other)`:                               false,
		`bucket = var.x ? aws_s3_bucket.far.id : var.other`:                                true,
		`bucket = var.x ? aws_s3_bucket.far.id : aws_s3_bucket.near.id`:                    false,
		`for_each = aws_s3_bucket.many;bucket = each.value.id`:                             true,
		`for_each = var.names;bucket = aws_s3_bucket.many[each.key].id`:                    true,
		`for_each = { for k, b in aws_s3_bucket.many : k => b.id };bucket = each.value`:    true,
		`count = 0;bucket = aws_s3_bucket.far.id`:                                          false,
		`region = "us-east-1";bucket = aws_s3_bucket.far.id`:                               false,
		`region = var.r;bucket = aws_s3_bucket.far.id`:                                     false,
		`bucket = data.aws_s3_bucket.any.id`:                                               false,
		`bucket = module.m.own`:                                                            true,
		`bucket = module.m.in.far`:                                                         true,
		`bucket = module.m.in.near`:                                                        false,
		`bucket = aws_s3_bucket.near.id;policy = aws_s3_bucket.far.arn`:                    false,
		`for_each = toset([aws_s3_bucket.far.id, aws_s3_bucket.far.id]);bucket = each.key`: true,
	} {
		want := map[bool]string{true: "part to aws.us"}[misplaced]
		if got := misplacedIn(t, fmt.Sprintf(buckets, body)); got != want {
			t.Errorf("%s: got %q, want %q", body, got, want)
		}
	}
}

func TestMisplacements(t *testing.T) {
	const (
		certificate = `resource "aws_acm_certificate" "cert" {};`
		site        = `resource "aws_cloudfront_distribution" "site" {;viewer_certificate { acm_certificate_arn = %s };};`
		acl         = `resource "aws_wafv2_web_acl" "acl" { scope = "CLOUDFRONT" };`
		usAlias     = `provider "aws" {;alias = "us";region = "us-east-1";};`
		role        = `resource "aws_iam_role" "owner" {;provider = aws.b;name = "app";};resource "aws_iam_role_policy" "part" { role = aws_iam_role.owner.name };`
		twoProfiles = `provider "aws" { profile = "a" };provider "aws" {;alias = "b";profile = "b";};`
		byKey       = `-- m/main.tf --;variable "from" {};variable "key" {};resource "aws_s3_bucket_acl" "part" { bucket = var.from[var.key] }`
		alias       = `resource "aws_kms_alias" "part" { target_key_id = aws_kms_key.k.key_id };`
	)
	tests := []struct{ name, files, want string }{
		{"a region of another partition", `provider "aws" { region = "cn-north-1" };` + acl, ""},
		{"an unknown region", `provider "aws" { region = var.r };` + acl, ""},
		{"an unknown region beside the right one", `provider "aws" { region = var.r };` + usAlias + acl, "acl to aws.us"},
		{"the right region by default", `variable "r" { default = "us-east-1" };provider "aws" { region = var.r };` + usAlias + acl, ""},
		{"the right region in another account", `provider "aws" {;region = var.r;profile = "a";};` + usAlias + acl, ""},
		{"a count that tests the region", `provider "aws" { region = var.region };` + usAlias +
			`resource "aws_wafv2_ip_set" "s" {;count = var.region == "us-east-1" ? 1 : 0;scope = "CLOUDFRONT";}`, ""},
		{"a scope from the caller", twoRegions + `module "m" {;source = "./m";scope = "CLOUDFRONT";};-- m/main.tf --;` +
			`variable "scope" {};resource "aws_wafv2_ip_set" "s" { scope = var.scope }`, "s at m to aws.us"},
		{"switched off by the caller", twoRegions + `module "m" { source = "./m" };-- m/main.tf --;variable "on" { default = false };` +
			`resource "aws_wafv2_ip_set" "s" {;count = var.on ? 1 : 0;scope = "CLOUDFRONT";}`, ""},
		{"a certificate behind its validation", twoRegions + certificate + fmt.Sprintf(site, "aws_acm_certificate_validation.v.certificate_arn") +
			`resource "aws_acm_certificate_validation" "v" {;provider = aws.us;certificate_arn = aws_acm_certificate.cert.arn;}`, "cert to aws.us"},
		{"a certificate from a module", twoRegions + fmt.Sprintf(site, "module.m.arn") + `module "m" { source = "./m" };-- m/main.tf --;` +
			certificate + `output "arn" { value = aws_acm_certificate.cert.arn }`, "cert at m to aws.us"},
		{"a function at the edge", twoRegions + `resource "aws_lambda_function" "f" {};resource "aws_cloudfront_distribution" "d" {;` +
			`default_cache_behavior {;dynamic "lambda_function_association" {;for_each = [aws_lambda_function.f];` +
			`content { lambda_arn = "${lambda_function_association.value.arn}:1" };};};}`, "f to aws.us"},
		{"another account", twoProfiles + role, "part to aws.b"},
		{"a borrowed name", twoProfiles + role + `resource "aws_iam_role" "twin" { name = "app" }`, ""},
		{"a profile in a block for another region", `provider "aws" { region = "a" };provider "aws" {;alias = "b";region = "b";profile = "b";};` + role, ""},
		{"an empty default", `provider "aws" {;alias = "b";profile = "b";};` + role, ""},
		{"a key", twoRegions + alias + `resource "aws_kms_key" "k" { provider = aws.us }`, "part to aws.us"},
		{"a multi-region key", twoRegions + alias + `resource "aws_kms_key" "k" {;provider = aws.us;multi_region = true;}`, ""},
		{"a subscriber in another account", twoProfiles + `resource "aws_sns_topic" "t" { provider = aws.b };` +
			`resource "aws_sns_topic_subscription" "s" { topic_arn = aws_sns_topic.t.arn }`, ""},
		{"a peer and a replica", twoRegions + `resource "aws_vpc" "v" { provider = aws.us };resource "aws_s3_bucket" "b" { provider = aws.us };` +
			`resource "aws_vpc_peering_connection" "p" { peer_vpc_id = aws_vpc.v.id };` +
			`resource "aws_s3_bucket_replication_configuration" "r" {;rule {;destination { bucket = aws_s3_bucket.b.arn };};}`, ""},
		{"an owner that is itself misplaced", twoRegions + `resource "aws_vpc" "v" { provider = aws.us };resource "aws_subnet" "s" { vpc_id = aws_vpc.v.id };` +
			`resource "aws_instance" "i" {;provider = aws.us;subnet_id = aws_subnet.s.id;}`, "s to aws.us"},
		{"owners in two places", twoRegions + `resource "aws_subnet" "s" { provider = aws.us };resource "aws_key_pair" "k" {};` +
			`resource "aws_instance" "i" {;subnet_id = aws_subnet.s.id;key_name = aws_key_pair.k.id;}`, "i"},
		{"a provider and its beta", `provider "google" { project = var.a };provider "google-beta" {};resource "google_pubsub_topic" "t" { provider = google-beta };` +
			`resource "google_pubsub_subscription" "s" { topic = google_pubsub_topic.t.name }`, ""},
		{"two calls of a module with a provider block", `module "pair" {;source = "./pair";a = "us-east-1";b = "eu-west-1";};-- pair/main.tf --;` +
			`variable "a" {};variable "b" {};module "one" {;source = "../site";region = var.a;};` +
			`module "two" {;source = "../site";region = var.b;logs = module.one.id;};-- site/main.tf --;` +
			`variable "region" {};variable "logs" { default = null };provider "aws" { region = var.region };resource "aws_s3_bucket" "b" {};` +
			`resource "aws_s3_bucket_acl" "part" { bucket = var.logs };output "id" { value = aws_s3_bucket.b.id }`, "part"},
		{"an output that the caller chooses", twoRegions + `module "store" {;source = "./store";providers = { aws = aws.us };};` +
			`module "m" {;source = "./m";from = module.store;key = "logs";};-- store/main.tf --;resource "aws_s3_bucket" "b" {};` +
			`output "logs" { value = aws_s3_bucket.b.id };` + byKey, "part at m to aws.us"},
		{"an attribute that the caller chooses", twoRegions + `resource "aws_s3_bucket" "b" { provider = aws.us };` +
			`module "m" {;source = "./m";from = aws_s3_bucket.b;key = "id";};` + byKey, "part at m to aws.us"},
		{"a full ID", `provider "google" { project = "a" };resource "google_pubsub_topic" "t" { project = "b" };` +
			`resource "google_pubsub_subscription" "s" { topic = google_pubsub_topic.t.id }`, ""},
	}
	for _, test := range tests {
		if got := misplacedIn(t, test.files); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestOwnerIsFoundThroughManyPaths(t *testing.T) {
	const levels = 40
	files := twoRegions + `resource "aws_s3_bucket" "b" { provider = aws.us };module "m" {;source = "./m1";b = aws_s3_bucket.b.id;};` +
		`resource "aws_s3_bucket_acl" "top" { bucket = module.m.b }`
	for level := 1; level < levels; level++ {
		files += fmt.Sprintf(`;-- m%d/main.tf --;variable "b" {};module "a" {;source = "../m%d";b = var.b;};`+
			`module "b" {;source = "../m%[2]d";b = var.b;};output "b" { value = coalesce(module.a.b, module.b.b) }`, level, level+1)
	}
	files += fmt.Sprintf(`;-- m%d/main.tf --;variable "b" {};resource "aws_s3_bucket_acl" "deep" { bucket = var.b };output "b" { value = var.b }`, levels)
	if got, want := misplacedIn(t, files), "deep at m to aws.us, top to aws.us"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
