// Plays scripts in the web page.
import assert from "node:assert/strict";
import path from "node:path";
import { drop } from "./web-page.js";
import { copyOf, edit, inBoth, inPage, newFolder, press, says, tab, write } from "./web-steps.js";

/** A Heartwood mod with one event, which asks after two lines. */
function modAsking(...options) {
  const mod = path.join(newFolder(), "Bog");
  writeEvent(mod, options);
  return mod;
}

function writeEvent(mod, options) {
  const texts = options.map(([text], at) => `ch_${at} ${text}\n`).join("");
  const branches = options.map(([, reply]) => `  box ${reply}\n`).join("");
  write(path.join(mod, "modpacker.toml"), 'game = "heartwood"\n');
  write(path.join(mod, "events.txt"), `id: intro\nbox First.\nbox Second.\n${texts}choice\n${branches}`);
}

inPage("an event is played by keyboard, stepped back, and replayed after an edit", async (page) => {
  const mod = copyOf("LanternFen");
  await drop(page, [mod]);
  await page.getByRole("tab", { name: "Findings" }).press("ArrowRight");
  await page.keyboard.press("ArrowRight");
  await says(page, "#start", "fen_opening");
  await page.selectOption("#start", "fen_opening");
  await says(page, "#speech", "Evening");
  await says(page, "#source .open", "message fen_greeting");
  await says(page, "#song", "fen_waltz");
  await page.waitForFunction(() => ["face", "background"].every((id) => document.getElementById(id).naturalWidth > 0));
  await page.locator("#choices button").press("Enter");
  await says(page, "#choices", "What does it pay?");
  await page.keyboard.press("Enter");
  await says(page, "#state", "fen_kindness1");
  await press(page, "Step back");
  await says(page, "#state", "fen_kindness0");
  await press(page, "What does it pay?");
  await says(page, "#speech", "Whatever floats by");
  edit(mod, "events/ferry.txt", "Whatever floats by", "Two coins");
  await says(page, "#speech", "Two coins");
  edit(mod, "events/ferry.txt", "ch_1 What does it pay?", "ch_1 No.\nch_2 Maybe.");
  edit(mod, "events/ferry.txt", "  addvar fen_kindness 1", "  addvar fen_kindness 1\n  box Pity.");
  await says(page, "#play-notice", "no longer fits");
});

inBoth("a scene is played with its actor, its backdrop and its tune", async (page) => {
  await page.click("[data-example=Teacup]");
  await tab(page, "Play");
  await says(page, "#start", "Granny");
  await page.selectOption("#start", "10");
  await press(page, "Click Granny Oolong");
  await says(page, "#speech", "Granny Oolong: Come in");
  await says(page, "#song", "teatime.mid, in plain tones");
  await page.waitForFunction(() => ["face", "background"].every((id) => document.getElementById(id).naturalWidth > 0));
  await press(page, "Can I help?");
  await says(page, "#state", "token 1");
});

inPage("a scene is played as one of the mod's heroes", async (page) => {
  const mod = copyOf("Teacup");
  write(path.join(mod, "modpacker.toml"), "[heroes.regular]\ntokens = [7]\n");
  await drop(page, [mod]);
  await tab(page, "Play");
  await says(page, "#hero", "regular");
  await page.selectOption("#hero", "regular");
  await says(page, "#state", "token 7");
  await page.selectOption("#hero", "a new hero");
  await page.waitForFunction(() => !document.getElementById("state").textContent.includes("token 7"));
});

inPage("the second half of a double click answers no choice", async (page) => {
  await drop(page, [modAsking(["Stay", "You stay."], ["Leave", "You leave."])]);
  await tab(page, "Play");
  await press(page, "Next");
  await page.getByRole("button", { name: "Stay" }).hover();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });

  await press(page, "Leave");
  await says(page, "#speech", "You leave.");
});

inPage("a replay follows a choice that was moved and reworded, and stops where that would be a guess", async (page) => {
  const mod = modAsking(["Stay", "You stay."], ["Leave", "You leave."]);
  await drop(page, [mod]);
  await tab(page, "Play");
  await press(page, "Next");
  await press(page, "Stay");
  await says(page, "#speech", "You stay.");

  writeEvent(mod, [["Leave", "You leave."], ["Stay a while", "You stay on."]]);
  await says(page, "#speech", "You stay on.");
  writeEvent(mod, [["Run", "You leave."], ["Wait", "You stay on."]]);
  await says(page, "#play-notice", "“Stay” no longer fits");
});

inPage("a world opens with a scene that speaks and runs well, and events are offered in words", async (page) => {
  const mod = copyOf("Teacup");
  const runaway = 'ACTOR 1, "Echo", granny, 1, 30, 85\n1: Hello.\nEND\n@eventActorClick1\nCALL 0@eventActorClick1\n';
  edit(mod, "story/basics.txt", "END", `${runaway}END\n\nSCENE 5, lawn\nEND\n@eventActorClick7\nEND`);
  await drop(page, [mod]);
  await tab(page, "Play");
  await says(page, "#dialogue", /\w/);
  assert.notEqual(await page.inputValue("#start"), "0");

  await page.selectOption("#start", "5");
  await says(page, "#choices summary", "would not start now");
  assert.equal(await page.getByRole("button", { name: "Click actor 7" }).isVisible(), false);
});

inPage("a misspelt item or variable in the box “with” is named", async (page) => {
  await page.click("[data-example=LanternFen]");
  await tab(page, "Play");
  await says(page, "#dialogue", /\w/);
  await page.fill("#given", "ferry_lantren");
  await press(page, "Start again");
  await says(page, "#play-notice", "no item ferry_lantren; did you mean ferry_lantern");
  await page.fill("#given", "ferry_lantern");
  await press(page, "Start again");
  await page.locator("#play-notice").waitFor({ state: "hidden" });

  await drop(page, [modAsking(["Stay", "You stay."], ["Leave", "You leave."])]);
  await says(page, "#title", "Bog");
  await tab(page, "Play");
  await says(page, "#speech", "First.");
  await page.fill("#given", "visitz=3");
  for (const button of ["Start again", "Next", "Stay"]) await press(page, button);
  await says(page, "#play-notice", "never reads visitz");
});
