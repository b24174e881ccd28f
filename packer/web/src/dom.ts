// A mod's text only ever becomes a text node.

export function byId(id: string): HTMLElement;
export function byId<T extends HTMLElement>(id: string, kind: new () => T): T;
export function byId(id: string, kind = HTMLElement) {
  const element = document.getElementById(id);
  if (!(element instanceof kind)) throw new Error(`the page lacks #${id}`);
  return element;
}

export function make<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, className: string, ...children: (Node | string)[]) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

export function button(text: string, onClick: (event: MouseEvent) => void, className = "button") {
  const element = make("button", className, text);
  element.onclick = onClick;
  return element;
}

/** A message, with what it has in backticks as code. */
export function withCode(message: string) {
  return message.split(/`([^`]*)`/).map((part, at) => (at % 2 ? make("code", "", part) : part));
}

/** The compiler's messages start with a small letter, and have no full stop. */
export function sentence(message: string) {
  return message.charAt(0).toUpperCase() + message.slice(1) + (/[.?!)]$/.test(message) ? "" : ".");
}

/** Shows `messages` in `element` as sentences, or hides the element if there is none. */
export function showMessages(element: HTMLElement, ...messages: string[]) {
  const text = messages.filter(Boolean).map(sentence).join(" ");
  element.hidden = !text;
  element.replaceChildren(...withCode(text));
}

/** How long a download may take to start, in milliseconds. */
const DOWNLOAD_TIME = 60_000;

export function download(name: string, blob: Blob) {
  const link = make("a", "");
  [link.href, link.download] = [URL.createObjectURL(blob), name];
  link.click();
  setTimeout(URL.revokeObjectURL.bind(URL), DOWNLOAD_TIME, link.href);
}
