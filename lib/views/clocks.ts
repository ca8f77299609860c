// What a report's main figures are of.

import type { Report } from '../analysis/report-types.js'
import { printable, shortened } from './terminal-text.js'

/** A unit titles a column, and every row is padded to that. */
const MAX_UNIT_CHARACTERS = 40

export function clockOf({ tracks, timer }: Report): string {
  return tracks === 'unknown' ? 'time' : timer === 'sync' ? 'wall' : 'GPU'
}

export function unitOf({ unit }: Report): string {
  return printable(unit === 'none' ? 'weight' : shortened(unit ?? '', MAX_UNIT_CHARACTERS))
}
