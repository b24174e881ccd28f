// The findings on the overview, with their search and their filters.
"use strict";
/* global address, collator, make, pageData, pagedList, plain, rich */
{
  /** @typedef {{severity: string, rule: string, path: string, message: Rich, place: Rich, excerpt: Rich, notes: Rich[]}} Finding */
  /** @type {[Finding[], Record<string, Rich>]} */
  const [findings, rules] = pageData();
  const FILTERS = /** @type {const} */ (["severity", "rule", "path"]);
  for (const key of FILTERS) {
    /** @type {Map<string, number>} */
    const counts = new Map();
    for (const finding of findings) counts.set(finding[key], (counts.get(finding[key]) ?? 0) + 1);
    const values = key === "severity" ? [...counts.keys()] : [...counts.keys()].sort(collator.compare);
    const select = document.querySelector(`select[data-key=${key}]`);
    for (const value of values) select?.append(make("option", { value }, [`${value} (${counts.get(value)})`]));
  }

  /** @param {Finding} finding */
  const show = ({ severity, rule, message, place, excerpt, notes }) =>
    make("div", { class: "finding" }, [
      make("p", {}, [make("span", { class: `badge ${severity}` }, [severity]), " ", ...rich(message)]),
      make("p", {}, [...rich(place), " · ", make("a", { href: address.of("", { rule }), class: "soft" }, [rule])]),
      ...(excerpt ? [make("pre", {}, rich(excerpt))] : []),
      ...notes.map((note) => make("p", { class: "soft" }, rich(note))),
    ]);

  address.follow(() => {
    const { state } = address;
    const words = (state.get("q") ?? "").toLowerCase().split(/\s+/).filter(Boolean);
    /** @param {Finding} it */
    const text = (it) => [it.rule, it.message, it.place, it.excerpt].map(plain).join("\n").toLowerCase();
    const listed = findings.filter((it) => FILTERS.every((key) => [null, it[key]].includes(state.get(key))) && words.every((word) => text(it).includes(word)));
    const list = /** @type {HTMLElement} */ (document.querySelector(".findings > div"));
    pagedList(list, listed, show, 0, 50);
    list.parentElement?.scrollTo(0, 0);
    document.querySelector("output")?.replaceChildren(state.size ? `${listed.length} of ${findings.length}` : "");
    const rule = state.get("rule") ?? "";
    document.querySelector(".about-rule")?.replaceChildren(...rich(Object.hasOwn(rules, rule) ? rules[rule] : ""));
  });
}
