import { printable, shortened } from '../../../views/terminal-text.js'

/** A browser shows controls as nothing, and lets some marks reorder the text around them. */
export function shown(text: string): string {
  return printable(shortened(text))
}

/** Begins with a capital, unless it begins with a name from code. */
export function capitalized(text: string): string {
  return text.replace(/^[a-z](?=[a-z]*[ ,:])/, (letter) => letter.toUpperCase())
}
