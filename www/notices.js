// What the page has to tell the user, and the job that it is busy with.
import { signal } from "@preact/signals";

/** @typedef {{ text: string, isProblem?: boolean, action?: [string, () => void] }} Notice */

/** By topic: a new notice replaces the last of its topic. */
export const notices = signal(/** @type {Record<string, Notice | undefined>} */ ({}));
/** Read out by screen readers. */
export const announcement = signal("");

/** @param {string} topic @param {Notice} [notice] none takes the topic's away */
export function tell(topic, notice) {
  notices.value = { ...notices.peek(), [topic]: notice };
  if (notice) announcement.value = notice.text;
}

/** Tells of an error, unless the user cancelled. @param {unknown} error */
export function complain(error) {
  const { name, message } = /** @type {Error} */ (error);
  if (name !== "AbortError") tell("error", { text: message, isProblem: true });
}

/** @typedef {{ label: string, done: number, total: number, cancel: () => void }} Job */
/** @typedef {(label: string, done: number, total: number) => void} OnProgress */

export const jobs = signal(/** @type {Map<AbortController, Job>} */ (new Map()));

/**
 * Runs `work` with a progress bar and a cancel button, and tells of its failure.
 * @param {(signal: AbortSignal, onProgress: OnProgress) => Promise<void>} work @param {string} whenCancelled
 */
export async function runJob(work, whenCancelled) {
  const controller = new AbortController();
  const cancel = () => controller.abort();
  let shownAt = -Infinity;
  tell("error");
  try {
    await work(controller.signal, (label, done, total) => {
      // Drawing every step would take a core from the work.
      if (controller.signal.aborted || (done > 0 && performance.now() - shownAt < 200)) return;
      shownAt = performance.now();
      jobs.value = new Map(jobs.peek()).set(controller, { label, done, total, cancel });
    });
  } catch (error) {
    if (controller.signal.aborted) tell("error", { text: whenCancelled });
    else complain(error);
  } finally {
    controller.abort();
    jobs.value = new Map([...jobs.peek()].filter(([other]) => other !== controller));
  }
}
