// Shows the report in a frame. Its pages name each other and their pictures by relative paths, which
// lead nowhere from a blob, so each is asked of the compiler when it is needed.
import type { Compiler } from "./compiler.ts";
import { byId, make } from "./dom.ts";
import { supplyMedia } from "./report-media.ts";
import { showError } from "./status.ts";

/** Runs in each page before its body is read. A link can be clicked long before the frame's `load`. */
const OPENING_SCRIPT = URL.createObjectURL(new Blob(['frameElement?.dispatchEvent(new Event("opening"))'], { type: "text/javascript" }));
/** A page that was opened from the disk may not look into a frame that shows one of its own blobs. */
const IS_FROM_DISK = location.protocol === "file:";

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
  await current.go(names.has(withoutHash(address)) ? address : "index.html");
}

addEventListener("popstate", ({ state }) => {
  if (typeof state === "string" && withoutHash(state) !== withoutHash(current?.address ?? "")) current?.go(state).catch(showError);
});

const withoutHash = (address: string) => address.split("#")[0] ?? "";

class Report {
  #frame?: HTMLIFrameElement;
  /** The blob of each file that the next check may change. */
  #urls = new Map<string, string>();
  /** The name of the page, if that was written into the frame. */
  #written?: string;

  constructor(readonly compiler: Compiler, readonly names: Set<string>) {}

  get address() {
    const [url, hash = ""] = this.#frame?.contentDocument?.URL.split("#") ?? [];
    const page = this.#written ?? [...this.#urls].find(([, other]) => other === url)?.[0];
    return page && `${page}#${hash}`;
  }

  close() {
    this.#frame?.remove();
    for (const url of this.#urls.values()) URL.revokeObjectURL(url);
  }

  async go(address: string) {
    const name = withoutHash(address);
    if (!this.names.has(name)) return;
    const hash = address.slice(name.length);
    await (IS_FROM_DISK ? this.#write(name, hash) : this.#navigate(name, hash));
  }

  async #navigate(name: string, hash: string) {
    let url = this.#urls.get(name);
    if (!name.endsWith(".html")) url = await this.compiler.url(name);
    url ??= this.#keep(name, new Blob([await this.#html(name)], { type: "text/html" }));

    if (current !== this) return;
    if (this.#frame?.contentWindow) this.#frame.contentWindow.location.href = url + hash;
    else this.#newFrame(url + hash);
  }

  /** Each page gets a frame of its own, since the last one's scripts would outlive it. */
  async #write(name: string, hash: string) {
    const html = name.endsWith(".html") ? await this.#html(name) : `<script src="${OPENING_SCRIPT}"></script><img src="${await this.compiler.url(name)}">`;
    if (current !== this) return;

    this.#written = name;
    const page = this.#newFrame().contentDocument?.open();
    page?.defaultView?.history.replaceState(null, "", withoutHash(location.href) + hash);
    // eslint-disable-next-line @typescript-eslint/no-deprecated -- Nothing else gives a page our origin, and an address that links can change.
    page?.write(html);
    page?.close();
  }

  #newFrame(url?: string) {
    const frame = make("iframe", "");
    frame.title = "The report";
    if (url) frame.src = url;
    this.#frame = frame;
    byId("report").replaceChildren(frame);

    frame.addEventListener("opening", () => {
      if (frame.contentDocument) this.#handleLinksAndDrops(frame.contentDocument);
    });
    frame.onload = () => {
      const page = frame.contentDocument;
      if (page?.contentType === "text/html") supplyMedia(page, this.compiler);
      // A picture that is opened on its own runs no script.
      else if (page) this.#handleLinksAndDrops(page);
    };
    return frame;
  }

  #keep(name: string, blob: Blob) {
    const url = URL.createObjectURL(blob);
    this.#urls.set(name, url);
    return url;
  }

  /** The page, with the addresses of blobs for its styles and its scripts. */
  async #html(name: string) {
    const html = await (await this.compiler.file(name)).text();
    const end = html.indexOf("</head>");
    let [head, body] = [html.slice(0, end).replaceAll("'self' file:", "blob:"), html.slice(end)];
    for (const [, asset = ""] of head.matchAll(/(?:src|href)="(\w+\.(?:js|css))"/g)) {
      head = head.replace(`"${asset}"`, `"${await this.compiler.url(asset)}"`);
    }

    // A large table has its later rows in scripts of its own.
    for (const part of [...this.names].filter((other) => other.startsWith(`${name}.`))) {
      body = body.replace(`"${part}"`, `"${this.#urls.get(part) ?? this.#keep(part, await this.compiler.file(part))}"`);
    }
    return `${head}<script src="${OPENING_SCRIPT}"></script>${body}`;
  }

  #handleLinksAndDrops(page: Document) {
    page.addEventListener("click", (event) => {
      const address = (event.target as Element).closest("a")?.getAttribute("href");
      if (!address || address.startsWith("#")) return;
      event.preventDefault();

      // A new frame has no history, so Back needs the page's own.
      if (IS_FROM_DISK) {
        history.replaceState(this.address, "");
        history.pushState(address, "");
      }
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
}
