// Where the reader is: the view in the page's address, and the place within it in the history.
"use strict";
/* exported address, fold, place */

/**
 * A text as a search compares it: in lower case, and without accents.
 * @param {string} text
 */
function fold(text) {
  return text.normalize("NFD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
}

/** The address ends in `#ANCHOR?KEY=VALUE`, so Back, reload and a bookmark all bring a view back. */
const address = {
  get anchor() {
    const escaped = location.hash.slice(1).split("?")[0];
    try {
      return decodeURIComponent(escaped);
    } catch {
      return escaped;
    }
  },
  get state() {
    return new URLSearchParams(location.hash.split("?")[1]);
  },
  /** What is typed into a search box, as `rank` takes it. */
  query(key = "q") {
    return fold(this.state.get(key) ?? "").trim();
  },
  /**
   * The address of `anchor` on this page, with the present state and `changes` to it.
   * @param {string} anchor
   * @param {Record<string, string>} [changes]
   */
  of(anchor, changes = {}) {
    const state = this.state;
    for (const [key, value] of Object.entries(changes)) {
      if (value) state.set(key, value);
      else state.delete(key);
    }
    return `#${encodeURIComponent(anchor).replaceAll("%2F", "/")}${state.size ? "?" : ""}${state}`;
  },
  /** @param {Record<string, string>} changes */
  change(changes, anchor = "") {
    location.replace(location.href.split("#")[0] + this.of(anchor, changes));
  },
  /**
   * Runs `show` now and whenever the address changes. Each control in the page that has a
   * `data-key` keeps its value under that key.
   * @param {() => void} show
   */
  follow(show) {
    const update = () => {
      for (const control of document.querySelectorAll("[data-key]")) {
        if (!(control instanceof HTMLInputElement || control instanceof HTMLSelectElement)) continue;
        const value = this.state.get(control.dataset.key ?? "") ?? control.dataset.usual ?? "";
        if (control.value !== value) control.value = value;
      }
      show();
    };
    addEventListener("hashchange", update);
    update();
  },
};

addEventListener("input", ({ target }) => {
  const isControl = target instanceof HTMLInputElement || target instanceof HTMLSelectElement;
  if (isControl && target.dataset.key) address.change({ [target.dataset.key]: target.value });
});

/** A browser brings back neither a list that has grown, nor a box's scrolling, nor an opened section. */
const place = {
  /** The positions of the first item of the page's list that is drawn, and of the one after the last. */
  drawn: [0, 0],
  /** @returns {{drawn: number[], open: boolean[], scrolls: number[][]} | undefined} */
  get saved() {
    return history.state?.hash === location.hash ? history.state : undefined;
  },
  get scrollers() {
    return [document.documentElement, ...document.querySelectorAll(".frame, .scrolls, .viewport")];
  },
  save() {
    const open = [...document.querySelectorAll("details")].map((section) => section.open);
    const scrolls = this.scrollers.map((box) => [box.scrollLeft, box.scrollTop]);
    history.replaceState({ hash: location.hash, drawn: this.drawn, open, scrolls }, "");
  },
  restore() {
    if (!this.saved) return;
    const { open, scrolls } = this.saved;
    document.querySelectorAll("details").forEach((section, at) => (section.open = open[at] ?? section.open));
    this.scrollers.forEach((box, at) => scrolls[at] && box.scrollTo(scrolls[at][0], scrolls[at][1]));
  },
};

// By then each page's own script has drawn it, and has begun to follow the address.
addEventListener("DOMContentLoaded", () => {
  place.restore();
  addEventListener("hashchange", () => place.restore());

  let timer = 0;
  const saveSoon = () => {
    clearTimeout(timer);
    // A browser refuses many changes to its history at once.
    timer = setTimeout(() => place.save(), 200);
  };
  for (const event of ["scroll", "toggle"]) addEventListener(event, saveSoon, true);
  addEventListener("click", ({ target }) => target instanceof Element && target.closest("a") && place.save(), true);
});

// Following this link would replace the view.
document.querySelector(".skip")?.addEventListener("click", (event) => {
  event.preventDefault();
  document.querySelector("main")?.focus();
});
