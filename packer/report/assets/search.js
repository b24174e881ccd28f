// One search over the whole mod. Names come first, then values, and then lines of script.
"use strict";
/* global address, fold, make, pageData, pagedList, rank */
{
  /** @type {[[noun: string, page: string, entries: [id: string, name: string, words: string][]][], [path: string, href: string, lines: string[]][]]} */
  const [tables, files] = pageData();
  /** @typedef {{title: string, href: string, kind: string, text: string}} Result */

  /** @param {string} wanted */
  const search = (wanted) => {
    /** @type {Result[][]} */
    const ranks = [[], [], [], [], [], []];
    const words = wanted.split(/\s+/);
    for (const [kind, page, entries] of tables) {
      for (const [id, name, values] of entries) {
        const order = rank(wanted, fold(name), fold(id), () => fold(`${kind}\n${values}`));
        if (order < 0) continue;
        const text = order < 4 ? "" : (values.split("\n").find((value) => fold(value).includes(words[0])) ?? "");
        const title = id.toLowerCase() === name.toLowerCase() ? name : `${id} ${name}`;
        ranks[order].push({ title, href: `${page}#${encodeURIComponent(id)}`, kind, text });
      }
    }
    for (const [path, href, lines] of files) {
      lines.forEach((text, at) => {
        const line = fold(text);
        if (words.every((word) => line.includes(word))) ranks[5].push({ title: `${path}:${at + 1}`, href: `${href}${at + 1}`, kind: "line", text });
      });
    }
    return ranks.flat();
  };

  /** @param {Result} result */
  const show = ({ title, href, kind, text }) =>
    make("li", {}, [make("a", { href }, [title]), " ", make("span", { class: "soft" }, [kind]), make("div", { class: "soft" }, [text.trim()])]);

  address.follow(() => {
    const wanted = address.query();
    const results = wanted ? search(wanted) : [];
    pagedList(/** @type {Element} */ (document.querySelector(".results")), results, show);
    document.querySelector("output")?.replaceChildren(wanted ? `${results.length} found` : "");
  });
}
