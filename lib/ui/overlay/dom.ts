/** Built without markup, so that it works under Trusted Types and strings are only ever text. */
export function html<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string | number> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag)
  for (const name in attributes) setAttribute(element, name, attributes[name])
  element.append(...children)
  return element
}

export function button(onclick: () => void, ...label: (Node | string)[]): HTMLButtonElement {
  return Object.assign(html('button', {}, ...label), { onclick })
}

// Writing what is already there would still cost a layout.

export function setAttribute(element: Element, name: string, value: unknown): void {
  if (element.getAttribute(name) !== `${value}`) element.setAttribute(name, `${value}`)
}

export function setText(element: Element, text: string): void {
  const node = (element.firstChild ?? element.appendChild(new Text())) as Text
  if (node.data !== text) node.data = text
}

export function setHidden(element: HTMLElement, isHidden: boolean): void {
  if (element.hidden !== isHidden) element.hidden = isHidden
}

/** Sets the text of something that takes no room without any. */
export function setLine(element: HTMLElement, text: string): void {
  setHidden(element, !text)
  setText(element, text)
}

/** The end of a name that stays in view: its last few words, or else characters. */
const TAILS = [/ .{1,14}$/su, /.{0,12}$/su]

/** A name that loses its middle if it must lose anything, as similar names differ at an end. */
export function createName(attributes: Record<string, string> = {}): HTMLElement {
  return html('span', { class: 'name', ...attributes }, html('i'), html('i'))
}

export function setName(element: Element, name: string): void {
  if (element.getAttribute('title') === name) return
  element.setAttribute('title', name)
  const cut = TAILS.map((tail) => name.search(tail)).find((index) => index >= 0)
  setText(element.children[0], name.slice(0, cut))
  setText(element.children[1], name.slice(cut))
}
