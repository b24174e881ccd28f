// Times the report of the mod that is named: `npm run bench -- MOD TABLE WORD COLUMN`.
import { execFileSync } from "node:child_process";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { launchChromium, modpacker, scratchFolder } from "./browsers.js";

const RUNS = 5;
const [mod, table, word, column] = process.argv.slice(2);
const site = path.join(scratchFolder(), "site");
execFileSync(modpacker, ["report", path.resolve(process.env.INIT_CWD ?? ".", mod), "--out", site, "--quiet"]);
const browser = await launchChromium();

/** The milliseconds from a change of the address to the frame that shows its result. */
const answer = (page, state) =>
  page.evaluate(async (state) => {
    const started = performance.now();
    await new Promise((done) => {
      addEventListener("hashchange", () => requestAnimationFrame(() => setTimeout(done)), { once: true });
      location.hash = `?${new URLSearchParams(state)}`;
    });
    return performance.now() - started;
  }, state);

const times = { open: [], search: [], sort: [] };
for (let run = 0; run < RUNS; run += 1) {
  const page = await browser.newPage();
  await page.goto(pathToFileURL(path.join(site, `table-${table}.html`)).href);
  times.open.push(await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now()))))));
  times.search.push(await answer(page, { q: word }));
  times.sort.push(await answer(page, { sort: column }));
  await page.close();
}
await browser.close();
for (const [name, all] of Object.entries(times)) console.log(`${name}: ${Math.round(all.sort((a, b) => a - b)[RUNS >> 1])} ms`);
