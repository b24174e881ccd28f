// One window of VS Code, worked with keys and the mouse as a user would.
import { setTimeout } from "node:timers/promises";

export const PATIENCE_MS = 90_000;

/** Waits for something that the window does not show. */
export async function until(condition) {
  const deadline = Date.now() + PATIENCE_MS;
  while (!(await condition())) {
    if (Date.now() > deadline) throw new Error(`gave up waiting for ${condition}`);
    await setTimeout(100);
  }
}

export class Window {
  static async open(page, address) {
    page.setDefaultTimeout(PATIENCE_MS);
    await page.goto(address);
    await page.locator(".explorer-folders-view .monaco-list-row").first().waitFor();
    return new Window(page);
  }

  constructor(page) {
    this.page = page;
    this.status = page.locator('[id="modpacker.modpacker.status"]');
    this.editor = page.locator(".editor-instance .monaco-editor").first();
    this.marks = this.editor.locator(".squiggly-error, .squiggly-warning");
  }

  /** Waits for the part of the window that `selector` names to show `text`, and gives that part. */
  async shown(selector, text) {
    const part = this.page.locator(selector).filter({ hasText: text, visible: true }).first();
    await part.waitFor();
    return part;
  }

  /** Waits for the status item, by what it tells a screen reader. */
  async statusSays(pattern) {
    await this.status.getByLabel(pattern).waitFor();
  }

  async terminalShows(text) {
    await this.shown(".xterm-rows", text);
  }

  async pick(text) {
    const row = await this.shown(".quick-input-list .monaco-list-row", text);
    await row.click();
  }

  async quickOpen(text) {
    await this.page.keyboard.press("F1");
    await this.page.locator(".quick-input-box input").fill(text);
  }

  async run(command) {
    await this.quickOpen(`>${command}`);
    await this.pick(command);
  }

  async openFile(file) {
    const name = file.split("/").at(-1);
    await this.quickOpen(file);
    await this.pick(name);
    await this.shown(".tab.active", name);
    await this.editor.locator(".view-line").first().waitFor();
  }

  async goTo(line, column = 1) {
    await this.quickOpen(`:${line}:${column}`);
    await this.shown(".quick-input-list", `line ${line}`);
    await this.press("Enter");
    await this.shown(".statusbar", `Ln ${line},`);
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  async type(text) {
    await this.page.keyboard.type(text);
  }
}
