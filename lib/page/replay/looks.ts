// Compares each frame that is looked at with those before it: its canvas, and the targets that it samples.

import {
  type Flow,
  type FlowStep,
  type Look,
  isViewless,
  leavesFrame,
  resourceOf,
} from '../../model/flow.js'
import type { Caller } from '../../model/stack.js'
import { tickRequests } from '../frames/tick-gate.js'
import { findCallers } from '../hooks/callers.js'
import { Wraps } from '../hooks/wraps.js'
import { STACK_DEPTH } from '../scopes/places.js'
import type { Fingerprint, FrameLog } from './frame.js'
import { isVisiblyOther } from './images/difference.js'
import type { Raster } from './images/raster.js'

/** A page that can't be held back may draw many frames between two looks. */
const MAX_UNREAD_FLOWS = 60
const MAX_IMAGES = 64
const MAX_ASKERS = 8
/** An image that has changed so many times in a row is no longer read. */
const RESTLESS_CHANGES = 2

export class Looks {
  readonly #wraps = new Wraps()
  readonly #images = new Map<string, { print?: Fingerprint; changesInRow: number }>()
  #flows: Flow[] = []
  /** The latest canvas that showed a change, so that a slow drift adds up to one. */
  #shown: Raster | undefined
  #askers: Caller[][] = []
  #drawer: Caller[] = []

  constructor() {
    const note = () =>
      (this.#askers = [findCallers(STACK_DEPTH), ...this.#askers].slice(0, MAX_ASKERS))
    for (const [holder, name] of tickRequests()) {
      this.#wraps.add(holder, name, (wrap) => {
        return function (this: unknown, ...args) {
          if (!wrap.isUndone) note()
          return wrap.inner.apply(this, args)
        }
      })
    }
  }

  /** Call inside the page's first call of a frame. */
  beforeFrame(): void {
    this.#drawer = findCallers(STACK_DEPTH)
  }

  /** Call as a log is dropped, since script may read its targets back until then. */
  afterLog(log: FrameLog): void {
    if (this.#flows.length < MAX_UNREAD_FLOWS) this.#flows.push(log.flow.read())
  }

  /** `canvas` is what the log's frame showed. */
  async look(log: FrameLog, canvas: Raster | undefined): Promise<Look> {
    const flow = log.flow.read()
    const flows = [...this.#flows.splice(0), flow]
    const hasCanvasChanged = canvas && this.#shown ? isVisiblyOther(this.#shown, canvas) : null
    if (hasCanvasChanged !== false) this.#shown = canvas
    const isStill = hasCanvasChanged === false && !flow.hasGaps && !flow.steps.some(leavesFrame)
    const changes = sampledImages(flow).map(async (image) => {
      const isKnown = isStill && !isViewless(writersOf(flow, resourceOf(image)), flow.resources)
      const hasChanged = isKnown ? false : await this.#hasChanged(log, image)
      return hasChanged === undefined ? [] : [[image, hasChanged] as const]
    })
    return {
      flows,
      hasCanvasChanged,
      changedImages: Object.fromEntries((await Promise.all(changes)).flat()),
      asker: this.#asker(),
      screenRatio: globalThis.devicePixelRatio ?? null,
    }
  }

  undo(): void {
    this.#wraps.undo()
  }

  /** Undefined the first time. One that can't be read counts as changed. */
  async #hasChanged(log: FrameLog, image: string): Promise<boolean | undefined> {
    const { print: old, changesInRow = 0 } = this.#images.get(image) ?? {}
    if (changesInRow >= RESTLESS_CHANGES) return true
    const print = await log.fingerprint(image, old).catch(() => undefined)
    const isSame = old?.rough === print?.rough && (old?.exact ?? print?.exact) === print?.exact
    const hasChanged = !print || (old && !isSame)
    this.#images.set(image, { print, changesInRow: hasChanged ? changesInRow + 1 : 0 })
    return hasChanged
  }

  /** A widget may have a loop of its own. The one that draws begins in the same function as the draws. */
  #asker(): Caller[] {
    const startOf = (callers: Caller[]) => {
      const { script, functionStart } = callers.at(-1) ?? {}
      return JSON.stringify([script, functionStart])
    }
    return this.#askers.find((each) => startOf(each) === startOf(this.#drawer)) ?? this.#drawer
  }
}

/** Those that the GPU writes and a draw samples. */
function sampledImages({ steps }: Flow): string[] {
  const sampled = new Set(steps.flatMap(({ kind, reads }) => (kind === 'draw' ? reads : [])))
  const written = steps.flatMap(({ kind, writes }) =>
    kind === 'upload' || kind === 'mipmaps' ? [] : writes.map(({ image }) => image),
  )
  return [...new Set(written)]
    .filter((image) => image !== resourceOf(image) && sampled.has(resourceOf(image)))
    .slice(0, MAX_IMAGES)
}

function writersOf({ steps }: Flow, resource: string): FlowStep[] {
  return steps.filter(({ writes }) => writes.some(({ image }) => resourceOf(image) === resource))
}
