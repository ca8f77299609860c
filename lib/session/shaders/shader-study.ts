// Measures the functions, loops and statements of one shader, from the top down, by running each twice.

import { type FrameShader, fixedBy } from '../../model/edits.js'
import { textKey } from '../../model/splices.js'
import { type Estimate, scaledBy } from '../../model/why.js'
import type { MappedRuns } from '../../page/replay/run-counts.js'
import { Attribution } from '../../shaders/attribution.js'
import { CostModel } from '../../shaders/costs.js'
import { counting } from '../../shaders/counting.js'
import { anotherCopy, doubled } from '../../shaders/doubling.js'
import type { Program, Statement } from '../../shaders/program.js'
import type { Site } from '../../shaders/sites.js'
import { faultOf, NoReplay, type RemoteFrame } from '../replay/remote-frame.js'
import type { Wait } from '../why/study-scopes.js'
import { type Reading, VariantTimer } from './variant-timer.js'

/** Of the whole shader. A site that is expected to take less is not measured. */
const LEAST_SHARE = { function: 0.03, loop: 0.03, statement: 0.06 }
/** Beside a function or a loop that is as slow. */
const STATEMENT_WORTH = 0.15
/** A shader with fewer operations has nothing to split. */
const LEAST_COST = 100
const MOST_SITES = { all: 40, statement: 8 }
/** They share the replays that they are compared with. */
const BATCH_SITES = 4
/** These are measured even if the usual time is up. */
const FIRST_BATCHES = 2
/** Of the scope: enough to lead the search, and what the time that is left then aims for. */
const MARGINS = { rough: 0.06, fine: 0.02 }
const MOST_REFINED = 8
/** A function that does nothing but one call or loop has that one's time. */
const WHOLE_SHARE = 0.98
const COUNTING_PASSES = { first: 2, last: 2 }
/** A scope that saves less than this share of its shader's time hides other work, which is then done instead. */
const LEAST_SAVED_SHARE = 0.6

export interface Measurement {
  site: Site
  /** Of the frame. */
  share: number
  interval: [number, number]
}

export interface Deadlines {
  usualMs: number
  mostMs: number
}

/** `ownShare` is the part of the added time that is the site's, and not that of our additions. */
type Doubling = Reading & { text: string; ownShare: number }

export class ShaderStudy {
  /** By the statements of their sites. The entry point's is the first. */
  readonly measurements = new Map<Statement, Measurement>()
  readonly counts = new Map<Statement, MappedRuns>()
  /** Sites whose doubling changed the picture, or was refused. */
  readonly discarded: Site[] = []
  readonly timer: VariantTimer
  model: CostModel
  /** Of the frame. */
  scopeShare = 0
  /** Otherwise it can't be run twice, and its time is that of its parts. */
  isWholeMeasured = false
  /** Some sites that may matter were not reached. */
  isCutShort = false
  readonly #frame: RemoteFrame
  readonly #wait: Wait
  readonly #tried = new Set<Statement>()
  readonly #doublings = new Map<Site, Doubling>()
  #leftOut!: Reading

  /** `keys` are those of the parts whose shader is studied. */
  constructor(
    readonly shader: FrameShader,
    readonly program: Program,
    keys: string[],
    frame: RemoteFrame,
    wait: Wait,
  ) {
    const [{ stage, source }, { text }] = [shader, program]
    this.timer = new VariantTimer(frame, wait, {
      kind: 'swapShader',
      keys,
      stage,
      sourceKey: textKey(source),
      text,
    })
    this.model = new CostModel(program)
    this.#frame = frame
    this.#wait = wait
  }

  /** Of the frame. */
  wholeShare(): number {
    return this.measurements.get(this.program.entry.body)?.share ?? 0
  }

