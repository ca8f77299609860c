// How large a profile may be. Reading and writing share these, so all that we write can be read.

import { formatWhole } from '../../views/numbers.js'
import { MAX_FILE_BYTES } from '../../files/speedscope/file.js'

export { MAX_FILE_BYTES }
export const OVER_MAX_FILE_BYTES = 'over the limit of 400 MB (counted after inflation)'

/** For all the files that a command holds in memory at once. */
export const MAX_TOTAL_BYTES = 2 * MAX_FILE_BYTES

/** Each takes two bytes of text and some fifty of memory. 400 MB of events hold 14 million. */
const MAX_CONTAINERS = 20_000_000
const OPEN_LIST = '['.charCodeAt(0)
const OPEN_OBJECT = '{'.charCodeAt(0)

/** The limit that this JSON is over, if any. */
export function whyTooLarge(text: string): string | null {
  if (Buffer.byteLength(text) > MAX_FILE_BYTES) return OVER_MAX_FILE_BYTES
  return whyTooManyContainers(text)
}

/** Parsing them would end the process for want of memory, with no chance to say why. */
export function whyTooManyContainers(text: string): string | null {
  if (text.length <= 2 * MAX_CONTAINERS) return null
  let containers = 0
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index)
    if (code === OPEN_LIST || code === OPEN_OBJECT) containers++
  }
  return containers > MAX_CONTAINERS
    ? `over the limit of ${formatWhole(MAX_CONTAINERS)} JSON lists and objects`
    : null
}
