// Runs the real VS Code, as code-server in headless Chromium.
import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, realpath, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import type { TestContext } from "node:test";
import { promisify } from "node:util";

import { chromium } from "playwright-core";

import { patience, Window } from "./window.ts";

export const repository = resolve(import.meta.dirname, "../../..");

/** A Tree maps paths to contents. A file that starts with #! is executable. */
export type Tree = Record<string, string>;

export async function writeTree(dir: string, tree: Tree): Promise<void> {
  for (const [name, content] of Object.entries(tree)) {
    await mkdir(dirname(join(dir, name)), { recursive: true });
    await writeFile(join(dir, name), content, { mode: content.startsWith("#!") ? 0o755 : 0o644 });
  }
}

/** need returns the first of some programs that is on PATH. */
function need(...names: string[]): string {
  const dirs = (process.env.PATH ?? "").split(delimiter);
  const found = names.flatMap((name) => dirs.map((dir) => join(dir, name))).find((path) => existsSync(path));
  assert(found, `${names.join(" or ")} is not installed: run .ci/vscode`);
  return found;
}

const settings = {
  "telemetry.telemetryLevel": "off",
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
  "json.schemaDownload.enable": false,
  "json.validate.enable": false,
  "workbench.editor.languageDetection": false,
  "chat.disableAIFeatures": true,
  "git.enabled": false,
  "files.autoSave": "off",
  "editor.codeActionsOnSave": { "source.fixAll.tfwire": "explicit" },
  "workbench.enableExperiments": false,
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.colorTheme": "Default Light Modern",
  "editor.minimap.enabled": false,
  "editor.occurrencesHighlight": "off",
  "security.workspace.trust.startupPrompt": "always",
};

/** A Machine is a new user's home directory, with the extension installed. Its bin is on PATH. */
export class Machine {
  readonly home: string;
  readonly workspace: string;
  readonly #test: TestContext;
  /** What has to be undone after the test, last first. */
  readonly #cleanups: (() => Promise<unknown>)[] = [];

  private constructor(test: TestContext, home: string) {
    this.#test = test;
    this.home = home;
    this.workspace = join(home, "infrastructure");
  }

  static async create(test: TestContext): Promise<Machine> {
    const machine = new Machine(test, await realpath(await mkdtemp(join(tmpdir(), "tfwire-"))));
    test.after(async () => {
      for (const cleanup of machine.#cleanups.reverse()) {
        await cleanup();
      }
      await rm(machine.home, { recursive: true, maxRetries: 10 });
    });
    await writeTree(machine.home, {
      // VS Code takes its PATH from a login shell. This one has none of the tester's own programs.
      ".profile": 'export PATH="$HOME/bin:/usr/bin:/bin"\n',
      "data/User/settings.json": JSON.stringify(settings),
    });
    await machine.install(join(import.meta.dirname, "../dist/tfwire.vsix"));
    return machine;
  }

  get #arguments(): string[] {
    const [data, extensions] = [join(this.home, "data"), join(this.home, "extensions")];
    return ["--disable-telemetry", "--disable-update-check", "--user-data-dir", data, "--extensions-dir", extensions];
  }

  get #environment(): NodeJS.ProcessEnv {
    const path = [dirname(process.execPath), "/usr/bin", "/bin"].join(delimiter);
    return { HOME: this.home, SHELL: "/bin/sh", PATH: path, EXTENSIONS_GALLERY: "{}" };
  }

  async install(vsix: string): Promise<void> {
    const args = [...this.#arguments, "--install-extension", vsix];
    await promisify(execFile)(need("code-server"), args, { env: this.#environment });
  }

  /** open starts VS Code in the workspace with one file open, and answers its question about trust. */
  async open(file: string, { trust }: { trust: boolean }): Promise<Window> {
    const address = new URL(await this.#serve());
    const browser = await chromium.launch({
      executablePath: need("chromium-headless-shell", "chromium", "google-chrome"),
      args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server", "--disable-quic"],
      timeout: patience,
    });
    this.#cleanups.push(() => browser.close());
    const page = await browser.newPage({ viewport: { width: 1000, height: 560 }, reducedMotion: "reduce" });
    page.setDefaultTimeout(patience);
    // After a failure, this shows how far the test came.
    const picture = join(repository, ".build/vscode", `${this.#test.name}.png`);
    this.#cleanups.push(() => page.screenshot({ path: picture }).catch(() => undefined));

    address.searchParams.set("folder", this.workspace);
    const uri = `vscode-remote://${address.host}${join(this.workspace, file)}`;
    address.searchParams.set("payload", JSON.stringify([["openFile", uri]]));
    await page.goto(address.href);
    await page.getByRole("button", { name: trust ? /^Yes, I trust/ : /^No, I don't trust/ }).click();
    return new Window(page);
  }

  /** serve starts code-server on a free port of the loopback interface, and returns its address. */
  async #serve(): Promise<string> {
    const args = [...this.#arguments, "--bind-addr", "127.0.0.1:0", "--auth", "none", "--disable-proxy"];
    // A group of its own lets the test end the extension host and the language server as well.
    const server = spawn(need("code-server"), args, {
      env: this.#environment,
      detached: true,
      stdio: ["ignore", "pipe", "inherit"],
    });
    const ended = once(server, "exit");
    this.#cleanups.push(async () => {
      if (server.pid !== undefined && server.exitCode === null) {
        process.kill(-server.pid, "SIGKILL");
      }
      await ended;
    });
    for await (const line of createInterface(server.stdout)) {
      const address = /listening on (http:\S+)/.exec(line)?.[1];
      if (address !== undefined) {
        server.stdout.resume();
        return address;
      }
    }
    assert.fail("code-server ended before it listened");
  }
}
