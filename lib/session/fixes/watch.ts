// Looks at one frame after another of a context, and relates them to its recording.

import { type Elsewhere, Needs } from '../../analysis/fixes/needs.js'
import type { Changes } from '../../analysis/fixes/suspects.js'
import { reportOnSaved } from '../../analysis/report-file.js'
import type { Report, ScopeReport } from '../../analysis/report-types.js'
import { NO_FRAME, NOT_DRAWN } from '../../model/edits.js'
import type { Flow, FlowStep } from '../../model/flow.js'
import { FILTERS } from '../../model/made-up-names.js'
import type { Caller } from '../../model/stack.js'
import { COMPILES } from '../../model/stalls.js'
import { sum } from '../../model/statistics.js'
import type { Frozen } from '../pictures/take-pictures.js'
import { isQuiet } from '../progress.js'
import { faultOf } from '../replay/remote-frame.js'
import type { Wait } from '../why/study-scopes.js'

export class Watch {
  readonly report: Report
  readonly ofCanvas: Changes = { changes: 0, comparisons: 0 }
  readonly byImage = new Map<string, Changes>()
  asker: Caller[] = []
  screenRatio: number | null = null
  /** It drew no further frame. */
  isAtRest: boolean
  needs!: Needs
  readonly #flows: Flow[] = []
  readonly #scopes: Map<string, ScopeReport>

  constructor(
    readonly frozen: Frozen,
    readonly wait: Wait,
  ) {
    this.report = reportOnSaved(frozen.recording)
    this.#scopes = new Map(this.report.scopes.map((scope) => [JSON.stringify(scope.path), scope]))
    this.isAtRest = isQuiet(frozen.context)
  }

  frames(): number {
    return this.#flows.length
  }

  /** At the frozen frame the first time, and from then on at the next. Returns whether there was one. */
  async look(): Promise<boolean> {
    const isNext = this.#flows.length > 0
    if (isNext && this.isAtRest) return false
    const look = await this.wait(this.frozen.frame.look(isNext)).catch((error) => {
      if (isNext && [NO_FRAME, NOT_DRAWN].includes(faultOf(error))) return null
      throw error
    })
    this.isAtRest ||= !look
    if (!look) return false
    // The last one comes again, with whatever script has read of it since.
    this.#flows.splice(-1, 1, ...look.flows)
    count(this.ofCanvas, look.hasCanvasChanged)
    for (const [image, hasChanged] of Object.entries(look.changedImages))
      this.byImage.set(image, count(this.byImage.get(image), hasChanged))
    Object.assign(this, { asker: look.asker, screenRatio: look.screenRatio })
    this.needs = new Needs([...this.#flows], this.#elsewhere())
    return true
  }

  /** In the recording. */
  pathOf(pagePath: string[]): string[] {
    return this.frozen.context.paths!.fromPage(pagePath)
  }

  /** That of the last of these that draws. A 2D engine's filters share a pass, so each goes by its own row. */
  passOf(steps: FlowStep[]): string[] {
    const { pass, key } = steps.findLast(({ kind }) => kind === 'draw')!
    return pass.at(-1) === FILTERS ? this.partOf(key).path : this.pathOf(pass)
  }

  /** A WebGPU pass is one scope, and `name` is the material in it. */
  partOf(key: string): { path: string[]; name?: string } {
    const [pagePath, name] = JSON.parse(key)
    return { path: this.pathOf(pagePath), name: name ?? undefined }
  }

  /** Of the recorded frame's time, for the scopes that these are in. */
  shareOf(steps: Pick<FlowStep, 'key'>[]): number {
    const keys = new Set(steps.flatMap(({ key }) => key || []))
    const paths = new Set([...keys].map((key) => JSON.stringify(this.partOf(key).path)))
    return sum([...paths].map((path) => this.#scopes.get(path)?.selfShare ?? 0))
  }

  #elsewhere(): Elsewhere {
    const keys = new Set(this.#flows.flatMap(({ steps }) => steps.flatMap(({ key }) => key || [])))
    const seen = new Set([...keys].map((key) => JSON.stringify(this.partOf(key).path)))
    const { scopes } = this.report
    const parents = new Set(scopes.map(({ path }) => JSON.stringify(path.slice(0, -1))))
    const isUniform = scopes.every(({ path, draws, presence }) => {
      const key = JSON.stringify(path)
      if (!draws || parents.has(key) || path.includes(COMPILES)) return true
      return seen.has(key) && presence === 1 && Number.isInteger(draws)
    })
    return { isUniform, firstFrame: this.frozen.context.facts.warmUp.endFrame || 1 }
  }
}

function count(
  tally: Changes = { changes: 0, comparisons: 0 },
  hasChanged: boolean | null,
): Changes {
  tally.comparisons += Number(hasChanged !== null)
  tally.changes += Number(hasChanged)
  return tally
}
