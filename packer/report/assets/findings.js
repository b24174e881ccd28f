// The findings on the overview, with their search and their filters.
"use strict";
/* global address, collator, fold, make, pageData, pagedList, plain, rich */
{
  /** @typedef {{severity: string, rule: string, path: string, message: Rich, place: Rich, excerpt: Rich, notes: Rich[]}} Finding */
  /** @type {[Finding[], Record<string, Rich>]} */
  const [findings, rules] = pageData();
  const FILTERS = /** @type {const} */ (["severity", "rule", "path"]);
  const options = FILTERS.map((key) => {
    const values = [...new Set(findings.map((finding) => finding[key]))];
    if (key !== "severity") values.sort(collator.compare);
    const all = values.map((value) => make("option", { value }));
    document.querySelector(`select[data-key=${key}]`)?.append(...all);
    return all;
  });

  /** @type {string[] | undefined} */
  let texts;
  /** @param {string} wanted */
  const search = (wanted) => {
    if (!wanted) return findings;
    const all = (texts ??= findings.map((it) => fold([it.rule, it.message, it.place, it.excerpt, ...it.notes].map(plain).join("\n"))));
    const words = wanted.split(/\s+/);
    return findings.filter((_, at) => words.every((word) => all[at].includes(word)));
  };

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
    const found = search(address.query());
    /** @param {string} [except] A filter that does not count. */
    const filtered = (except) => found.filter((it) => FILTERS.every((key) => key === except || [null, it[key]].includes(state.get(key))));

    // Each option says how many it would give, with the search and the other filters as they are.
    FILTERS.forEach((key, at) => {
      /** @type {Map<string, number>} */
      const counts = new Map();
      for (const finding of filtered(key)) counts.set(finding[key], (counts.get(finding[key]) ?? 0) + 1);
      for (const option of options[at]) {
        option.text = `${option.value} (${counts.get(option.value) ?? 0})`;
        option.hidden = !counts.has(option.value) && !option.selected;
      }
    });

    const listed = filtered();
    const list = /** @type {HTMLElement} */ (document.querySelector(".findings > div"));
    pagedList(list, listed, show, 0, 50);
    list.parentElement?.scrollTo(0, 0);
    document.querySelector("output")?.replaceChildren(state.size ? `${listed.length} of ${findings.length}` : "");
    const rule = state.get("rule") ?? "";
    document.querySelector(".about-rule")?.replaceChildren(...rich(Object.hasOwn(rules, rule) ? rules[rule] : ""));
  });
}
