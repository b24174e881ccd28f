// The browsers, and the program under test. Run `cargo build --release` first.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { chromium, firefox } from "playwright-core";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const modpacker = process.env.MODPACKER ?? path.join(process.env.CARGO_TARGET_DIR ?? path.join(root, "target"), "release/modpacker");

/** @param {string[]} names */
function onPath(names) {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  return folders.flatMap((folder) => names.map((name) => path.join(folder, name))).find((file) => fs.existsSync(file));
}

export function launchChromium() {
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? onPath(["chromium", "google-chrome"]),
    args: ["--disable-background-networking", "--disable-component-update"],
  });
}

/**
 * A plain Firefox, which Playwright drives by WebDriver BiDi. Debian's ESR 140 lacks a command that
 * it needs, and Firefox 157 lacks one that Playwright 1.66 needs.
 */
export function launchFirefox() {
  return firefox.launch({
    channel: "moz-firefox",
    executablePath: process.env.FIREFOX ?? onPath(["firefox"]),
    // Back then loads the page again, which is when it could lose its state.
    firefoxUserPrefs: { "browser.sessionhistory.max_total_viewers": 0 },
  });
}

/** A folder that goes when the process ends. */
export function scratchFolder() {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "modpacker-"));
  process.on("exit", () => fs.rmSync(folder, { recursive: true }));
  return folder;
}
