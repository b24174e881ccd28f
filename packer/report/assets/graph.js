// Explores a graph from one node: what leads to it, and where it leads.
"use strict";
/* global address, draw, fold, make, pageData, pagedList, rank */
{
  /** @typedef {{id: string, label: string, detail: string, href: string | null, kind: string}} GraphNode */
  /** @typedef {{from: number, to: number, kind: string, label: string}} Edge */
  /** @type {{nodes: GraphNode[], edges: Edge[]}} */
  const { nodes, edges } = pageData();
  const explorer = /** @type {HTMLElement} */ (document.querySelector(".explorer"));
  const WIDTH = 220;
  /** With less room, the boxes stand one below another. */
  const WIDE = 860;

  /** @param {string} text @param {number} most */
  const short = (text, most) => (text.length > most ? `${text.slice(0, most - 1)}…` : text);

  /** @param {GraphNode} node @param {number[]} centre @param {string | null} href */
  const box = (node, centre, href) =>
    draw("a", { href: href ?? undefined, class: `node ${node.kind}`, transform: `translate(${centre})` }, [
      draw("title", {}, [node.label]),
      draw("rect", { x: -WIDTH / 2, y: -23, width: WIDTH, height: 46, rx: 9 }),
      draw("text", { y: -3 }, [short(node.label, 26)]),
      draw("text", { y: 13, class: "detail" }, [short(node.detail, 30)]),
    ]);

  /**
   * The size of the picture, the middle box's centre, and for each neighbour its centre, that of
   * its label, and the line that leads to it from the middle.
   * @typedef {{size: number[], middle: number[], neighbour: (isOut: number, row: number) => {centre: number[], label: number[], line: number[][]}}} Layout
   */

  /** What leads in stands on the left. @param {number} ins @param {number} outs @returns {Layout} */
  const sideBySide = (ins, outs) => {
    const [ROW, GAP] = [54, 190];
    const [x, top] = [WIDTH * 1.5 + GAP + 2, ROW / 2];
    return {
      size: [2 * x, ROW * Math.max(1, ins, outs)],
      middle: [x, top],
      neighbour(isOut, row) {
        const y = top + row * ROW;
        const [near, bend, far, centre] = [0, 24, GAP, GAP + WIDTH / 2].map((distance) => x + (isOut ? 1 : -1) * (WIDTH / 2 + distance));
        return { centre: [centre, y], label: [(bend + far) / 2, y - 10], line: [[near, top], [bend, top], [bend, y], [far, y]] };
      },
    };
  };

  /** What leads in stands above. @param {number} ins @param {number} outs @returns {Layout} */
  const stacked = (ins, outs) => {
    const [ROW, RAIL, INDENT] = [74, 24, 64];
    const [x, middle] = [INDENT + WIDTH / 2, 46 + ins * ROW];
    return {
      size: [INDENT + WIDTH + 2, ROW * (ins + 1 + outs)],
      middle: [WIDTH / 2 + 2, middle],
      neighbour(isOut, row) {
        const y = middle + ROW * (isOut ? row + 1 : row - ins);
        return { centre: [x, y], label: [x, y - 32], line: [[RAIL, middle + (isOut ? 23 : -23)], [RAIL, y], [INDENT, y]] };
      },
    };
  };

  /** @param {number} middle */
  const neighbours = (middle) => {
    const [ins, outs] = [edges.filter((edge) => edge.to === middle), edges.filter((edge) => edge.from === middle && edge.to !== middle)];
    const layout = (explorer.clientWidth < WIDE ? stacked : sideBySide)(ins.length, outs.length);
    const parts = [ins, outs].flatMap((side, isOut) =>
      side.flatMap((edge, row) => {
        const [node, { centre, label, line }] = [nodes[isOut ? edge.to : edge.from], layout.neighbour(isOut, row)];
        return [
          draw("polyline", { class: `edge edge-${edge.kind}`, points: (isOut ? line : line.reverse()).join(" "), "marker-end": `url(#-head-${edge.kind})` }),
          draw("text", { class: "edge-label", x: label[0], y: label[1] }, [draw("title", {}, [edge.label]), short(edge.label, 22)]),
          box(node, centre, address.of(node.id)),
        ];
      }),
    );

    const { label, href } = nodes[middle];
    const picture = draw("svg", { width: layout.size[0], viewBox: `0 0 ${layout.size.join(" ")}` }, [...parts, box(nodes[middle], layout.middle, href)]);
    const [link, frame] = [make("a", { href: href ?? undefined }, [label]), make("div", { class: "card scrolls graph" }, [picture])];
    const hadFocus = explorer.contains(document.activeElement);
    explorer.replaceChildren(make("p", {}, [link, ` has ${ins.length} in and ${outs.length} out. Pick a neighbour to go on from there.`]), frame);
    frame.scrollTop = layout.middle[1] - frame.clientHeight / 2;
    if (hadFocus) link.focus();
  };

  const degrees = nodes.map(() => 0);
  for (const { from, to } of edges) for (const end of [from, to]) degrees[end] += 1;
  const isWhole = explorer.dataset.whole === "true";

  /** @param {GraphNode} node */
  const tile = (node) => make("li", { class: node.kind }, [make("a", { href: address.of(node.id) }, [make("b", {}, [node.label]), node.detail])]);

  address.follow(() => {
    const wanted = address.query();
    const picked = nodes.findIndex((node) => node.id === address.anchor);
    const busiest = degrees.reduce((best, degree, at) => (degree > degrees[best] && degree < 16 ? at : best), degrees.findIndex((degree) => degree < 16));
    const middle = picked >= 0 || isWhole || wanted ? picked : busiest;
    if (middle >= 0) neighbours(middle);
    else explorer.replaceChildren();
    if (picked >= 0) scrollTo(0, 0);
    const ranked = nodes.map((node, at) => {
      const usual = isWhole && degrees[at] > 0 ? -1 : 0;
      return { node, order: wanted ? rank(wanted, fold(node.label), fold(node.id), () => fold(node.detail)) : usual };
    });
    const listed = ranked.filter((it) => it.order >= 0).sort((a, b) => a.order - b.order);
    const heading = /** @type {HTMLElement} */ (document.querySelector(".nodes h2"));
    heading.textContent = wanted ? `${listed.length} found` : !isWhole ? "Start from" : listed.length ? "On their own" : "";
    for (const whole of document.querySelectorAll(".whole")) whole.toggleAttribute("hidden", Boolean(wanted));
    pagedList(/** @type {Element} */ (document.querySelector(".nodes ul")), listed, ({ node }) => tile(node));
  });
}
