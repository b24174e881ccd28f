// What the page is doing, and what went wrong.
import { byId, showMessages } from "./dom.ts";

const working = byId("working");
let running = 0;

export function showProgress(work: string, share?: number) {
  const [label, bar] = working.children;
  if (label?.textContent !== `${work}…`) label?.replaceChildren(`${work}…`);
  if (share === undefined || share > 0.97) bar?.removeAttribute("value");
  else bar?.setAttribute("value", String(share));
}

export function showProblem(message: string, where = byId("problem")) {
  showMessages(where, message);
  if (message) where.scrollIntoView({ block: "nearest" });
}

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

export function showError(error: unknown, where?: HTMLElement) {
  const isCancelled = error instanceof DOMException && error.name === "AbortError";
  if (!isCancelled) showProblem(messageOf(error), where);
}

/** Shows `work` while `task` runs, and its error if it fails. */
export async function attempt(work: string, task: () => Promise<void>) {
  showProblem("");
  showProgress(work);
  running += 1;
  working.hidden = false;
  try {
    await task();
  } catch (error) {
    showError(error);
  } finally {
    running -= 1;
    working.hidden = running === 0;
  }
}
