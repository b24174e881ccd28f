// What every page has: text with links, lists that grow as they are read, and the search.
// A modder's text only ever becomes a text node or an attribute.
"use strict";
/* global address, fold, place */
/* exported collator, draw, make, pageData, pagedList, plain, rank, rich, scriptLines */

/** @typedef {string | (string | [text: string, href: string, style?: string])[]} Rich */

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
 * How well `wanted` finds something: 0 is best, and -1 is not at all. All has been through `fold`.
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
 * Shows the items round the one at `around`, or those that were shown when the reader left, and more as the
 * reader comes to their end.
 * @template T
 * @param {Element} list
 * @param {T[]} items
 * @param {(item: T, position: number) => Element} show
 */
function pagedList(list, items, show, around = 0, step = 100) {
  const first = around < step ? 0 : around - 5;
  let [start, end] = place.saved?.drawn ?? [first, first + step];
  if (start >= items.length) [start, end] = [0, step];

  /** @param {number} from @param {number} to */
  const part = (from, to) => {
    const fragment = new DocumentFragment();
    items.slice(from, to).forEach((item, at) => fragment.append(show(item, from + at)));
    return fragment;
  };
  const [earlier, later] = ["Show earlier ones", "Show more"].map((text) => make("button", { class: "button more" }, [text]));
  const update = () => {
    [earlier.hidden, later.hidden] = [start === 0, end >= items.length];
    place.drawn = [start, end];
  };
  const grow = () => {
    list.append(part(end, end + step));
    end += step;
    update();
  };
  later.onclick = grow;
  earlier.onclick = () => {
    const before = start;
    start = Math.max(0, start - step);
    list.querySelector(":scope > :not(thead)")?.before(part(start, before));
    update();
  };

  // The headings stay, and so does the focus on one of them.
  for (const old of list.querySelectorAll(":scope > :not(thead)")) old.remove();
  for (const old of list.parentElement?.querySelectorAll(":scope > .more") ?? []) old.remove();
  list.append(part(start, end));
  list.before(earlier);
  list.after(later);
  update();
  new IntersectionObserver(([seen]) => seen.isIntersecting && later.isConnected && grow(), { rootMargin: "300px" }).observe(later);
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
    const wanted = address.query();
    for (const entry of entries) {
      const { name = "", words = "" } = entry.dataset;
      const order = wanted ? rank(wanted, fold(name), fold(entry.id), () => fold(words)) : 0;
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