  /** Measures all of it, beside the scope of `scopeKeys`. `bound` is the most that it can take, in shares of the frame. */
  async begin(scopeKeys: string[], bound: Estimate, endMs: number): Promise<void> {
    const [{ site }] = this.model.nodes
    if (this.model.costOf(site) < LEAST_COST) return
    if (!(await this.timer.drawsTheSame(this.program.text)))
      throw new NoReplay("our copy of it doesn't draw the same")
    this.scopeShare = bound.ms
    this.measurements.set(site.statement, { site, share: bound.ms, interval: bound.interval })
    this.#leftOut = { edit: { variant: 'leftOut', keys: scopeKeys } }
    await this.timer.chooseBaseline(bound.ms * MARGINS.rough, endMs)
    const doublings = await this.#prepare([site])
    await this.#time([this.#leftOut, ...doublings], MARGINS.rough, endMs)
    this.isWholeMeasured = doublings[0]?.saved !== undefined
  }

  async run(
    { usualMs, mostMs }: Deadlines,
    isMapped: boolean,
    progress: (sites: number) => void,
  ): Promise<void> {
    const byCost = this.model.nodes
      .slice(1)
      .sort((a, b) => b.total - a.total)
      .map(({ site }) => site)
    // The turns of loops are what the guesses lack most.
    const loopsFirst = ['loop', 'function'].flatMap((kind) =>
      byCost.filter((site) => site.kind === kind),
    )
    await this.#count(loopsFirst, COUNTING_PASSES.first, isMapped)
    for (let batches = 0; ; batches++) {
      const sites = this.#nextSites()
      this.isCutShort = sites.some(({ kind }) => kind !== 'statement')
      if (sites.length === 0 || performance.now() > (batches < FIRST_BATCHES ? mostMs : usualMs))
        break
      progress(this.measurements.size)
      await this.#time(await this.#prepare(sites), MARGINS.rough, usualMs)
    }
    if (performance.now() < usualMs) await this.#refine(usualMs)
    const [whole, ...parts] = this.measurements.values()
    if (!this.isWholeMeasured) {
      whole.share -= Math.max(this.attribution().restOf(this.model.nodes[0]), 0)
      whole.interval = [whole.share, whole.interval[1]]
    }
    const uncounted = parts
      .sort((a, b) => b.share - a.share)
      .map(({ site }) => site)
      .filter(({ kind, statement }) => kind !== 'statement' && !this.counts.has(statement))
    if (performance.now() < mostMs) await this.#count(uncounted, COUNTING_PASSES.last, isMapped)
  }

  /** In shares of the frame. */
  attribution(): Attribution {
    const shares = [...this.measurements].map(
      ([key, { share }]) => [key, Math.max(share, 0)] as const,
    )
    return new Attribution(this.model, new Map(shares))
  }

