// The list of findings.
import { byId, make, prose } from "./dom.ts";
import type { Checked, Finding, Place } from "./types.ts";

const AT_ONCE = 100;
const [search, severity] = [byId("search", HTMLInputElement), byId("severity", HTMLSelectElement)];
const [list, more] = [byId("list"), byId("more")];

let all: Finding[] = [];

function where({ path, line, column, cell, excerpt }: Place) {
  if (cell) return `${path}:${line} (${cell})`;
  return excerpt ? `${path}:${line}:${column}` : path === "." ? "The mod’s folder" : path;
}

function excerptOf({ excerpt }: Place) {
  return excerpt ? [make("pre", "", excerpt[0].trimStart(), make("span", "marked", excerpt[1]), excerpt[2])] : [];
}

function shown({ severity, rule, explanation, message, at, help, related }: Finding) {
  const element = make(
    "article",
    "finding",
    make("p", "", make("span", `badge ${severity}`, severity), " ", ...prose(message)),
    make("p", "", make("b", "", where(at))),
    ...excerptOf(at),
    ...help.map((line) => make("p", "", ...prose(`Help: ${line}`))),
    ...related.flatMap(([label, place]) => [make("p", "soft", `${where(place)}: `, ...prose(label)), ...excerptOf(place)]),
    make("details", "", make("summary", "", rule), make("p", "soft", ...prose(explanation))),
  );
  element.dataset.finding = `${at.path}:${at.line}:${at.column} ${severity}[${rule}]`;
  return element;
}

function filter() {
  const words = search.value.toLowerCase().split(/\s+/);
  const matching = all.filter((it) => {
    const text = [it.rule, it.message, it.at.path, it.at.excerpt?.join("")].join("\n").toLowerCase();
    return [it.severity, ""].includes(severity.value) && words.every((word) => text.includes(word));
  });
  let count = 0;
  const grow = () => {
    list.append(...matching.slice(count, (count += AT_ONCE)).map(shown));
    more.hidden = count >= matching.length;
  };
  more.onclick = grow;
  list.replaceChildren(...(matching.length ? [] : [make("p", "finding", all.length ? "No finding matches." : "No mistakes were found.")]));
  grow();
}

search.oninput = severity.onchange = filter;

export function showFindings({ findings, notListed, baselined }: Checked) {
  all = findings;
  // A filter that is out of sight must not hide anything.
  byId("filters").hidden = findings.length < 10;
  if (findings.length < 10) search.value = severity.value = "";
  const unlisted = [notListed && `${notListed} more are not listed here.`, baselined && `The baseline hides ${baselined}.`];
  byId("unlisted").textContent = unlisted.filter(Boolean).join(" ");
  filter();
}
