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

export function button(text: string, onClick: () => void, className = "button") {
  const element = make("button", className, text);
  element.onclick = onClick;
  return element;
}

/** A message, with what it has in backticks as code. */
export function prose(message: string) {
  return message.split(/`([^`]*)`/).map((part, at) => (at % 2 ? make("code", "", part) : part));
}

/** Shows `message` in `element` as a sentence, or hides the element if there is none. */
export function say(element: HTMLElement, message: string) {
  element.hidden = !message;
  element.replaceChildren(...prose(message.charAt(0).toUpperCase() + message.slice(1)));
}
