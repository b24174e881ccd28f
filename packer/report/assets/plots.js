// The plots of the Balance page. Each dot leads to its record.
"use strict";
/* global address, draw, make, pageData */
{
  /** @typedef {{name: string, href: string, numbers: (number | null)[], probable?: boolean, outlier?: boolean}} Point */
  /** @typedef {{title: string, about: string, axes: string[], groups: string[], points: Point[]}} Plot */
  /** @type {Plot[]} */
  const plots = pageData();
  const main = /** @type {HTMLElement} */ (document.querySelector("main"));
  const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
  const [ROW, TICK_WIDTH] = [22, 36];
  /** With more plots than this, the reader picks one. */
  const MAX_AT_ONCE = 8;

  /**
   * Places numbers between two pixels. Where the largest dwarf the usual ones, the scale is logarithmic.
   * @param {number[]} numbers @param {number} from @param {number} to
   */
  const scale = (numbers, from, to) => {
    const sorted = numbers.toSorted((a, b) => a - b);
    const [low, high] = [Math.min(sorted[0] ?? 0, 0), Math.max(sorted.at(-1) ?? 1, 1)];
    const isLog = low >= 0 && high > 1000 && high > 30 * sorted[sorted.length >> 1];
    if (isLog) {
      const powers = Math.ceil(Math.log10(high));
      const ticks = Array.from({ length: powers + 1 }, (_, power) => 10 ** power);
      return { isLog, ticks, at: (/** @type {number} */ number) => from + ((to - from) * Math.log10(Math.max(number, 1))) / powers };
    }
    const unit = 10 ** Math.floor(Math.log10((high - low) / 5));
    const fitting = [1, 2, 5, 10].map((times) => times * unit).find((step) => (high - low) / step <= 7) ?? unit;
    const step = numbers.every(Number.isInteger) ? Math.max(1, fitting) : fitting;
    const [first, last] = [Math.floor(low / step), Math.ceil(high / step)];
    const ticks = Array.from({ length: last - first + 1 }, (_, at) => (first + at) * step);
    return { isLog, ticks, at: (/** @type {number} */ number) => from + ((to - from) * (number / step - first)) / (last - first) };
  };

  /** @param {Plot} plot @param {number[]} picked The positions of the two axes. */
  const picture = ({ title, axes, groups, points }, picked) => {
    const placed = points.flatMap((point) => {
      const [x, y] = picked.map((axis) => point.numbers[axis]);
      return x === null || y === null ? [] : [{ point, x, y }];
    });
    const width = Math.max(300, Math.min(main.clientWidth - 70, 900));
    const [left, bottom] = groups.length ? [Math.min(190, width * 0.4), groups.length * ROW + 24] : [56, 330];
    const across = scale(placed.map((it) => it.x), left, width - 20);
    const up = scale(placed.map((it) => it.y), bottom, 24);
    const yOf = groups.length ? (/** @type {number} */ row) => 24 + (row + 0.5) * ROW : up.at;
    // A plot of many rows is taller than the window, so it has its numbers at the top as well.
    const tickRows = groups.length > 15 ? [16, bottom + 16] : [bottom + 16];
    const tickStep = Math.ceil((across.ticks.length * TICK_WIDTH) / (width - left));
    const letters = Math.floor(left / 7);
    const rows = groups.length ? groups.map((name, row) => ({ y: yOf(row), text: name.length > letters ? `${name.slice(0, letters - 1)}…` : name })) : up.ticks.map((tick) => ({ y: yOf(tick), text: compact.format(tick) }));
    /** @param {number} axis @param {boolean} isLog */
    const axisName = (axis, isLog) => axes[picked[axis]] + (isLog ? " (logarithmic)" : "");
    return draw("svg", { class: "plot", width, height: bottom + 44, role: "group", "aria-label": title }, [
      ...across.ticks.filter((_, at) => at % tickStep === 0).flatMap((tick) => [
        draw("line", { x1: across.at(tick), x2: across.at(tick), y1: 24, y2: bottom }),
        ...tickRows.map((y) => draw("text", { x: across.at(tick), y, class: "middle" }, [compact.format(tick)])),
      ]),
      ...rows.flatMap(({ y, text }) => [draw("line", { x1: left, x2: width - 20, y1: y, y2: y }), draw("text", { x: left - 8, y: y + 4, class: "end" }, [text])]),
      draw("text", { x: (left + width) / 2, y: bottom + 36, class: "middle axis" }, [axisName(0, across.isLog)]),
      draw("text", { x: 4, y: 12, class: "axis" }, [axisName(1, up.isLog)]),
      ...placed.map(({ point, x, y }) => {
        const numbers = `${axes[picked[0]]} ${x}, ${groups[y] ?? `${axes[picked[1]]} ${point.probable ? "probably " : ""}${y}`}`;
        const kind = point.outlier ? "outlier" : point.probable ? "probable" : undefined;
        const dot = draw("circle", { cx: across.at(x), cy: yOf(y), r: 4.5, class: kind });
        return draw("a", { href: point.href, tabindex: -1 }, [draw("title", {}, [`${point.name}: ${numbers}`]), dot]);
      }),
    ]);
  };

  /** @param {string} key @param {string} label @param {string[]} options @param {string} usual */
  const chooser = (key, label, options, usual) =>
    make("label", {}, [`${label} `, make("select", { "data-key": key, "data-usual": usual }, options.map((value) => make("option", { value }, [value])))]);

  const isPicked = plots.length > MAX_AT_ONCE;
  if (isPicked) main.append(make("p", { class: "search" }, [chooser("table", "Table", plots.map((plot) => plot.title), plots[0].title)]));
  const sections = plots.map((plot) => {
    const { title, about, axes, groups, points } = plot;
    const choosers = axes.length <= 2 ? [] : ["across", "up"].map((way, at) => chooser(`${title}.${way}`, way, axes, axes[at]));
    const outliers = points.filter((point) => point.outlier).map(({ name, href, numbers: [x, y] }) => make("li", {}, [make("a", { href }, [name]), `: ${axes[0]} ${x} in ${groups[y ?? 0]}`]));
    const [frame, named] = [make("div", { class: "card scrolls graph" }), outliers.length ? [make("h3", {}, ["Outliers"]), make("ul", { class: "outliers" }, outliers)] : []];
    const section = make("section", {}, [make("h2", {}, [title]), make("p", { class: "soft" }, [about]), make("p", { class: "search" }, choosers), frame, ...named]);
    main.append(section);
    return { plot, section, frame };
  });

  address.follow(() => {
    for (const { plot, section, frame } of sections) {
      section.hidden = isPicked && plot.title !== (address.state.get("table") ?? plots[0].title);
      const picked = ["across", "up"].map((way, at) => Math.max(0, plot.axes.indexOf(address.state.get(`${plot.title}.${way}`) ?? plot.axes[at])));
      frame.replaceChildren(section.hidden ? "" : picture(plot, picked));
    }
  });
}
