import { execFile } from "node:child_process";
import { homedir } from "node:os";
import { promisify } from "node:util";
import * as vscode from "vscode";

/** A Binary is how to start tfwire. */
export interface Binary {
  command: string;
  cwd: string;
}

/**
 * chooseBinary follows the setting tfwire.path. VS Code hides an untrusted workspace's value of it.
 * Such a workspace is not the working directory either, since that too can choose the binary:
 * through a relative path, a version manager's shim, or the search order of Windows.
 */
export function chooseBinary(extensionDir: string): Binary {
  const { workspace } = vscode;
  const setting = workspace.getConfiguration("tfwire").get<unknown>("path");
  const path = typeof setting === "string" && setting !== "" ? setting : "tfwire";
  const folder = workspace.workspaceFolders?.find(({ uri }) => uri.scheme === "file");
  return {
    command: path.replace(/^~(?=[/\\])/, homedir),
    cwd: workspace.isTrusted && folder ? folder.uri.fsPath : extensionDir,
  };
}

/** whyUnusable says what keeps a binary from running, or returns undefined if it is a tfwire that runs. */
export async function whyUnusable({ command, cwd }: Binary): Promise<string | undefined> {
  try {
    const { stdout } = await promisify(execFile)(command, ["version"], { cwd, timeout: 60_000 });
    return stdout.startsWith("tfwire ") ? undefined : `"${command}" is not tfwire`;
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code !== "ENOENT") {
      return `"${command}" does not run (${message.trim()})`;
    }
    return /[/\\]/.test(command) ? `"${command}" was not found` : `"${command}" is not on the PATH of VS Code`;
  }
}
