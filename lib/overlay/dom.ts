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

// Writing what is already there would still cost a layout.

export function setAttribute(element: Element, name: string, value: unknown): void {
  if (element.getAttribute(name) !== `${value}`) element.setAttribute(name, `${value}`)
}

export function setText(element: Element, text: string): void {
  const node = (element.firstChild ?? element.appendChild(new Text())) as Text
  if (node.data !== text) node.data = text
}
