package refactor_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/tfwire/tfwire/internal/testkit/cases"
	"github.com/tfwire/tfwire/internal/testkit/engines"
)

const requiresPlace = `terraform {
  required_providers {
    place = { source = "vendor/place" }
  }
}
`

// zonesOfLifts has each object's zone in its name. The calls stand in calls.tf, so that a test can remove them.
const zonesOfLifts = `
-- main.tf --
` + requiresPlace + `
provider "place" { zone = "root" }
variable "east" { default = "east" }
resource "place_thing" "root" { name = "root" }
-- calls.tf --
module "by_default" { source = "./store" }
module "by_argument" {
  source = "./store"
  zone   = var.east
}
module "by_null" {
  source = "./store"
  zone   = var.east == "" ? "never" : null
}
module "app" {
  source = "./app"
  site   = { area = "west", number = "007" }
}
module "other_app" {
  source = "./app"
  site   = { area = upper(var.east) }
}
-- app/main.tf --
variable "site" {
  type = object({ area = string, number = optional(number, 1) })
}
locals {
  zones = { own = "${var.site.area}-${var.site.number}" }
}
module "store" {
  source = "../store"
  zone   = local.zones.own
}
module "edge" { source = "../edge" }
-- edge/main.tf --
` + requiresPlace + `
provider "place" {
  alias = "edge"
  zone  = "in-${basename(path.module)}"
}
resource "place_thing" "edge" {
  provider = place.edge
  name     = "in-edge"
}
resource "place_thing" "inherited" { name = "root" }
-- store/main.tf --
` + requiresPlace + `
variable "zone" {
  type     = string
  default  = "north"
  nullable = false
}
provider "place" { zone = var.zone }
resource "place_thing" "own" { name = var.zone }
module "below" { source = "./below" }
-- store/below/main.tf --
` + requiresPlace + `
resource "place_thing" "below" { name = "below" }
`

// lifted applies a tree, and returns it after the fixes, with its state.
func lifted(t *testing.T, engine cases.Engine, archive string) (tree cases.Tree, state string) {
	t.Helper()
	tree = cases.ParseTree(archive)
	applied := engines.Apply(t, engine, tree)
	if len(applied.Errors) > 0 {
		t.Fatal(applied.Errors)
	}
	dir := cases.Unpack(t, tree)
	if left := fixAll(t, dir, engine); left != "" {
		t.Fatalf("the fix leaves:\n%s", left)
	}
	return cases.ReadTree(t, dir), applied.State
}

// changesOf returns the sorted changes of a plan, which must succeed and look for each of so many objects in its own zone.
func changesOf(t *testing.T, outcome engines.Outcome, objects int) []string {
	t.Helper()
	if len(outcome.Errors) > 0 || len(outcome.Reads) != objects {
		t.Fatalf("errors: %v; reads: %v", outcome.Errors, outcome.Reads)
	}
	for _, read := range outcome.Reads {
		if read.ReadIn != read.CreatedIn {
			t.Errorf("%s was created in %q and is read in %q", read.Address, read.CreatedIn, read.ReadIn)
		}
	}
	return slices.Sorted(slices.Values(outcome.Changes))
}

func TestLiftChangesNoPlanAndLetsTheCallsGo(t *testing.T) {
	const objects = 15
	onBothEngines(t, func(t *testing.T, engine cases.Engine) {
		tree, state := lifted(t, engine, zonesOfLifts)
		plan := engines.Plan(t, engine, tree, state)
		if changes := changesOf(t, plan, objects); len(changes) > 0 {
			t.Errorf("the plan after the lift has %q", changes)
		}
		if want := []string{"EAST-1", "east", "in-edge", "north", "root", "west-7"}; !slices.Equal(plan.Zones, want) {
			t.Errorf("the zones are %q, want %q", plan.Zones, want)
		}

		withoutCalls := maps.Clone(tree)
		delete(withoutCalls, "calls.tf")
		if early := engines.Plan(t, engine, withoutCalls, state); len(early.Errors) == 0 {
			t.Error("the calls can go without the apply that the fix asks for")
		}
		applied := engines.Reapply(t, engine, tree, state)
		changes := changesOf(t, engines.Plan(t, engine, withoutCalls, applied.State), objects)
		isOther := func(change string) bool { return !strings.HasPrefix(change, "delete module.") }
		if len(changes) != objects-1 || slices.ContainsFunc(changes, isOther) {
			t.Errorf("the plan without the calls has %q", changes)
		}
	})
}

func TestAfterALiftTheOldStateServesForEachAndARemovedResource(t *testing.T) {
	const store = requiresPlace + `provider "place" { zone = "north" }
resource "place_thing" "kept" { name = "kept" }
`
	const gone = `resource "place_thing" "gone" { name = "gone" }` + "\n"
	onBothEngines(t, func(t *testing.T, engine cases.Engine) {
		tree, state := lifted(t, engine, "-- main.tf --\nmodule \"store\" {\n  source = \"./store\"\n}\n-- store/main.tf --\n"+store+gone)

		shrunk := maps.Clone(tree)
		shrunk["store/main.tf"] = strings.Replace(tree["store/main.tf"], gone, "", 1)
		if changes := changesOf(t, engines.Plan(t, engine, shrunk, state), 2); !slices.Equal(changes, []string{"delete module.store.place_thing.gone"}) {
			t.Errorf("the plan without one resource has %q", changes)
		}

		tree["main.tf"] = strings.Replace(tree["main.tf"], "source", "for_each = toset([\"a\"])\n  source", 1)
		tree["moved.tf"] = "moved {\n  from = module.store\n  to   = module.store[\"a\"]\n}\n"
		isNoMove := func(change string) bool { return !strings.HasPrefix(change, "move ") }
		if changes := changesOf(t, engines.Plan(t, engine, tree, state), 2); slices.ContainsFunc(changes, isNoMove) {
			t.Errorf("the plan with for_each has %q", changes)
		}
	})
}
