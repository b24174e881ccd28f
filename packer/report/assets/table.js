// A table: its search, its sorting, and the details of the record that the address names.
"use strict";
/* global address, collator, fold, make, pageData, pagedList, plain, rank, rich, scriptLines */
{
  /** @typedef {{url: string, width: number, height: number, x?: number, y?: number}} Picture */
  /** @typedef {[heading: string, lines: Rich[]]} Fact */
  /** @typedef {{facts: Fact[], uses: Fact[]}} Details */
  /**
   * A row is known by its position.
   * @type {{
   *   columns: {name: string, doc: string, shown: boolean}[], name: number | null, unused: string, ids: string[], cells: number[], values: Rich[],
   *   pictures: (Picture | null)[], scripts: ([number, Rich[]] | null)[], details: Details[], detailFiles: string[],
   * }}
   */
  const { columns, name, unused, ids, cells, values, pictures, scripts, details, detailFiles } = pageData();
  const rows = ids.map((_, row) => row);
  const table = /** @type {HTMLTableElement} */ (document.querySelector(".records"));
  const shown = columns.flatMap((column, at) => (column.shown ? [at] : []));
  const hasPictures = pictures.length > 0;
  const [THUMB, ROWS_AT_ONCE] = [48, 30];

  /** The position of a cell's value. @param {number} row @param {number} column */
  const cell = (row, column) => cells[row * columns.length + column];

  /** @param {Picture} picture */
  const thumbnail = ({ url, width, height, x, y }) => {
    const image = make("img", { src: url, alt: "", loading: "lazy", width, height, class: x === undefined ? undefined : "cell" });
    const fitting = THUMB / Math.max(width, height);
    if (x !== undefined) Object.assign(image.style, { objectPosition: `-${x}px -${y}px`, zoom: Math.floor(fitting) || fitting });
    if (fitting >= 2) image.classList.add("pixels");
    return image;
  };

  /** @param {Fact[]} facts */
  const factList = (facts) => {
    const said = facts.filter(([, lines]) => lines[0]?.length);
    const items = said.flatMap(([heading, lines]) => [make("dt", {}, [heading]), make("dd", {}, lines.map((line) => make("div", {}, rich(line))))]);
    return items.length ? [make("dl", {}, items)] : [];
  };

  /** @param {number} row @param {Details} ofRow */
  const about = (row, { facts, uses }) => {
    const script = scripts[row];
    return [
      ...factList(facts.concat(uses.length ? uses : [["Used by", [unused]]])),
      ...factList(columns.map((column, at) => [column.name, [values[cell(row, at)]]])),
      ...(script ? [make("div", { class: "script" }, scriptLines(script[1], script[0]))] : []),
    ];
  };

  /** @param {number} row */
  const detailsRow = (row) => {
    const holder = make("div", {}, row < details.length ? about(row, details[row]) : []);
    if (row >= details.length) {
      /** @type {HTMLScriptElement & {details?: Details[]}} */
      const file = make("script", { src: detailFiles[Math.floor(row / details.length) - 1] });
      file.onload = file.onerror = () => holder.replaceChildren(...(file.details ? about(row, file.details[row % details.length]) : ["A file of this report is missing."]));
      holder.append(file);
    }
    return make("tr", { class: "details" }, [make("td", { colspan: shown.length + 2 }, [holder])]);
  };

  /** @param {Node | string} part */
  const oneLine = (part) => (typeof part === "string" ? part.replaceAll("\n", "; ") : part);

  /** @param {number} row */
  const show = (row) => {
    const [id, picture] = [ids[row], pictures[row]];
    const isOpen = id === address.anchor;
    const line = make("tr", {}, [
      make("th", { scope: "row" }, [make("a", { href: address.of(isOpen ? "" : id), "aria-expanded": String(isOpen) }, [id])]),
      ...(hasPictures ? [make("td", { class: "thumb" }, picture ? [thumbnail(picture)] : [])] : []),
      ...shown.map((at) => make("td", {}, rich(values[cell(row, at)]).map(oneLine))),
    ]);
    return make("tbody", { id, class: isOpen ? "open" : undefined }, isOpen ? [line, detailsRow(row)] : [line]);
  };

  const texts = values.map((value) => fold(plain(value)));
  /** @type {Map<number, string>} */
  const textsOfRows = new Map();
  /** @param {number} row */
  const textOf = (row) => {
    const script = () => fold(scripts[row]?.[1].map(plain).join("\n") ?? "");
    const text = textsOfRows.get(row) ?? [...columns.map((_, at) => texts[cell(row, at)]), script()].join("\n");
    textsOfRows.set(row, text);
    return text;
  };

  /** @param {string} wanted */
  const found = (wanted) => {
    /** @type {number[][]} */
    const ranks = [[], [], [], [], []];
    for (const row of rows) {
      const id = fold(ids[row]);
      ranks[rank(wanted, name === null ? id : texts[cell(row, name)], id, () => textOf(row))]?.push(row);
    }
    return ranks.flat();
  };

  /** Numbers come before texts, and empty cells last either way. @param {number[]} some @param {string} column @param {number} direction */
  const sorted = (some, column, direction) => {
    const at = columns.findIndex((it) => it.name === column);
    if (at < 0) return some.toSorted((a, b) => direction * (a - b));
    const keyed = some.map((row) => {
      const text = plain(values[cell(row, at)]);
      // The collator knows nothing of minus signs and fractions.
      return { row, text, number: parseFloat(text.replace(/^, probably /, "")) };
    });
    keyed.sort((a, b) => Number(!a.text) - Number(!b.text) || direction * (a.number - b.number || (a.text === b.text ? 0 : collator.compare(a.text, b.text))));
    return keyed.map((it) => it.row);
  };

  const headings = [{ name: "id", doc: "" }, ...shown.map((at) => columns[at])].map((column) => {
    const button = make("button", {}, [column.name]);
    button.onclick = () => {
      const isAscending = address.state.get("sort") === column.name && !address.state.has("down");
      address.change({ sort: column.name, down: isAscending ? "1" : "" });
    };
    return make("th", { scope: "col", title: column.doc || undefined }, [button]);
  });
  table.append(make("thead", {}, [make("tr", {}, [headings[0], ...(hasPictures ? [make("td")] : []), ...headings.slice(1)])]));

  let [listed, listedFor, opened] = [rows, "", ""];
  address.follow(() => {
    const { anchor, state } = address;
    const [wanted, column, isDown] = [address.query(), state.get("sort"), state.has("down")];
    const hadFocus = table.contains(document.activeElement) && document.activeElement?.matches("tbody a");
    const top = document.getElementById(anchor || opened)?.getBoundingClientRect().top;
    const isSameList = listedFor === `${state}`;
    if (!isSameList) {
      listed = wanted ? found(wanted) : rows;
      if (column !== null) listed = sorted(listed, column, isDown ? -1 : 1);
      listedFor = `${state}`;
    }
    for (const heading of headings) heading.ariaSort = heading.textContent !== column ? null : isDown ? "descending" : "ascending";
    const around = anchor || (isSameList ? opened : "");
    const position = listed.findIndex((row) => ids[row] === around);
    pagedList(table, listed, show, Math.max(0, position), ROWS_AT_ONCE);
    const output = /** @type {HTMLOutputElement} */ (document.querySelector("output"));
    output.value = anchor && position < 0 ? `Nothing here has the id “${anchor}”.` : wanted ? `${listed.length} of ${rows.length}` : "";

    const [row, box] = [position < 0 ? null : document.getElementById(around), /** @type {HTMLElement} */ (table.parentElement)];
    if (!row) box.scrollTop = 0;
    // A row that was picked with the mouse stays where it is, unless its details would be out of sight.
    else if (isSameList && top !== undefined && top > 0 && top < innerHeight / 2) box.scrollTop += row.getBoundingClientRect().top - top;
    else row.scrollIntoView();
    if (hadFocus) row?.querySelector("a")?.focus({ preventScroll: true });
    opened = anchor;
  });
}
