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

export function setEnabled(id: string, enabled: boolean): void {
  byId(id).toggleAttribute('disabled', !enabled);
}

export function chip(label: string, press: () => void): HTMLButtonElement {
  return Object.assign(make('button', 'chip', label), { onclick: press });
}

/** Fills a menu with values and their labels, unless it has just those: an open menu would close. */
export function setOptions(
  select: HTMLSelectElement,
  options: readonly (readonly [string, string])[],
  value: string,
): void {
  const present = [...select.options].map(({ value, textContent }) => [value, textContent]);
  if (JSON.stringify(present) !== JSON.stringify(options))
    select.replaceChildren(...options.map(([value, label]) => new Option(label, value)));
  select.value = value;
}

const MS_TO_READ = { least: 4000, aLetter: 50 };
let fading: number | undefined;

/** Shows a message over the stage. A failure stays until it is closed or another comes. */
export function say(message: string, failed = false): void {
  byId('status').textContent = message;
  byId('message').classList.toggle('failed', failed);
  byId('message').classList.toggle('long', message.includes('\n'));
  clearTimeout(fading);
  byId('message').classList.toggle('shown', message !== '');
  const fade = () => byId('message').classList.remove('shown');
  if (!failed) fading = setTimeout(fade, MS_TO_READ.least + MS_TO_READ.aLetter * message.length);
}
