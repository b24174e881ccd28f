// What every page has: its state in the address, text with links, lists that grow as they are read,
// and the search. A modder's text only ever becomes a text node or an attribute.
"use strict";
/* exported address, collator, draw, make, pageData, pagedList, plain, rank, rich, scriptLines */

/** @typedef {string | (string | [text: string, href: string, style?: string])[]} Rich */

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

const collator = new Intl.Collator(undefined, { numeric: true });

/** @returns {any} */
function pageData() {
  return JSON.parse(document.querySelector("script[type='application/json']")?.textContent ?? "null");
}

/**
 * @template {Element} T
 * @param {T} element
 * @param {Record<string, string | number | undefined>} attributes
 * @param {(Node | string)[]} children
 */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) if (value !== undefined) element.setAttribute(name, String(value));
  for (const child of children) element.append(child);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Record<string, string | number | undefined>} [attributes]
 * @param {(Node | string)[]} [children]
 */
function make(tag, attributes = {}, children = []) {
  return filled(document.createElement(tag), attributes, children);
}

/**
 * The same for SVG.
 * @param {string} tag
 * @param {Record<string, string | number | undefined>} [attributes]
 * @param {(Node | string)[]} [children]
 */
function draw(tag, attributes = {}, children = []) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @param {Rich | undefined} text */
function rich(text = "") {
  return (typeof text === "string" ? [text] : text).map((part) => {
    if (typeof part === "string") return part;
    const [words, href, style] = part;
    return make(href ? "a" : style === "code" ? "code" : "span", { href: href || undefined, class: style }, [words]);
  });
}

/**
 * Without the words that we have added, such as the names of a value's parts.
 * @param {Rich | undefined} text
 */
function plain(text = "") {
  if (typeof text === "string") return text;
  return text.map((part) => (typeof part === "string" ? part : part[2] === "label" ? "" : part[0])).join("");
}

/**
 * How well `wanted` finds something: 0 is best, and -1 is not at all. All is in lower case.
 * @param {string} wanted
 * @param {string} name
 * @param {string} id
 * @param {() => string} values
 */
function rank(wanted, name, id, values) {
  if (name === wanted || id === wanted) return 0;
  const words = wanted.split(/\s+/);
  if (words.every((word) => name.includes(word))) {
    const own = name.split(/[^\p{L}\p{N}]+/u);
    if (words.every((word) => own.includes(word))) return 1;
    return own.some((word) => word.startsWith(words[0])) ? 2 : 3;
  }
  const all = `${id}\n${name}\n${values()}`;
  return words.every((word) => all.includes(word)) ? 4 : -1;
}

/**
 * Shows the items round the one at `around`, and more as the reader comes to their end.
 * @template T
 * @param {Element} list
 * @param {T[]} items
 * @param {(item: T, position: number) => Element} show
 */
function pagedList(list, items, show, around = 0, step = 100) {
  let [start, end] = [around < step ? 0 : around - 5, 0];
  /** @param {number} from @param {number} to */
  const part = (from, to) => items.slice(from, to).map((item, at) => show(item, from + at));
  const [earlier, later] = ["Show earlier ones", "Show more"].map((text) => make("button", { class: "button more" }, [text]));
  const grow = () => {
    list.append(...part(Math.max(start, end), (end = Math.max(start, end) + step)));
    [earlier.hidden, later.hidden] = [start === 0, end >= items.length];
  };
  earlier.onclick = () => {
    const before = start;
    start = Math.max(0, start - step);
    list.querySelector(":scope > :not(thead)")?.before(...part(start, before));
    earlier.hidden = start === 0;
  };
  later.onclick = grow;
  for (const old of list.parentElement?.querySelectorAll(":scope > .more") ?? []) old.remove();
  list.replaceChildren(...list.querySelectorAll(":scope > thead"));
  list.before(earlier);
  list.after(later);
  new IntersectionObserver(([seen]) => seen.isIntersecting && later.isConnected && grow(), { rootMargin: "300px" }).observe(later);
  grow();
}

/**
 * Numbered lines of a script.
 * @param {Rich[]} lines
 * @param {number} first
 */
function scriptLines(lines, first) {
  return lines.map((line, at) => make("div", { "data-line": first + at }, [make("span", {}, rich(line))]));
}

/** A page whose entries are all in its HTML, each with its name, and the words that find it. */
function searchEntries() {
  const entries = [...document.querySelectorAll("[data-name]")].filter((entry) => entry instanceof HTMLElement);
  if (!entries.length) return;
  address.follow(() => {
    const wanted = (address.state.get("q") ?? "").trim().toLowerCase();
    for (const entry of entries) {
      const { name = "", words = "" } = entry.dataset;
      const order = wanted ? rank(wanted, name.toLowerCase(), entry.id.toLowerCase(), () => words.toLowerCase()) : 0;
      [entry.hidden, entry.style.order] = [order < 0, String(order)];
    }
    const output = document.querySelector("output");
    if (output) output.value = wanted ? `${entries.filter((entry) => !entry.hidden).length} of ${entries.length}` : "";
  });
}

document.querySelector("nav input")?.addEventListener("keydown", (event) => {
  const { target } = event;
  if (!(event instanceof KeyboardEvent && target instanceof HTMLInputElement) || event.key !== "Enter") return;
  const link = make("a", { href: `search.html#?${new URLSearchParams({ q: target.value })}` });
  target.after(link);
  link.click();
  link.remove();
});

addEventListener("input", ({ target }) => {
  if (target instanceof HTMLInputElement && target.matches(".zoom input")) target.closest("figure")?.style.setProperty("--zoom", target.value);
});

// On a phone the menu is one row that scrolls.
const currentPage = document.querySelector("nav [aria-current]");
currentPage?.closest("ul")?.scrollBy(currentPage.getBoundingClientRect().left - innerWidth / 3, 0);

searchEntries();
