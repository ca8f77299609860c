/** Controls, line separators, and the marks that reorder the text around them. */
const UNSAFE = /[\p{Cc}\p{Cs}\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/gu
/** Emoji, and the East Asian wide and full-width blocks. */
const WIDE =
  /\p{Emoji_Presentation}|\ufe0f|[\u1100-\u115f\u2e80-\u303e\u3041-\ua4cf\uac00-\ud7a3\uf900-\ufaff\ufe30-\ufe6f\uff01-\uff60\uffe0-\uffe6\u{20000}-\u{3fffd}]/u
const INVISIBLE = /^[\p{Mn}\p{Me}\p{Cf}]+$/u

/** Spells out what a terminal would act on rather than show. */
export function printable(text: string): string {
  return text.replace(UNSAFE, (character) =>
    character === '\n' ? '\\n' : `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  )
}

let segmenter: Intl.Segmenter | undefined

/** The terminal cells that printable text takes. */
export function cellWidth(text: string): number {
  if (/^[ -~]*$/.test(text)) return text.length
  if (Intl.Segmenter) segmenter ??= new Intl.Segmenter()
  const characters = segmenter
    ? Array.from(segmenter.segment(text), ({ segment }) => segment)
    : text
  let width = 0
  for (const character of characters)
    width += INVISIBLE.test(character) ? 0 : WIDE.test(character) ? 2 : 1
  return width
}
