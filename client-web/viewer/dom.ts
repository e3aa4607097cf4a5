// Whatever comes from the server is set as text, never as markup.

export function find<T extends HTMLElement = HTMLElement>(selector: string): T {
  return document.querySelector<T>(selector)!;
}

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  text = "",
): HTMLElementTagNameMap[Tag] {
  return Object.assign(document.createElement(tag), { textContent: text });
}

/** Leaves unchanged text alone, so that it can be selected and copied. */
export function setText(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

export function setRows(list: HTMLElement, rows: [string, string][]): void {
  while (list.children.length > 2 * rows.length) list.lastChild!.remove();
  while (list.children.length < 2 * rows.length) list.append(make("dt"), make("dd"));
  rows.flat().forEach((text, index) => setText(list.children[index], text));
}

/** A group of radio buttons. */
export class Choice<Value extends string> {
  constructor(private readonly name: string) {}

  get value(): Value {
    return find<HTMLInputElement>(`[name=${this.name}]:checked`).value as Value;
  }

  set value(value: Value) {
    find<HTMLInputElement>(`[name=${this.name}][value=${value}]`).checked = true;
  }
}

export function onKey(key: string, action: () => void): void {
  addEventListener("keydown", (event) => {
    const isTaken = (event.target as Element).closest(
      key === " " ? "dialog, select, button" : "dialog, select",
    );
    if (event.key !== key || isTaken || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  });
}

const NOTICE_MS = 5000;
let noticeTimer = 0;

/** Shows a line for a few seconds, or with `lasting` until the next. */
export function notify(text: string, lasting = false): void {
  const notice = find("#notice");
  notice.textContent = text;
  notice.hidden = text === "";
  clearTimeout(noticeTimer);
  if (!lasting) noticeTimer = setTimeout(() => (notice.hidden = true), NOTICE_MS);
}
