// Gives a page of the report its pictures and songs, each when it comes into sight.
import type { Compiler } from "./compiler.ts";
import { showError } from "./status.ts";

/** It has no size of its own, so a picture keeps its room while it is fetched. */
const BLANK = "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg'/%3E";
const MEDIA = "[src^='media/'], image[href^='media/']";

export function supplyMedia(page: Document, compiler: Compiler) {
  const awaited = new WeakMap<Element, string>();
  const attribute = (element: Element) => (element.localName === "image" ? "href" : "src");
  const fill = (element: Element) => {
    const name = awaited.get(element) ?? "";
    compiler.url(name).then((url) => {
      if (awaited.get(element) === name) element.setAttribute(attribute(element), url);
    }, showError);
  };

  const inSight = new (page.defaultView ?? window).IntersectionObserver((entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      inSight.unobserve(target);
      fill(target);
    }
  }, { root: page, rootMargin: "300px" });

  const adoptMedia = () => {
    for (const element of page.querySelectorAll(MEDIA)) {
      awaited.set(element, element.getAttribute(attribute(element)) ?? "");
      if (element.localName === "audio") element.removeAttribute("src");
      else element.setAttribute(attribute(element), BLANK);
      if (element.matches("audio, [loading=lazy]")) inSight.observe(element);
      else fill(element);
    }
  };
  new MutationObserver(adoptMedia).observe(page, { subtree: true, childList: true, attributeFilter: ["src"] });
  adoptMedia();
}
