// Makes a user's names fit to be shown as text: harmless to a terminal, and of a bounded length.

/** Controls, line separators, and the marks that reorder the text around them. */
const UNSAFE = /[\p{Cc}\p{Cs}\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/gu
/** Emoji, and the East Asian wide and full-width blocks. */
const WIDE =
  /\p{Emoji_Presentation}|\ufe0f|[\u1100-\u115f\u2e80-\u303e\u3041-\ua4cf\uac00-\ud7a3\uf900-\ufaff\ufe30-\ufe6f\uff01-\uff60\uffe0-\uffe6\u{20000}-\u{3fffd}]/u
const INVISIBLE = /^[\p{Mn}\p{Me}\p{Cf}]+$/u

/** Text for people repeats a name on many lines, and nobody reads more of it than this. */
export const MAX_SHOWN_CHARACTERS = 1000

/** Spells out what a terminal would act on rather than show. */
export function printable(text: string): string {
  return text.replace(UNSAFE, (character) =>
    character === '\n' ? '\\n' : `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  )
}

/** Takes the middle out of a long name, since names that start alike often end differently. */
export function shortened(name: string, maxCharacters: number = MAX_SHOWN_CHARACTERS): string {
  if (name.length <= maxCharacters) return name
  return `${name.slice(0, maxCharacters / 2)}…${name.slice(1 - maxCharacters / 2)}`
}

let segmenter: Intl.Segmenter | undefined

/** The cells that text takes, roughly. For a page, where the command line's library can't be had. */
export function estimateCells(text: string): number {
  if (Intl.Segmenter) segmenter ??= new Intl.Segmenter()
  const characters = segmenter
    ? Array.from(segmenter.segment(text), ({ segment }) => segment)
    : text
  let cells = 0
  for (const character of characters) {
    if (!INVISIBLE.test(character)) cells += WIDE.test(character) ? 2 : 1
  }
  return cells
}
