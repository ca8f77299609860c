// Edits to a text, which can be put together as long as they don't overlap.

/** Offsets into a text. */
export interface Span {
  start: number
  end: number
}

export interface Splice extends Span {
  text: string
}

export function insertion(at: number, text: string): Splice {
  return { start: at, end: at, text }
}

export function isInside(inner: Span, outer: Span): boolean {
  return inner.start >= outer.start && inner.end <= outer.end
}

/** That part of the text, with those splices that lie in it. Insertions at one place keep their order. */
export function spliced(
  text: string,
  splices: Splice[],
  span: Span = { start: 0, end: text.length },
): string {
  let [result, at] = ['', span.start]
  const inner = splices.filter((splice) => isInside(splice, span))
  for (const splice of inner.sort((a, b) => a.start - b.start || a.end - b.end)) {
    result += text.slice(at, splice.start) + splice.text
    at = splice.end
  }
  return result + text.slice(at, span.end)
}

/** The same for equal texts. */
export function textKey(text: string): string {
  let hash = 0
  for (let index = 0; index < text.length; index++)
    hash = (Math.imul(hash, 31) + text.charCodeAt(index)) | 0
  return `${text.length}:${hash}`
}
