import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

import { chooseBinary, whyUnusable } from "./binary.ts";

// Files are chosen by name. Their language is left to the HashiCorp or OpenTofu extension, or is plain text.
const files = [
  { scheme: "file", pattern: "**/*.{tf,tofu,hcl}" },
  { scheme: "file", pattern: "**/*.{tf,tofu,tftest,tofutest,hcl}.json" },
];

const installationPage = "https://github.com/tfwire/tfwire#readme";

/** A Server runs `tfwire lsp` from the time that the first of its files is opened. */
class Server {
  readonly #extensionDir: string;
  readonly #log: vscode.LogOutputChannel;
  #client: LanguageClient | undefined;
  #wanted = false;
  /** Starts and stops take turns, so that two servers never run at once. */
  #turn = Promise.resolve();

  constructor(extensionDir: string, log: vscode.LogOutputChannel) {
    this.#extensionDir = extensionDir;
    this.#log = log;
  }

  opened(document: vscode.TextDocument): void {
    if (!this.#wanted && vscode.languages.match(files, document) > 0) {
      void this.restart();
    }
  }

  /** reconsider restarts the server, if it was wanted, because another binary may be the right one now. */
  reconsider(): void {
    if (this.#wanted) {
      void this.restart();
    }
  }

  restart(): Promise<void> {
    this.#wanted = true;
    void this.stop();
    return this.#inTurn(() => this.#start());
  }

  stop(): Promise<void> {
    return this.#inTurn(async () => {
      const client = this.#client;
      this.#client = undefined;
      await client?.dispose();
    });
  }

  #inTurn(step: () => Promise<void>): Promise<void> {
    this.#turn = this.#turn.then(step).catch((error: unknown) => {
      this.#log.error(String(error));
    });
    return this.#turn;
  }

  async #start(): Promise<void> {
    const binary = chooseBinary(this.#extensionDir);
    const fault = await whyUnusable(binary);
    if (fault !== undefined) {
      this.#log.error(fault);
      void showFault(fault);
      return;
    }
    this.#log.info(`Starting ${binary.command} lsp`);
    this.#client = new LanguageClient(
      "tfwire",
      { command: binary.command, args: ["lsp"], options: { cwd: binary.cwd } },
      {
        documentSelector: files,
        outputChannel: this.#log,
        // A fetch contacts the hosts that the workspace names, with the user's keys and tokens.
        initializationOptions: { fetch: vscode.workspace.isTrusted },
      },
    );
    await this.#client.start();
  }
}

async function showFault(fault: string): Promise<void> {
  const choice = await vscode.window.showErrorMessage(
    `tfwire is not checking your files: ${fault}. Install tfwire, or give its place in the setting tfwire.path.`,
    "How to Install",
    "Open Setting",
    "Try Again",
  );
  switch (choice) {
    case "How to Install":
      await vscode.env.openExternal(vscode.Uri.parse(installationPage));
      break;
    case "Open Setting":
      await vscode.commands.executeCommand("workbench.action.openSettings", "tfwire.path");
      break;
    case "Try Again":
      await vscode.commands.executeCommand("tfwire.restart");
      break;
  }
}

let running: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const { commands, window, workspace } = vscode;
  const log = window.createOutputChannel("tfwire", { log: true });
  const server = new Server(context.extensionPath, log);
  running = server;
  context.subscriptions.push(
    log,
    commands.registerCommand("tfwire.restart", () => server.restart()),
    workspace.onDidOpenTextDocument((document) => {
      server.opened(document);
    }),
    workspace.onDidGrantWorkspaceTrust(() => {
      server.reconsider();
    }),
    workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("tfwire.path")) {
        server.reconsider();
      }
    }),
  );
  for (const document of workspace.textDocuments) {
    server.opened(document);
  }
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
