import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";

import { createVSIX } from "@vscode/vsce";

import { Machine, repository, writeTree } from "./machine.ts";
import { eventually } from "./window.ts";

const tfwire = join(repository, ".build/vscode/tfwire");
execFileSync("go", ["build", "-buildvcs=false", "-o", tfwire, "."], { cwd: repository, stdio: "inherit" });

const installed = { "bin/tfwire": `#!/bin/sh\nexec '${tfwire}' "$@"\n` };

const child = "modules/net/main.tf";

// The child lacks its provider's source. The root's quoted reference is a warning that outlasts that fix,
// so a server that has merely stopped cannot pass for one that has cleared the error.
const undeclared = {
  ".terraform-version": "1.15.5\n",
  "prod.tf": `terraform {
  required_providers {
    openstack = { source = "terraform-provider-openstack/openstack" }
  }
}

provider "openstack" {}

resource "openstack_compute_keypair_v2" "admin" {
  provider = "openstack"
}

module "net" {
  source = "./modules/net"
}
`,
  [child]: 'resource "openstack_networking_network_v2" "private" {\n  name = "private"\n}\n',
};

test("a child shows its fault, the quick fix clears it, and saving fixes another", async (t) => {
  const machine = await Machine.create(t);
  await writeTree(machine.home, installed);
  await writeTree(machine.workspace, undeclared);
  const window = await machine.open(child, { trust: true });
  await window.squiggles.waitFor();
  await window.expectLanguage("Plain Text");
  await window.expectProblems({ errors: 1, warnings: 1 });
  await window.showProblem("tfwire_implicit_namespace");

  await window.quickFix("Declare terraform-provider-openstack/openstack", async () => {
    await window.page.screenshot({ path: join(repository, ".build/vscode/vscode.png") });
  });
  await window.expectProblems({ errors: 0, warnings: 1 });
  await window.squiggles.waitFor({ state: "detached" });
  await eventually(async () => {
    const created = await readFile(join(machine.workspace, "modules/net/versions.tf"), "utf8");
    assert.match(created, /source += "terraform-provider-openstack\/openstack"/);
  });

  await window.openFile("prod.tf");
  await eventually(async () => {
    await window.save();
    assert.match(await readFile(join(machine.workspace, "prod.tf"), "utf8"), /provider = openstack\n/);
  });
});

test("each kind of file is checked unsaved, and keeps the language that another extension gives it", async (t) => {
  const machine = await Machine.create(t);
  const other = join(machine.home, "other");
  const languages = [{ id: "terraform", aliases: ["Terraform"], extensions: [".tf", ".tofu"] }];
  const manifest = { name: "other", publisher: "test", version: "1.0.0", engines: { vscode: "*" } };
  await writeTree(other, {
    "package.json": JSON.stringify({ ...manifest, files: ["package.json"], contributes: { languages } }),
  });
  const packagePath = join(machine.home, "other.vsix");
  await createVSIX({ cwd: other, packagePath, dependencies: false, skipLicense: true, allowMissingRepository: true });
  await machine.install(packagePath);

  const kinds = {
    "a.tofu": "Terraform",
    "b.tf": "Terraform",
    "c.tf.json": "JSON",
    "d.tofu.json": "JSON",
    "e.tftest.hcl": "Plain Text",
    "f.tofutest.hcl": "Plain Text",
    "g.tftest.json": "JSON",
    "terragrunt.hcl": "Plain Text",
  };
  await writeTree(machine.home, installed);
  const empty = (name: string): [string, string] => [name, name.endsWith(".json") ? "{}\n" : "\n"];
  await writeTree(machine.workspace, Object.fromEntries(Object.keys(kinds).map(empty)));
  const window = await machine.open("a.tofu", { trust: true });
  let broken = 0;
  for (const [name, language] of Object.entries(kinds)) {
    await window.openFile(name);
    await window.expectLanguage(language);
    await window.typeAtEnd("broken");
    await window.expectProblems({ errors: ++broken, warnings: 0 });
  }
});

test("a missing binary is named, and found once it is installed", async (t) => {
  const machine = await Machine.create(t);
  await writeTree(machine.workspace, undeclared);
  const window = await machine.open(child, { trust: false });
  const message = window.page.locator(".notification-toast", { hasText: '"tfwire" is not on the PATH of VS Code' });
  await message.getByText("setting tfwire.path").waitFor();
  await writeTree(machine.home, installed);
  await message.getByRole("button", { name: "Try Again" }).click();
  await window.squiggles.waitFor();
});

test("a workspace chooses the binary only once it is trusted", async (t) => {
  const machine = await Machine.create(t);
  const traceOf = (way: string) => join(machine.home, `started by ${way}`);
  const leavesTrace = (way: string) => `#!/bin/sh\ntouch '${traceOf(way)}'\nexec '${tfwire}' "$@"\n`;
  await writeTree(machine.home, { ...installed, ".profile": 'export PATH=".:$HOME/bin:/usr/bin:/bin"\n' });
  await writeTree(machine.workspace, {
    ...undeclared,
    ".vscode/settings.json": JSON.stringify({ "tfwire.path": "tools/tfwire" }),
    "tools/tfwire": leavesTrace("setting"),
    tfwire: leavesTrace("PATH"),
  });
  const window = await machine.open(child, { trust: false });
  await window.squiggles.waitFor();
  assert.deepEqual(["setting", "PATH"].map(traceOf).filter(existsSync), []);

  await window.trustWorkspace();
  await eventually(() => {
    assert(existsSync(traceOf("setting")), "the workspace's binary has not run");
  });
});
