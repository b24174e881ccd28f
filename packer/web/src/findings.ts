// The list of findings.
import { byId, make, withCode } from "./dom.ts";
import type { CheckResult, Finding, Place } from "./types.ts";

const AT_ONCE = 100;
/** A shorter list has no filters. */
const MIN_FILTERED = 10;
const [search, severity] = [byId("search", HTMLInputElement), byId("severity", HTMLSelectElement)];
const [list, more] = [byId("list"), byId("more")];

let all: Finding[] = [];
/** How many the user has asked to see. It lasts from one check to the next, as the open explanations do. */
let limit = AT_ONCE;
const explained = new Set<string>();

/** An edit above a finding changes its line, and nothing else. */
const keyOf = ({ rule, at, message }: Finding) => [rule, at.path, message].join("\n");

function where({ path, line, column, cell, excerpt }: Place) {
  if (cell) return `${path}:${line} (${cell})`;
  if (excerpt) return `${path}:${line}:${column}`;
  return path === "." ? "The mod’s folder" : path;
}

function excerptOf({ excerpt }: Place) {
  return excerpt ? [make("pre", "", excerpt[0].trimStart(), make("span", "marked", excerpt[1]), excerpt[2])] : [];
}

function explanationOf(finding: Finding) {
  const details = make("details", "", make("summary", "", finding.rule), make("p", "soft", ...withCode(finding.explanation)));
  details.open = explained.has(keyOf(finding));
  details.ontoggle = () => {
    if (details.open) explained.add(keyOf(finding));
    else explained.delete(keyOf(finding));
  };
  return details;
}

function article(finding: Finding) {
  const { severity, rule, message, at, help, related } = finding;
  const element = make(
    "article",
    "finding",
    make("p", "", make("span", `badge ${severity}`, severity), " ", ...withCode(message)),
    make("p", "", make("b", "", where(at))),
    ...excerptOf(at),
    ...help.map((line) => make("p", "", ...withCode(`Help: ${line}`))),
    ...related.flatMap(([label, place]) => [make("p", "soft", `${where(place)}: `, ...withCode(label)), ...excerptOf(place)]),
    explanationOf(finding),
  );
  element.dataset.finding = `${at.path}:${at.line}:${at.column} ${severity}[${rule}]`;
  return element;
}

/** Without capitals, accents and the marks round code. */
const folded = (text: string) => text.normalize("NFD").replace(/[\p{M}`]/gu, "").toLowerCase();

/** All that its article shows, but for the explanation. */
function searchedText({ rule, message, at, help, related }: Finding) {
  const places = [at, ...related.map(([, place]) => place)].flatMap((place) => [where(place), place.excerpt?.join("")]);
  return folded([rule, message, ...help, ...related.map(([label]) => label), ...places].join("\n"));
}

function matching() {
  const words = folded(search.value).split(/\s+/).filter(Boolean);
  const ofSeverity = severity.value ? all.filter((finding) => finding.severity === severity.value) : all;
  if (!words.length) return ofSeverity;

  return ofSeverity.filter((finding) => {
    const text = searchedText(finding);
    return words.every((word) => text.includes(word));
  });
}

function showList() {
  const findings = matching();
  if (findings.length) list.replaceChildren(...findings.slice(0, limit).map(article));
  else list.replaceChildren(make("p", "finding", all.length ? "No finding matches." : "No mistakes were found."));

  more.hidden = limit >= findings.length;
  more.onclick = () => {
    list.append(...findings.slice(limit, limit + AT_ONCE).map(article));
    limit += AT_ONCE;
    more.hidden = limit >= findings.length;
  };
}

search.oninput = severity.onchange = () => {
  limit = AT_ONCE;
  showList();
};

export function resetFindings() {
  [limit, search.value, severity.value] = [AT_ONCE, "", ""];
  explained.clear();
}

export function showFindings({ findings, notListed, baselined }: CheckResult) {
  all = findings;
  // A filter that is out of sight must not hide anything.
  byId("filters").hidden = findings.length < MIN_FILTERED;
  if (findings.length < MIN_FILTERED) search.value = severity.value = "";

  const unlisted = [notListed && `${notListed} more are not listed here.`, baselined && `The baseline hides ${baselined}.`];
  byId("unlisted").textContent = unlisted.filter(Boolean).join(" ");
  showList();
}
