// Labelled form controls, and the frames that hold content.
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { tell } from "../notices.js";

/** @import { ComponentChildren as Children } from "preact" */

/**
 * @template {string} T
 * @param {{ label: string, value: T | undefined, options: Record<T, string> | [T, string][], onChange: (value: T) => void }} props
 */
export function Select({ label, value, options, onChange }) {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <select id={id} value={value} onChange={(event) => onChange(/** @type {T} */ (event.currentTarget.value))}>
        {(Array.isArray(options) ? options : Object.entries(options)).map(([key, text]) => (
          <option key={key} value={key}>
            {text}
          </option>
        ))}
      </select>
    </div>
  );
}

/** A row of radio buttons. @template {string} T @param {{ label: string, value: T, options: Partial<Record<T, string>>, onChange: (value: T) => void }} props */
export function Choice({ label, value, options, onChange }) {
  const name = useId();
  return (
    <fieldset class="choice">
      <legend class="unseen">{label}</legend>
      {Object.entries(options).map(([key, text]) => (
        <label key={key}>
          <input type="radio" name={name} checked={key === value} onChange={() => onChange(/** @type {T} */ (key))} />
          {text}
        </label>
      ))}
    </fieldset>
  );
}

/** @param {{ label: string, checked: boolean | undefined, onChange: (checked: boolean) => void }} props */
export const Check = ({ label, checked, onChange }) => (
  <label class="check">
    <input type="checkbox" checked={checked} onChange={(event) => onChange(event.currentTarget.checked)} />
    {label}
  </label>
);

/**
 * Reports a number once it is typed; an empty field is undefined. One out of range is told of and taken back.
 * @param {{ label: string, value: number | undefined, min: number, max?: number, step?: number | "any", placeholder?: string, onChange: (value: number | undefined) => void }} props
 */
export function NumberField({ label, value, onChange, ...limits }) {
  const input = useRef(/** @type {HTMLInputElement | null} */ (null));
  // Set only when the value changes, so that a redraw never wipes what is being typed.
  const show = () => {
    if (input.current) input.current.value = `${value ?? ""}`;
  };
  useLayoutEffect(show, [value]);
  return (
    <label class="field">
      {label}
      <input
        ref={input}
        type="number"
        {...limits}
        required={!limits.placeholder}
        onChange={({ currentTarget: field }) => {
          if (field.validity.valid) return onChange(field.value ? field.valueAsNumber : undefined);
          tell("error", { text: `${label}: ${field.validationMessage}`, isProblem: true });
          show();
        }}
      />
    </label>
  );
}

/** @param {{ label: string, text: string, value: number, min: number, max: number, step?: number, onInput: (value: number) => void }} props */
export function Slider({ label, text, onInput, value, ...range }) {
  const id = useId();
  return (
    <div class="slider">
      <label for={id}>{label}</label>
      <span aria-hidden="true">{text}</span>
      <input
        id={id}
        type="range"
        {...range}
        value={value}
        aria-valuetext={text}
        onInput={(event) => onInput(event.currentTarget.valueAsNumber)}
      />
    </div>
  );
}

/** The arrow that downloads a picture. @param {{ label: string, onClick: (button: HTMLElement) => unknown }} props */
export const DownloadButton = ({ label, onClick }) => (
  <button
    type="button"
    class="icon"
    aria-label={`Download ${label} as PNG`}
    title="Download as PNG"
    onClick={(event) => onClick(event.currentTarget)}
  >
    ↓
  </button>
);

/** A modal dialog, which is open for as long as it is rendered. @param {{ title: string, onClose: () => void, children: Children }} props */
export function Dialog({ title, onClose, children }) {
  const dialog = useRef(/** @type {HTMLDialogElement | null} */ (null));
  useLayoutEffect(() => {
    const opener = /** @type {HTMLElement | null} */ (document.activeElement);
    dialog.current?.showModal();
    return () => queueMicrotask(() => opener?.focus());
  }, []);
  return (
    <dialog ref={dialog} aria-label={title} onClose={onClose}>
      <div class="heading">
        <h2>{title}</h2>
        <button type="button" class="quiet" onClick={onClose}>
          Close
        </button>
      </div>
      {children}
    </dialog>
  );
}

/** A titled section, with its explanation under it. @param {{ title: string, actions?: Children, note?: Children, children?: Children }} props */
export const Panel = ({ title, actions, note, children }) => (
  <section class="panel" aria-label={title}>
    <div class="heading">
      <h2>{title}</h2>
      {actions && <div class="row">{actions}</div>}
    </div>
    {children}
    {note && <p class="note">{note}</p>}
  </section>
);

/** The first `step` items, and a way to see more. @template T @param {T[]} items @param {number} step @returns {[T[], Children]} */
export function useMore(items, step) {
  const [count, setCount] = useState(step);
  const more = items.length > count && (
    <button type="button" class="quiet" onClick={() => setCount(count + step)}>
      Show more ({(items.length - count).toLocaleString("en")} left)
    </button>
  );
  return [items.slice(0, count), more];
}

/** A table that scrolls by itself. Columns from `textColumns` on hold numbers. @param {{ label: string, head: string[], textColumns?: number, children: Children }} props */
export const Table = ({ label, head, textColumns = 1, children }) => (
  // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must take the keyboard
  <section class="scroller" aria-label={`${label} table`} tabIndex={0}>
    <table>
      <thead>
        <tr>
          {head.map((title, column) => (
            <th key={column} scope="col" class={column < textColumns ? "" : "number"}>
              {title}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>{children}</tbody>
    </table>
  </section>
);
