// Small helpers for the page's elements. Names come from users' files, so all text goes in as text.

export function element<Kind extends HTMLElement>(selector: string, kind: new () => Kind): Kind {
  const found = document.querySelector(selector);
  if (found instanceof kind) return found;
  throw new Error(`the page has no ${selector}`);
}

export function byId(id: string): HTMLElement {
  return element(`#${id}`, HTMLElement);
}

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

export function isPressed(button: HTMLElement): boolean {
  return button.getAttribute('aria-pressed') === 'true';
}

export function setPressed(button: HTMLElement, pressed: boolean): void {
  button.setAttribute('aria-pressed', String(pressed));
}

export function say(message: string, failed = false): void {
  byId('status').textContent = message;
  byId('status').classList.toggle('failed', failed);
}

/** A listener that shows its failure on the page. */
export function reporting<Input extends unknown[]>(
  work: (...input: Input) => unknown,
): (...input: Input) => void {
  return (...input) => {
    new Promise((resolve) => resolve(work(...input))).catch((error: unknown) =>
      say(error instanceof Error ? error.message : String(error), true),
    );
  };
}
