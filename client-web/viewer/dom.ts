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

/** Takes the key wherever the focus is, outside a dialog. Enter still presses a button. */
export function onKey(key: string, action: () => void): void {
  const take = (event: KeyboardEvent): void => {
    if (event.key !== key || event.ctrlKey || event.metaKey || event.altKey) return;
    if ((event.target as Element).closest("dialog")) return;
    event.preventDefault();
    if (event.type === "keydown" && !event.repeat) action();
  };
  addEventListener("keydown", take);
  addEventListener("keyup", take); // A button takes Space as it comes up.
}

const NOTICE_MS = 8000;
let noticeTimer = 0;

/** Shows a line for a few seconds. */
export function notify(text: string): void {
  const notice = find("#notice");
  notice.textContent = text;
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => (notice.textContent = ""), NOTICE_MS);
}

/** Shows a line until the next, which may be empty. */
export function showTrouble(text: string): void {
  setText(find("#trouble"), text);
}
