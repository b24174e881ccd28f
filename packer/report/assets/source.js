// A file of scripts, opened at the line that the address names.
"use strict";
/* global address, pageData, pagedList, scriptLines */
{
  /** @type {Rich[]} */
  const lines = pageData();
  const list = /** @type {Element} */ (document.querySelector(".script"));
  address.follow(() => {
    const wanted = Math.min(Number(address.anchor.slice(1)) || 0, lines.length);
    pagedList(list, lines, (line, at) => scriptLines([line], at + 1)[0], Math.max(0, wanted - 1), 3000);
    const line = list.querySelector(`[data-line="${wanted}"]`);
    line?.classList.add("open");
    line?.scrollIntoView({ block: "center" });
  });
}
