// Search, sorting, the paperdoll composer and loop points. Every page can be read without it.
"use strict";

/** @param {HTMLInputElement} input */
function searchEntries(input) {
  const entries = [...document.querySelectorAll("[data-entry]")];
  const output = input.parentElement?.querySelector("output");
  /** @type {string[] | undefined} */
  let texts;
  const filter = () => {
    const known = (texts ??= entries.map((entry) => entry.textContent.toLowerCase()));
    const words = input.value.toLowerCase().split(/\s+/);
    const shown = entries.filter(
      (entry, at) => !entry.toggleAttribute("hidden", !words.every((word) => known[at].includes(word))),
    );
    if (output) output.value = input.value ? `${shown.length} of ${entries.length}` : "";
  };
  input.addEventListener("input", filter);
  // A reference may lead to a record that the search hides.
  addEventListener("hashchange", () => {
    const target = document.querySelector("[data-entry][hidden]:target");
    if (!target) return;
    input.value = "";
    filter();
    target.scrollIntoView();
  });
}

/** @param {HTMLTableElement} table */
function sortColumns(table) {
  const collator = new Intl.Collator(undefined, { numeric: true });
  const headings = [...(table.tHead?.querySelectorAll("th") ?? [])];
  for (const heading of headings) {
    heading.addEventListener("click", () => {
      const ascending = heading.ariaSort !== "ascending";
      for (const other of headings) other.ariaSort = null;
      heading.ariaSort = ascending ? "ascending" : "descending";
      const rows = [...table.tBodies].map((body) => ({ body, text: body.rows[0].cells[heading.cellIndex].textContent }));
      // The collator knows nothing of minus signs and fractions.
      rows.sort((a, b) => (ascending ? 1 : -1) * (Number(a.text) - Number(b.text) || collator.compare(a.text, b.text)));
      const sorted = document.createDocumentFragment();
      for (const { body } of rows) sorted.append(body);
      table.append(sorted);
    });
  }
}

/** @param {HTMLFormElement} form */
function composeDoll(form) {
  const layers = [...form.querySelectorAll("img")].filter((image) => image.dataset.layer);
  /** @param {string | undefined} layer */
  const parts = (layer) => [...form.querySelectorAll("input")].filter((part) => part.name === layer);
  const draw = () => {
    const tag = parts("hair_front").find((part) => part.checked)?.dataset.tag;
    const backs = parts("hair_back");
    for (const back of backs) back.disabled = Boolean(tag && back.value && back.dataset.tag !== tag);
    if (backs.some((back) => back.checked && back.disabled)) backs.filter((back) => !back.disabled)[0].checked = true;
    for (const layer of layers) {
      const url = parts(layer.dataset.layer).find((part) => part.checked)?.value;
      layer.hidden = !url;
      if (url) layer.src = url;
    }
  };
  // Parts of different sizes keep their proportions, around one centre.
  const scale = () => {
    const side = Math.max(...layers.flatMap((layer) => [layer.naturalWidth, layer.naturalHeight]));
    for (const layer of layers) layer.style.width = `${(100 * layer.naturalWidth) / side}%`;
  };
  for (const layer of layers) layer.addEventListener("load", scale);
  form.addEventListener("change", draw);
  draw();
}

/** @param {HTMLAudioElement} audio */
function loopSong(audio) {
  const [from, to] = [audio.dataset.from, audio.dataset.to].map((ms) => Number(ms) / 1000);
  /** @type {ReturnType<typeof setInterval> | undefined} */
  let timer;
  audio.addEventListener("play", () => {
    clearInterval(timer);
    // `timeupdate` comes only four times a second, which would blur the seam.
    timer = setInterval(() => {
      if (audio.currentTime >= to) audio.currentTime = from;
    }, 10);
  });
  audio.addEventListener("pause", () => clearInterval(timer));
  /** @param {number} seconds */
  const playFrom = (seconds) => {
    audio.currentTime = seconds;
    void audio.play();
  };
  audio.addEventListener("ended", () => from < audio.duration && playFrom(from));
  audio.parentElement?.querySelector("button")?.addEventListener("click", () => playFrom(Math.max(from, to - 2)));
}

for (const input of document.querySelectorAll("input")) if (input.type === "search") searchEntries(input);
for (const table of document.querySelectorAll("table")) if (table.matches(".records")) sortColumns(table);
for (const form of document.querySelectorAll("form")) composeDoll(form);
for (const audio of document.querySelectorAll("audio")) if (audio.dataset.to) loopSong(audio);
