// Explores a graph from one node: what leads to it, and where it leads.
"use strict";
/* global address, draw, make, pageData, pagedList, rank */
{
  /** @typedef {{id: string, label: string, detail: string, href: string | null, kind: string}} GraphNode */
  /** @typedef {{from: number, to: number, kind: string, label: string}} Edge */
  /** @type {{nodes: GraphNode[], edges: Edge[]}} */
  const { nodes, edges } = pageData();
  const explorer = /** @type {HTMLElement} */ (document.querySelector(".explorer"));
  const [ROW, WIDTH, GAP] = [54, 220, 190];

  /** @param {string} text @param {number} most */
  const short = (text, most) => (text.length > most ? `${text.slice(0, most - 1)}…` : text);

  /** @param {GraphNode} node @param {number} x @param {number} y @param {string | null} href */
  const box = (node, x, y, href) =>
    draw("a", { href: href ?? undefined, class: `node ${node.kind}`, transform: `translate(${x} ${y})` }, [
      draw("title", {}, [node.label]),
      draw("rect", { x: -WIDTH / 2, y: -23, width: WIDTH, height: 46, rx: 9 }),
      draw("text", { y: -3 }, [short(node.label, 26)]),
      draw("text", { y: 13, class: "detail" }, [short(node.detail, 30)]),
    ]);

  /** @param {number} middle */
  const neighbours = (middle) => {
    const sides = [edges.filter((edge) => edge.to === middle), edges.filter((edge) => edge.from === middle && edge.to !== middle)];
    const [centre, top] = [WIDTH * 1.5 + GAP + 2, ROW / 2];
    const parts = sides.flatMap((side, isOut) =>
      side.flatMap((edge, row) => {
        const [node, sign, y] = [nodes[isOut ? edge.to : edge.from], isOut ? 1 : -1, top + row * ROW];
        const [near, bend, far] = [WIDTH / 2, WIDTH / 2 + 24, WIDTH / 2 + GAP].map((distance) => centre + sign * distance);
        const points = [[near, top], [bend, top], [bend, y], [far, y]];
        const line = { class: `edge edge-${edge.kind}`, points: (isOut ? points : points.reverse()).join(" "), "marker-end": `url(#-head-${edge.kind})` };
        const label = draw("text", { class: "edge-label", x: (bend + far) / 2, y: y - 10 }, [draw("title", {}, [edge.label]), short(edge.label, 22)]);
        return [draw("polyline", line), label, box(node, far + (sign * WIDTH) / 2, y, address.of(node.id))];
      }),
    );
    const [width, height] = [2 * centre, ROW * Math.max(1, sides[0].length, sides[1].length)];
    const picture = draw("svg", { width, viewBox: `0 0 ${width} ${height}` }, [...parts, box(nodes[middle], centre, top, nodes[middle].href)]);
    const { label, href } = nodes[middle];
    const about = ` has ${sides[0].length} in and ${sides[1].length} out. Pick a neighbour to go on from there.`;
    const frame = make("div", { class: "card scrolls graph" }, [picture]);
    explorer.replaceChildren(make("p", {}, [make("a", { href: href ?? undefined }, [label]), about]), frame);
    frame.scrollLeft = (frame.scrollWidth - frame.clientWidth) / 2;
  };

  const degrees = nodes.map(() => 0);
  for (const { from, to } of edges) for (const end of [from, to]) degrees[end] += 1;
  const isWhole = explorer.dataset.whole === "true";

  /** @param {GraphNode} node */
  const tile = (node) => make("li", { class: node.kind }, [make("a", { href: address.of(node.id) }, [make("b", {}, [node.label]), node.detail])]);

  address.follow(() => {
    const wanted = (address.state.get("q") ?? "").trim().toLowerCase();
    const picked = nodes.findIndex((node) => node.id === address.anchor);
    const busiest = degrees.reduce((best, degree, at) => (degree > degrees[best] && degree < 16 ? at : best), degrees.findIndex((degree) => degree < 16));
    const middle = picked >= 0 || isWhole || wanted ? picked : busiest;
    if (middle >= 0) neighbours(middle);
    else explorer.replaceChildren();
    if (picked >= 0) scrollTo(0, 0);
    const ranked = nodes.map((node, at) => {
      const usual = isWhole && degrees[at] > 0 ? -1 : 0;
      return { node, order: wanted ? rank(wanted, node.label.toLowerCase(), node.id.toLowerCase(), () => node.detail) : usual };
    });
    const listed = ranked.filter((it) => it.order >= 0).sort((a, b) => a.order - b.order);
    const heading = /** @type {HTMLElement} */ (document.querySelector(".nodes h2"));
    heading.textContent = wanted ? `${listed.length} found` : !isWhole ? "Start from" : listed.length ? "On their own" : "";
    for (const whole of document.querySelectorAll(".whole")) whole.toggleAttribute("hidden", Boolean(wanted));
    pagedList(/** @type {Element} */ (document.querySelector(".nodes ul")), listed, ({ node }) => tile(node));
  });
}
