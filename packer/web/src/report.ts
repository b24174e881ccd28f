// Shows the report in a frame. Its pages name each other and their pictures by relative paths, which
// lead nowhere from a blob, so each is asked of the compiler when it is needed.
import type { Compiler } from "./compiler.ts";
import { byId, make } from "./dom.ts";
import { showError } from "./status.ts";

/** It has no size of its own, so a picture keeps its room while it is fetched. */
const BLANK = "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg'/%3E";
const MEDIA = "[src^='media/'], image[href^='media/']";
/** Runs in each page before its body is read. A link can be clicked long before the frame's `load`. */
const OPENING_SCRIPT = URL.createObjectURL(new Blob(['frameElement?.dispatchEvent(new Event("opening"))'], { type: "text/javascript" }));

let current: Report | undefined;
/** Where the next report opens, if not where the last one was. */
let wanted: string | undefined;

export function goToReportPage(name: string) {
  wanted = name;
}

export async function showReport(compiler: Compiler) {
  const names = new Set(await compiler.call("report"));
  const address = wanted ?? current?.address ?? "";
  current?.close();
  [current, wanted] = [new Report(compiler, names), undefined];
  await current.go(names.has(address.split("#")[0] ?? "") ? address : "index.html");
}

class Report {
  #frame = make("iframe", "");
  /** The blob of each file that the next check may change. */
  #urls = new Map<string, string>();

  constructor(readonly compiler: Compiler, readonly names: Set<string>) {
    this.#frame.title = "The report";
    this.#frame.addEventListener("opening", () => {
      if (this.#frame.contentDocument) this.#handleLinksAndDrops(this.#frame.contentDocument);
    });
    this.#frame.onload = () => {
      const page = this.#frame.contentDocument;
      if (page?.contentType === "text/html") this.#supplyMedia(page);
      // A picture that is opened on its own runs no script.
      else if (page) this.#handleLinksAndDrops(page);
    };
  }

  get address() {
    const [url, hash = ""] = this.#frame.contentDocument?.URL.split("#") ?? [];
    const page = [...this.#urls].find(([, other]) => other === url)?.[0];
    return page && `${page}#${hash}`;
  }

  close() {
    this.#frame.remove();
    for (const url of this.#urls.values()) URL.revokeObjectURL(url);
  }

  async go(address: string) {
    const name = address.split("#")[0] ?? "";
    if (!this.names.has(name)) return;
    const url = (name.endsWith(".html") ? await this.#page(name) : await this.compiler.url(name)) + address.slice(name.length);
    if (this.#frame.contentWindow) {
      this.#frame.contentWindow.location.href = url;
    } else if (current === this) {
      this.#frame.src = url;
      byId("report").replaceChildren(this.#frame);
    }
  }

  #keep(name: string, blob: Blob) {
    const url = URL.createObjectURL(blob);
    this.#urls.set(name, url);
    return url;
  }

  async #page(name: string) {
    const known = this.#urls.get(name);
    if (known) return known;
    const html = await (await this.compiler.file(name)).text();
    const end = html.indexOf("</head>");
    let [head, body] = [html.slice(0, end).replaceAll("'self' file:", "blob:"), html.slice(end)];
    for (const [, asset = ""] of head.matchAll(/(?:src|href)="(\w+\.(?:js|css))"/g)) {
      head = head.replace(`"${asset}"`, `"${await this.compiler.url(asset)}"`);
    }
    // A large table has its later rows in scripts of its own.
    for (const part of [...this.names].filter((other) => other.startsWith(`${name}.`))) {
      body = body.replace(`"${part}"`, `"${this.#keep(part, await this.compiler.file(part))}"`);
    }
    return this.#keep(name, new Blob([head, `<script src="${OPENING_SCRIPT}"></script>`, body], { type: "text/html" }));
  }

  #handleLinksAndDrops(page: Document) {
    page.addEventListener("click", (event) => {
      const address = (event.target as Element).closest("a")?.getAttribute("href");
      if (!address || address.startsWith("#")) return;
      event.preventDefault();
      this.go(address).catch(showError);
    });
    // Otherwise the browser would leave this page to show the file.
    page.addEventListener("dragover", (event) => {
      event.preventDefault();
      if (event.dataTransfer) event.dataTransfer.dropEffect = "copy";
    });
    page.addEventListener("drop", (event) => {
      event.preventDefault();
      dispatchEvent(new DragEvent("drop", { dataTransfer: event.dataTransfer }));
    });
  }

  #supplyMedia(page: Document) {
    const awaited = new WeakMap<Element, string>();
    const attribute = (element: Element) => (element.localName === "image" ? "href" : "src");
    const fill = (element: Element) => {
      const name = awaited.get(element) ?? "";
      this.compiler.url(name).then((url) => {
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
}
