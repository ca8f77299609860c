// The parts of a report that tell of counts and memory.

import type { MemoryReport, Report, WorkCounts } from '../analysis/report-types.js'
import { formatBytes } from '../model/bytes.js'
import { HEAP_POOLS } from '../model/thread.js'
import { formatWhole } from './numbers.js'
import { formatCodeLine } from './scope-info-text.js'
import { printable, shortened } from './terminal-text.js'

const MAX_SHOWN = 5
const MAX_NAME_CHARACTERS = 60
const AMOUNT_CELLS = 8

/** Such as `12 draws, 3,000 primitives, 64 KB uploaded`. */
export function countWords({ draws, primitives, uploadBytes, compiles }: WorkCounts): string {
  const counted = (count: number | null, noun: string) => {
    if (count === null) return `an unknown number of ${noun}s`
    const rounded = count < 100 ? Number(count.toPrecision(2)) : Math.round(count)
    return `${formatWhole(rounded)} ${noun}${rounded === 1 ? '' : 's'}`
  }
  return [
    counted(draws, 'draw'),
    draws !== 0 && counted(primitives, 'primitive'),
    uploadBytes > 0 && `${formatBytes(uploadBytes)} uploaded`,
    compiles > 0 && counted(compiles, 'compile'),
  ]
    .filter(Boolean)
    .join(', ')
}

export function memoryWords({ bytes, peakBytes, isPartial, atContextLoss }: MemoryReport): string {
  const [end, peak] = [formatBytes(bytes), formatBytes(peakBytes)]
  const words = atContextLoss
    ? `${formatBytes(atContextLoss.bytes)} when the context was LOST, ${end} at the end`
    : end + (peak === end ? '' : ` at the end, ${peak} at its peak`)
  return words + (isPartial ? ' (partial)' : '')
}

/** Such as `JavaScript heap 12 MB, array buffers 3 MB`. */
export function heapWords({ heapBytes }: MemoryReport): string | null {
  const names = { objects: 'JavaScript heap', buffers: 'array buffers', wasm: 'WebAssembly' }
  const pools = HEAP_POOLS.filter((pool) => heapBytes?.[pool])
  return pools.map((pool) => `${names[pool]} ${formatBytes(heapBytes![pool])}`).join(', ') || null
}

/** With `all`, no group is left out. */
export function memoryLines({ memory }: Report, all: boolean): string[] {
  const { bytes = 0, resources = [] } = memory?.atContextLoss ?? memory ?? {}
  if (!memory || resources.length === 0) return []
  const shown = resources.slice(0, all ? Infinity : MAX_SHOWN)
  const rest = resources.slice(shown.length)
  const line = (amount: number, text: string) =>
    `${formatBytes(amount).padStart(AMOUNT_CELLS)}  ${printable(text)}`
  const when = memory.atContextLoss ? 'when the context was lost' : 'at the end'
  return [
    `Memory ${when}: ${formatBytes(bytes)}. This is what the page asked for; drivers add to it.`,
    ...(memory.isPartial
      ? ['It is partial: whatever was made before the profiler attached is missing.']
      : []),
    ...shown.map(({ kind, name, count, bytes, stack: [frame] }) => {
      const what = count > 1 ? `${formatWhole(count)} ${kind}s` : kind
      const place = frame ? `, made at ${formatCodeLine(frame)}` : ''
      return line(bytes, `${what} "${shortened(name, MAX_NAME_CHARACTERS)}"${place}`)
    }),
    ...(rest.length > 0
      ? [
          line(
            rest.reduce((total, each) => total + each.bytes, 0),
            `${formatWhole(rest.reduce((total, each) => total + each.count, 0))} more`,
          ),
        ]
      : []),
  ]
}
