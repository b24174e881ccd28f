// The report keeps the view and the place that its reader had.
import assert from "node:assert/strict";
import { test } from "node:test";
import { launchChromium, launchFirefox } from "./browsers.js";
import { report } from "./report-page.js";

for (const [name, launch] of [["Chromium", launchChromium], ["Firefox", launchFirefox]]) {
  test(`${name}: Back and reload keep the search, the sort and the chosen face`, async (context) => {
    const browser = await launch();
    context.after(() => browser.close());
    const { page, open, says, ids } = await report("LanternFen", [], browser);
    const leaveAndComeBack = async (check) => {
      await page.locator("nav .brand").click();
      await says("h1", "1.0.0");
      await page.evaluate(() => history.back());
      await check();
      await page.reload();
      await check();
    };
    await open("table-events.html");
    const all = await ids();
    await page.locator("main input").fill("toad");
    for (const order of ["ascending", "descending"]) {
      await page.locator("thead button").first().click();
      await page.locator(`[aria-sort=${order}]`).waitFor();
    }
    const found = await ids();
    assert.ok(found.length > 1 && found.length < all.length);
    await leaveAndComeBack(async () => {
      await page.locator("[aria-sort=descending]").waitFor();
      assert.deepEqual([await ids(), await page.locator("main input").inputValue()], [found, "toad"]);
    });

    await open("paperdolls.html");
    await page.getByText("fen_wide").click();
    const url = await page.locator("input[value=fen_wide]").getAttribute("data-url");
    await leaveAndComeBack(async () => {
      await page.locator(`[data-layer=eyes][src="${url}"]`).waitFor();
      assert.ok(await page.locator("input[value=fen_wide]").isChecked());
    });
  });
}

test("skipping to the page keeps the view, and a sort button keeps the focus", async () => {
  const { page, open } = await report("LanternFen");
  await open("table-events.html#?q=toad");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await page.keyboard.press("Tab");
  assert.deepEqual(await page.evaluate(() => [location.hash, document.activeElement.value]), ["#?q=toad", "toad"]);

  await page.locator("thead button").first().focus();
  for (const order of ["ascending", "descending"]) {
    await page.keyboard.press("Enter");
    await page.locator(`[aria-sort=${order}]`).waitFor();
  }
});

test("Back returns to the place in a long list of findings, a table and a section of Changes", async () => {
  const rows = Array.from({ length: 200 }, (_, at) => `stop${at},Stop ${at},far_bank,nothing${at},,\n`).join("");
  const { page, open } = await report("PuddlePost/assets", [["data/stops.csv", 'far_bank,"Far', `${rows}far_bank,"Far`]]);
  const comesBackTo = async (selector) => {
    const link = page.locator(selector);
    while (!(await link.count())) await page.locator(".more").last().dispatchEvent("click");
    await link.evaluate((it) => it.scrollIntoView({ block: "center" }));
    const { y } = await link.boundingBox();
    await link.click();
    await page.locator(".open").waitFor();
    await page.evaluate(() => history.back());
    const isBack = ([selector, y]) => !document.querySelector(".open") && Math.abs(document.querySelector(selector)?.getBoundingClientRect().y - y) < 2;
    await page.waitForFunction(isBack, [selector, y]);
  };

  await open("index.html#?severity=error");
  await comesBackTo("a[href$='#stop140']");
  await open("table-stops.html");
  await comesBackTo("#stop140 td a");
  await open("changes.html");
  await page.locator("summary", { hasText: "Stops" }).click();
  await comesBackTo("a[href$='#stop140']");
});
