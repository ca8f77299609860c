// Shows GPU scopes and stalls in Chrome's Performance panel, as tracks beside the page's JavaScript.
// A page can't know whether that is recording, so it always tells. The browser then returns at once.

import type { RecorderObserver } from '../core/recorder/observer.js'
import type { Session } from '../core/recorder/session.js'
import { cleanName } from '../model/addresses.js'
import type { Block } from '../model/block.js'
import { NS_PER_MS } from '../model/recording.js'
import type { ScopeLogEntry } from '../model/scope-log.js'
import { UNMAPPED_CODE } from '../model/stack.js'
import type { FrameEntry, LoggedCause } from '../model/stall-log.js'
import { stallTitle } from '../model/stalls.js'
import { RowNames } from '../process/row-names.js'

const GROUP = 'webgl-profiler'
/** Anything shorter could hardly be seen, and there may be thousands. */
const LEAST = { scopeNs: 20_000, stallMs: 1 }
const MAX_NAMES = 10_000

type TimeStamp = (
  label: string,
  startMs: number,
  endMs: number,
  track: string,
  group: string,
  colour: string,
) => void

/** Other browsers take only the label, and would show each as a mark at the wrong time. */
export function hasPanelTracks(): boolean {
  return /Chrome\//.test(globalThis.navigator?.userAgent)
}

export class PanelTracks implements RecorderObserver {
  readonly #stamp = console.timeStamp as TimeStamp
  readonly #log: ScopeLogEntry[]
  /** Not those of the exports, where a name that is given this early would stay. */
  readonly #rowNames: RowNames
  readonly #names = new Map<string, string>()
  readonly #causes = new Map<number | string, LoggedCause>()
  #readEntries = 0

  constructor(log: ScopeLogEntry[]) {
    this.#log = log
    this.#rowNames = new RowNames(log, UNMAPPED_CODE)
  }

  onTree({ spans }: Block, root: number, { timer, writer }: Session): void {
    if (timer.facts.timer === 'none') return
    const { name, size, gpuStartNs, gpuEndNs } = spans
    for (let row = root; row < root + size[root];) {
      if (!(gpuEndNs[row] - gpuStartNs[row] >= LEAST.scopeNs)) {
        row += size[row]
        continue
      }
      const startMs = writer.originMs + gpuStartNs[row] / NS_PER_MS
      const endMs = writer.originMs + gpuEndNs[row] / NS_PER_MS
      this.#stamp(
        this.#nameOf(name[row]),
        startMs,
        endMs,
        'GPU',
        GROUP,
        row === root ? 'primary-light' : 'primary',
      )
      row++
    }
  }

  addFrame({ stalls }: FrameEntry): void {
    for (const { causeId, startMs, ms } of stalls) {
      const cause = ms >= LEAST.stallMs && this.#causeOf(causeId)
      if (!cause) continue
      const title = stallTitle({ ...cause, subject: this.#nameOf(cause.subject) })
      this.#stamp(title, startMs, startMs + ms, 'Stalls', GROUP, 'error')
    }
  }

  #nameOf(id: string): string {
    let name = this.#names.get(id)
    if (name === undefined) {
      this.#rowNames.readLog()
      name = cleanName(this.#rowNames.nameOf(id))
      if (this.#names.size < MAX_NAMES) this.#names.set(id, name)
    }
    return name
  }

  #causeOf(id: number | string): LoggedCause | undefined {
    while (this.#readEntries < this.#log.length) {
      const entry = this.#log[this.#readEntries++]
      if ('cause' in entry) this.#causes.set(entry.cause.id, entry.cause)
    }
    return this.#causes.get(id)
  }
}