  #nextSites(): Site[] {
    this.#passOnWholes()
    const measured = [...this.measurements.values()]
    const hasRoom = ({ kind }: Site) =>
      kind !== 'statement' ||
      measured.filter(({ site }) => site.kind === kind).length < MOST_SITES.statement
    // A statement's time is that of its calls too, which is known.
    const isAboutItself = (site: Site) =>
      site.kind !== 'statement' || site.statement.cost >= this.model.costOf(site) / 2
    const worthOf = ([{ kind }, share]: [Site, number]) =>
      share * (kind === 'statement' ? STATEMENT_WORTH : 1)
    const open = [...this.attribution().expectedShares()]
      .filter(([site, share]) => share >= this.wholeShare() * LEAST_SHARE[site.kind])
      .sort((a, b) => worthOf(b) - worthOf(a))
      .map(([site]) => site)
      .filter((site) => !this.#tried.has(site.statement) && hasRoom(site) && isAboutItself(site))
    const isWhole = (site: Site) => open.some((other) => this.#wholeOf(other) === site.statement)
    return open
      .filter((site) => !isWhole(site))
      .slice(0, Math.min(BATCH_SITES, MOST_SITES.all - measured.length))
  }

  #passOnWholes(): void {
    for (const { site } of this.model.nodes) {
      const [outer, inner] = [this.measurements.get(site.statement), this.#wholeOf(site)]
      if (outer && inner && !this.#tried.has(inner))
        this.measurements.set(inner, { ...outer, site: this.model.nodeOf(inner)!.site })
    }
  }

  /** The loop or function that is all of a site's work and has no other caller, by exact counts. */
  #wholeOf({ statement }: Site): Statement | undefined {
    if (statement === this.program.entry.body && !this.isWholeMeasured) return undefined
    const node = this.model.nodeOf(statement)
    const [inner] =
      [...(node?.children ?? [])].find(
        ([child, share]) => share > WHOLE_SHARE && child.total >= node!.total * WHOLE_SHARE,
      ) ?? []
    return inner && this.counts.has(inner.site.statement) ? inner.site.statement : undefined
  }

  /** Gives the variants that can be timed. */
  async #prepare(sites: Site[]): Promise<Doubling[]> {
    for (const site of sites) {
      this.#tried.add(site.statement)
      const [variant, cost] = [doubled(this.program, site), this.model.costOf(site)]
      // What we add to a site this small would be most of what is measured.
      if (!variant || cost < variant.overhead) continue
      const edit = fixedBy([this.timer.swapTo(variant.text)])
      if (await this.timer.drawsTheSame(variant.text))
        this.#doublings.set(site, {
          edit,
          text: variant.text,
          ownShare: cost / (cost + variant.overhead),
        })
      else this.discarded.push(site)
    }
    return sites.flatMap((site) => this.#doublings.get(site) ?? [])
  }

  /** Times the largest again, each as a fresh program. */
  async #refine(endMs: number): Promise<void> {
    const largest = [...this.#doublings]
      .flatMap(([{ kind }, each]) => (kind !== 'statement' && each.saved ? each : []))
      .sort((a, b) => a.saved!.ms - b.saved!.ms)
    const again: Doubling[] = []
    for (const each of largest.slice(0, MOST_REFINED)) {
      const text = anotherCopy(each.text)
      if (performance.now() < endMs && (await this.timer.drawsTheSame(text)))
        again.push(Object.assign(each, { edit: fixedBy([this.timer.swapTo(text)]) }))
    }
    await this.#time(again, MARGINS.fine, endMs)
  }

  async #time(readings: Reading[], margin: number, endMs: number): Promise<void> {
    await this.timer.time(readings, this.scopeShare * margin, endMs)
    const savedShare = this.#leftOut.saved?.ms ?? 0
    for (const [site, { saved, ownShare }] of this.#doublings) {
      if (!saved) continue
      const { ms: share, interval } = scaledBy(saved, -ownShare)
      this.measurements.set(site.statement, { site, share, interval: [interval[1], interval[0]] })
    }
    // Code that is twice as long may take more than twice the time.
    const [whole] = this.measurements.values()
    if (savedShare >= whole.share * LEAST_SAVED_SHARE)
      whole.share = Math.min(whole.share, savedShare)
    this.scopeShare = Math.max(savedShare, whole.share)
    this.#passOnWholes()
  }

  async #count(sites: Site[], passes: number, isMapped: boolean): Promise<void> {
    const counters = this.program.language.countersPerPixel
    // A pass has room for few, and so more are worth it.
    const most = this.program.stage === 'fragment' ? passes * Math.max(counters, 4) : 0
    for (let at = 0; at < Math.min(sites.length, most); at += counters) {
      const some = sites.slice(at, at + counters)
      const swap = this.timer.swapTo(counting(this.program, some))
      const runs = await this.#wait(this.#frame.countRuns({ swap, counters }, isMapped)).catch(
        faultOf,
      )
      if (typeof runs === 'string' || runs.length === 0) break
      some.forEach(({ statement }, index) => this.counts.set(statement, runs[index]))
    }
    this.model = new CostModel(
      this.program,
      new Map([...this.counts].map(([key, { mean }]) => [key, mean])),
    )
  }
}
