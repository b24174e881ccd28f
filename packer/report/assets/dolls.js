// The paperdoll composer. The address holds the chosen parts.
"use strict";
/* global address */
{
  const form = /** @type {HTMLFormElement} */ (document.querySelector(".composer"));
  const layers = [...form.querySelectorAll("img")].filter((image) => image.dataset.layer);
  /** @param {string | undefined} layer */
  const parts = (layer) => [...form.querySelectorAll("input")].filter((part) => part.name === layer);

  /** @param {HTMLInputElement | undefined} front @param {HTMLInputElement | undefined} back */
  const goTogether = (front, back) => !front?.dataset.tag || [undefined, front.dataset.tag].includes(back?.dataset.tag);

  /** The one that the address names, or else the first that may be picked. @param {string} layer */
  const pick = (layer) => {
    // A link to a back hair gets a front hair that goes with it.
    const linkedBack = parts("hair_back").find((part) => part.value === address.anchor);
    const open = parts(layer).filter((part) => !part.disabled && (layer !== "hair_front" || goTogether(part, linkedBack)));
    const wanted = [address.anchor, address.state.get(layer)].map((id) => open.find((part) => part.value === id));
    const part = wanted[0] ?? wanted[1] ?? open.at(0);
    if (part) part.checked = true;
    return part;
  };

  // Parts of different sizes keep their proportions, around one centre.
  const scale = () => {
    const side = Math.max(...layers.filter((layer) => !layer.hidden).flatMap((layer) => [layer.naturalWidth, layer.naturalHeight]));
    for (const layer of layers) layer.style.width = `${(100 * layer.naturalWidth) / side}%`;
  };
  for (const layer of layers) layer.addEventListener("load", scale);
  form.addEventListener("change", () => address.change(Object.fromEntries([...new FormData(form)].map(([layer, id]) => [layer, String(id)]))));

  address.follow(() => {
    const front = pick("hair_front");
    for (const back of parts("hair_back")) back.disabled = !goTogether(front, back);
    const missing = [];
    for (const layer of layers) {
      const part = pick(layer.dataset.layer ?? "");
      layer.hidden = !part?.dataset.url;
      if (part?.dataset.url) layer.src = part.dataset.url;
      else if (part?.dataset.url === "") missing.push(`${part.value} has no picture.`);
    }
    form.querySelector("output")?.replaceChildren(missing.join(" "));
    scale();
  });
}
