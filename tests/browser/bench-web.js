// Times the web page on an example, and on the mod that is named: `npm run bench-web -- MOD`. Linux only.
import fs from "node:fs";
import path from "node:path";
import { launchChromium } from "./browsers.js";
import { address, download, drop } from "./web-page.js";

const RUNS = 5;
const mod = path.resolve(process.env.INIT_CWD ?? ".", process.argv[2]);

/** The seconds from the click or the drop to the findings, and the tab's peak memory in MB. */
async function measure(open) {
  const browser = await launchChromium();
  const page = await browser.newPage();
  await page.goto(address);
  await page.evaluate(() => {
    let started;
    for (const type of ["click", "drop"]) addEventListener(type, () => (started = performance.now()), true);
    window.shown = new Promise((done) => {
      new MutationObserver(() => requestAnimationFrame(() => done(performance.now() - started))).observe(document.getElementById("list"), { childList: true });
    });
  });
  // Nobody clicks sooner.
  await page.waitForTimeout(1000);
  await open(page);
  const seconds = (await page.evaluate(() => window.shown)) / 1000;
  const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
  const peak = ({ id }) => Number(/VmHWM:\s*(\d+)/.exec(fs.readFileSync(`/proc/${id}/status`, "utf8"))[1]) / 1000;
  const megabytes = Math.max(...processInfo.filter(({ type }) => type === "renderer").map(peak));
  await browser.close();
  return [seconds, megabytes];
}

console.log(`download: ${(download.length / 1e6).toFixed(2)} MB`);
for (const [name, open] of [["LanternFen", (page) => page.click("[data-example=LanternFen]")], [path.basename(mod), (page) => drop(page, [mod])]]) {
  const runs = [];
  for (let run = 0; run < RUNS; run += 1) runs.push(await measure(open));
  const median = (column) => runs.map((run) => run[column]).sort((a, b) => a - b)[RUNS >> 1];
  console.log(`${name}: ${median(0).toFixed(2)} s, ${Math.round(median(1))} MB`);
}
