/** @jsxImportSource preact */
import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';

type Children = { children?: ComponentChildren };

export const Card = ({ title, children }: Children & { title: string }) => (
  <section aria-label={title}>
    <h2>{title}</h2>
    {children}
  </section>
);

export function FileButton({
  children,
  accept,
  onFile,
}: Children & { accept?: string; onFile: (file: File) => unknown }) {
  function take({ currentTarget: input }: { currentTarget: HTMLInputElement }) {
    if (input.files?.[0]) onFile(input.files[0]);
    input.value = '';
  }
  return (
    <label className="button">
      {children}
      <input type="file" className="unseen" accept={accept} onChange={take} />
    </label>
  );
}

/** For what cannot be taken back, so it asks first. */
export function Confirm({
  children,
  warning,
  yes,
  onYes,
}: Children & { warning: string; yes: string; onYes: () => unknown }) {
  const [asking, setAsking] = useState(false);
  if (!asking)
    return (
      <button type="button" onClick={() => setAsking(true)}>
        {children}
      </button>
    );
  return (
    <div className="notice" role="alert">
      <p>{warning}</p>
      <div className="row">
        <button type="button" onClick={() => setAsking(false)}>
          Go back
        </button>
        <button type="button" className="danger" onClick={() => (setAsking(false), onYes())}>
          {yes}
        </button>
      </div>
    </div>
  );
}

export const Switch = ({ children, on, onChange }: Children & { on: boolean; onChange: (on: boolean) => unknown }) => (
  <label className="option">
    <input type="checkbox" checked={on} onChange={() => onChange(!on)} />
    {children}
  </label>
);

let isBusy = false;

/** Ignores a second tap until the first has been dealt with. */
export function once(work: () => Promise<unknown>): void {
  if (isBusy) return;
  isBusy = true;
  void work().finally(() => (isBusy = false));
}
