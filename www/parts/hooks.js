import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { announcement, complain } from "../notices.js";

/**
 * The latest answer to `question`, which is asked again whenever `inputs` change. One question is in flight at
 * a time, and those that are overtaken meanwhile are never asked, so a slider cannot build up a queue.
 * @template T @param {() => Promise<T> | undefined} question @param {unknown[]} inputs @returns {T | undefined}
 */
export function useAnswer(question, inputs) {
  const [answer, setAnswer] = useState(/** @type {T | undefined} */ (undefined));
  const line = useRef({ isBusy: false, next: /** @type {typeof question | undefined} */ (undefined) }).current;
  useLayoutEffect(() => {
    line.next = question;
    const work = async () => {
      line.isBusy = true;
      while (line.next) {
        const asked = line.next;
        line.next = undefined;
        try {
          setAnswer(await asked());
        } catch (error) {
          // An overtaken question may have been put to a model that is gone.
          if (!line.next) unlessUntrained(error);
          setAnswer(undefined);
        }
      }
      line.isBusy = false;
    };
    if (!line.isBusy) work();
  }, inputs);
  return answer;
}

/** Whether an error comes of a model being replaced, which the page shows anyway. @param {unknown} error */
export const isOfReplacedModel = (error) =>
  ["untrained", "unknown-person", "crashed"].includes(/** @type {Error} */ (error).name);

/** Tells of any other error. @param {unknown} error */
export function unlessUntrained(error) {
  if (!isOfReplacedModel(error)) complain(error);
}

/** Has screen readers say `text` whenever it changes. @param {string | undefined} text */
export function useAnnouncement(text) {
  useEffect(() => {
    if (text) announcement.value = text;
  }, [text]);
}

/** An element's width, as it changes. @param {{ current: Element | null }} element */
export function useWidth(element) {
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    if (!element.current) return;
    const observer = new ResizeObserver(([{ contentRect }]) => setWidth(contentRect.width));
    observer.observe(element.current);
    return () => observer.disconnect();
  }, []);
  return width;
}
