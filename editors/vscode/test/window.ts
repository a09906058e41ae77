import assert from "node:assert/strict";
import { setTimeout } from "node:timers/promises";

import type { Locator, Page } from "playwright-core";

/** patience ends a wait that would otherwise hang. Nothing is timed by it. */
export const patience = 180_000;

/** brief is how long a step of an attempt waits before the attempt starts over. */
const brief = { timeout: 10_000 };

/** eventually repeats an attempt until it does not throw. */
export async function eventually(attempt: () => Promise<void> | void): Promise<void> {
  const deadline = Date.now() + patience;
  for (;;) {
    try {
      await attempt();
      return;
    } catch (error) {
      if (Date.now() > deadline) {
        throw error;
      }
    }
    await setTimeout(200);
  }
}

/**
 * A Window does what a user does in VS Code. While it starts, VS Code moves the focus and closes menus
 * by itself, so whatever takes several steps starts over until it has come through.
 */
export class Window {
  readonly page: Page;

  constructor(page: Page) {
    this.page = page;
  }

  get #code(): Locator {
    return this.page.locator(".part.editor .view-lines");
  }

  get #problems(): Locator {
    return this.page.locator("[id='status.problems']");
  }

  get squiggles(): Locator {
    return this.page.locator(".part.editor .squiggly-error");
  }

  /** expectLanguage waits for the status bar to name the language of the open file. */
  async expectLanguage(name: string): Promise<void> {
    await this.page.locator("[id='status.editor.mode']").getByText(name, { exact: true }).waitFor();
  }

  /** showProblem opens the Problems panel, and waits for it to list a rule. */
  async showProblem(rule: string): Promise<void> {
    const code = this.page.locator(".markers-panel").getByText(rule);
    await eventually(async () => {
      if (!(await code.isVisible())) {
        await this.#problems.click(brief);
      }
      await code.waitFor(brief);
    });
  }

  /** expectProblems waits for the status bar to count just so many. */
  async expectProblems({ errors, warnings }: { errors: number; warnings: number }): Promise<void> {
    await eventually(async () => {
      assert.deepEqual((await this.#problems.innerText()).match(/\d+/g)?.map(Number), [errors, warnings]);
    });
  }

  async openFile(name: string): Promise<void> {
    await eventually(async () => {
      await this.page.getByRole("treeitem", { name, exact: true }).click(brief);
      await this.page.locator(`.part.editor .monaco-editor[data-uri$="/${name}"]`).waitFor(brief);
    });
  }

  /** typeAtEnd adds text to the open file without saving it. */
  async typeAtEnd(text: string): Promise<void> {
    await eventually(async () => {
      await this.#code.click(brief);
      await this.page.keyboard.press("ControlOrMeta+End");
      await this.page.keyboard.insertText(text);
      await this.#code.getByText(text).first().waitFor(brief);
    });
  }

  async save(): Promise<void> {
    await this.#code.click(brief);
    await this.page.keyboard.press("ControlOrMeta+s");
  }

  /** quickFix takes a fix on the first line. It calls offered while the menu is open. */
  async quickFix(title: string, offered: () => Promise<void>): Promise<void> {
    const item = this.page.locator(".action-widget").getByText(title);
    await eventually(async () => {
      await this.page.keyboard.press("Escape");
      await this.#code.click({ position: { x: 100, y: 8 }, ...brief });
      await this.page.keyboard.press("ControlOrMeta+.");
      await item.waitFor(brief);
      await offered();
      assert(await item.isVisible(), "the menu has closed");
      await this.page.keyboard.press("Enter");
    });
  }

  async trustWorkspace(): Promise<void> {
    await this.page.locator("[id^='status.workspaceTrust']").click();
    await this.page
      .getByRole("button", { name: /^Trust\b/ })
      .first()
      .click();
  }
}
