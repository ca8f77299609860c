// Gives recordings their fixes: the waste in their frames, and under `why`, trades and a plan.

import { LEAST_TRADE_SHARE, SAVING_WORTH_FINDING } from '../../analysis/thresholds.js'
import { isSettled } from '../../analysis/why/experiment.js'
import { frameGpuMsOf } from '../../analysis/why/own-time.js'
import { formatAmount } from '../../analysis/why/words.js'
import { type FixStep, fixedBy, NO_FRAME } from '../../model/edits.js'
import { type Fixes, MAX_FIXES } from '../../model/fixes.js'
import { type Image, LATE_PICTURE_CHARACTERS } from '../../model/pictures.js'
import { sum } from '../../model/statistics.js'
import { type Estimate, scaledBy, type Why } from '../../model/why.js'
import type { Frozen } from '../pictures/take-pictures.js'
import { faultOf, NoReplay } from '../replay/remote-frame.js'
import type { Wait } from '../why/study-scopes.js'
import { type Timed, timeEdits } from '../why/time-edits.js'
import { findBackFaces } from './back-faces.js'
import { findBetterOrders } from './better-orders.js'
import { findWaste } from './find-waste.js'
import type { Proof } from './proof.js'
import { takeTraffic } from './take-traffic.js'
import { shownScaleOf, TargetTrials } from './try-targets.js'
import { Watch } from './watch.js'

/** Of the time, by when the frames have been looked at, and by when the fixes have been timed. */
const TIME_SHARES = { looking: 0.6, timing: 0.8 }
/** A saving that may be worth a finding gets so many rounds, to tell it from noise. */
const ROUNDS_IF_UNSURE = 16
const MAX_PLAN_STEPS = 5
/** A stage of the search takes about so many replays, and is begun only if those fit the most time. */
const STAGE_REPLAYS = 30

export interface FixOrders {
  /** For all contexts. What is suspected by then is still proven. */
  limitMs: number
  /** For all contexts. Proofs that would end later are not begun. */
  mostMs: number
  triesTrades: boolean
}

export type PageTrades = Pick<Why, 'resolution' | 'antialiasing'>

/** It never rejects for a fault of the page's. */
export async function findFixes(
  contexts: Frozen[],
  { limitMs, mostMs, triesTrades }: FixOrders,
  wait: Wait,
): Promise<Map<Frozen, FixSearch>> {
  const searches = new Map<Frozen, FixSearch>()
  let roomCharacters = LATE_PICTURE_CHARACTERS
  const takesRoom = (images: Image[]) =>
    (roomCharacters -= sum(images.map(({ base64 }) => base64.length))) >= 0
  for (const frozen of contexts) {
    const limits = { limitMs: limitMs / contexts.length, mostMs: mostMs / contexts.length }
    const search = new FixSearch(new Watch(frozen, wait), limits, takesRoom)
    searches.set(frozen, search)
    await search.run(triesTrades).catch((error) => {
      const fault = faultOf(error)
      const reason = fault === NO_FRAME ? 'the page drew nothing after the recording' : fault
      frozen.recording.facts!.fixes = {
        frames: 0,
        items: [],
        notes: [`No waste was looked for, as ${reason}.`],
      }
    })
  }
  return searches
}

type Limits = Pick<FixOrders, 'limitMs' | 'mostMs'>

export class FixSearch {
  /** What was found of the context as a whole. */
  pageTrades: PageTrades = {}
  /** Its frames have been looked at, so more trades can be added. */
  isComplete = false
  #startMs = performance.now()
  #limits: Limits
  #kept: Proof[] = []
  readonly #pictured = new Set<Proof>()
  readonly #hasTime = () => performance.now() < this.#endMs(TIME_SHARES.timing)

  constructor(
    readonly watch: Watch,
    limits: Limits,
    readonly takesRoom: (images: Image[]) => boolean,
  ) {
    this.#limits = limits
  }

  async run(triesTrades: boolean): Promise<void> {
    const { watch } = this
    const facts = watch.frozen.recording.facts!
    const { pictures } = facts
    if (!this.#fitsStage()) throw new NoReplay(this.#tooSlow())
    await watch.wait(watch.frozen.frame.freeze())
    const waste = await findWaste(watch, this.#endMs(TIME_SHARES.looking))
    const shadings = await takeTraffic(watch, pictures !== undefined)
    const trials = new TargetTrials(watch, pictures !== undefined)
    const untried: string[] = []
    const fits = (stage: string) => this.#fitsStage() || !untried.push(stage)
    if (fits('draw orders, samples'))
      waste.push(
        ...(await findBetterOrders(watch, shadings, this.#hasTime)),
        ...(await trials.waste()),
      )
    const { trades, ratio, samples } =
      triesTrades && fits('smaller targets, culling')
        ? await this.#tryTrades(trials, waste)
        : { trades: [] }
    const tried = [...waste, ...trades].filter(({ fix }) => fix.picture?.verdict !== 'changed')
    const frameMs = await this.#addSavings([
      ...new Set([...tried, ratio ?? [], samples ?? []].flat()),
    ])
    const isKept = (proof: Proof) => {
      const share = trades.includes(proof) ? LEAST_TRADE_SHARE : SAVING_WORTH_FINDING.share
      return (
        proof.steps.length === 0 || proof.standsAlone || saves(proof.fix.saved, frameMs * share)
      )
    }
    facts.fixes = {
      frames: watch.frames(),
      frameMs: frameMs || undefined,
      items: [],
      notes: untried.length > 0 ? [`Not tried: ${untried.join(', ')}, as ${this.#tooSlow()}.`] : [],
    }
    this.pageTrades = { resolution: asTrade(ratio), antialiasing: asTrade(samples) } as PageTrades
    await this.#keep(tried.filter(isKept), triesTrades)
    for (const { pass, map } of shadings)
      if (pictures && map && this.takesRoom([map.image]))
        pictures.scopes.push({ path: watch.pathOf(pass), kind: 'overdraw', ...map })
    this.isComplete = true
  }

  /** For those that later experiments find. They get a time of their own, and the plan is made again. */
  async addTrades(trades: Proof[], limitMs: number): Promise<void> {
    if (trades.length === 0) return
    const fixes = this.watch.frozen.recording.facts!.fixes!
    ;[this.#startMs, this.#limits] = [performance.now(), { limitMs, mostMs: limitMs }]
    const frameMs = await this.#addSavings(trades).catch(faultOf)
    if (typeof frameMs === 'string')
      return void fixes.notes.push(`Cheaper shaders were not timed, as ${frameMs}.`)
    const kept = trades.filter(({ fix }) => saves(fix.saved, frameMs * LEAST_TRADE_SHARE))
    fixes.frameMs ??= frameMs
    for (const { fix } of kept) fix.saved = scaledBy(fix.saved!, fixes.frameMs / frameMs)
    if (kept.length > 0) await this.#keep(kept, true)
  }

  async #keep(proofs: Proof[], isPlanned: boolean): Promise<void> {
    const { fixes, pictures } = this.watch.frozen.recording.facts!
    const kept = (this.#kept = [...this.#kept, ...proofs].sort(largestFirst).slice(0, MAX_FIXES))
    Object.assign(fixes!, { items: kept.map(({ fix }) => fix), plan: undefined })
    const shownScale = shownScaleOf(this.watch)
    this.watch.frozen.fixOrders = kept.map(({ steps }) => ({ steps, shownScale }))
    for (const proof of kept.filter((each) => proofs.includes(each))) {
      if (proof.pictures && this.takesRoom(Object.values(proof.pictures))) this.#pictured.add(proof)
      if (!saves(proof.fix.saved, 0)) delete proof.fix.saved
    }
    if (pictures)
      pictures.fixes = kept.flatMap((proof, fix) =>
        this.#pictured.has(proof) ? { fix, ...proof.pictures! } : [],
      )
    if (isPlanned)
      await this.#plan(fixes!, kept).catch((error) =>
        fixes!.notes.push(`No plan was made, as ${faultOf(error)}.`),
      )
  }

  /** `ratio` and `samples` are the usual step down and no samples anywhere, whatever those do to the picture. */
  async #tryTrades(
    trials: TargetTrials,
    waste: Proof[],
  ): Promise<{ trades: Proof[]; ratio?: Proof; samples?: Proof }> {
    const resourcesOf = (kind: FixStep['kind']) =>
      waste.flatMap(({ steps }) =>
        steps.flatMap((step) => (step.kind === kind && 'resources' in step ? step.resources : [])),
      )
    const known = (proof: Proof) =>
      waste.find(({ steps }) => JSON.stringify(steps) === JSON.stringify(proof.steps)) ?? proof
    const ratios = (await trials.lowerRatios()).map(known)
    const fewer = await trials.fewerSamples(
      new Set([...resourcesOf('keep'), ...resourcesOf('dropSamples')]),
    )
    const smaller = await trials.smallerTargets(new Set(resourcesOf('keep')), this.#hasTime)
    const culled = await findBackFaces(
      this.watch,
      trials,
      waste.flatMap(({ steps }) => steps),
      this.#hasTime,
    )
    const none = await trials.noSamples()
    const samples =
      none &&
      (fewer.find(({ steps }) => JSON.stringify(steps) === JSON.stringify(none.steps)) ??
        known(none))
    const hasRatio = waste.some(({ fix }) => fix.kind === 'pixel-ratio')
    return {
      trades: [...(hasRatio ? [] : ratios), ...fewer, ...smaller, ...culled],
      ratio: ratios[0],
      samples,
    }
  }

  /** Gives the time of the unaltered frame, or NaN if there was nothing to time. */
  async #addSavings(proofs: Proof[]): Promise<number> {
    const timed = proofs.filter(({ steps }) => steps.length > 0)
    const { frameMs, savings } = await this.#time(
      timed.map(({ steps }) => steps),
      TIME_SHARES.timing,
    )
    timed.forEach(({ fix }, at) => (fix.saved = estimateIn(savings[at])))
    return frameMs
  }

  /** Waste goes first. A trade is added if the picture stays close, and it still saves something beside the others. */
  async #plan(fixes: Fixes, kept: Proof[]): Promise<void> {
    const { frozen, wait } = this.watch
    const isSame = ({ fix }: Proof) => Number(fix.picture!.verdict === 'same')
    const stages: {
      proofs: Proof[]
      steps: FixStep[]
      picture: NonNullable<Fixes['plan']>['picture']
    }[] = []
    const savers = kept.filter(({ fix }) =>
      saves(fix.saved, fixes.frameMs! * SAVING_WORTH_FINDING.share),
    )
    for (const proof of savers.sort((a, b) => isSame(b) - isSame(a)).slice(0, MAX_PLAN_STEPS)) {
      const proofs = [...(stages.at(-1)?.proofs ?? []), proof]
      const steps = proofs.flatMap((each) => each.steps)
      const outcome = await wait(
        frozen.frame.tryFix({ steps, shownScale: shownScaleOf(this.watch) }),
      ).catch(faultOf)
      if (typeof outcome !== 'string' && outcome.picture.verdict !== 'changed')
        stages.push({ proofs, steps, picture: outcome.picture })
    }
    if (stages.length === 0) return
    const timed =
      stages.length > 1
        ? await this.#time(
            stages.map(({ steps }) => steps),
            1,
          )
        : undefined
    const { frameMs = fixes.frameMs!, savings = [stages[0].proofs[0].fix.saved!] } = timed ?? {}
    stages.forEach(({ proofs, picture }, at) => {
      const timed = estimateIn(savings[at])
      // The machine's speed may have drifted since the fixes were timed.
      const saved = timed && scaledBy(timed, fixes.frameMs! / frameMs)
      const barMs =
        fixes.plan && !isSame(proofs.at(-1)!)
          ? fixes.frameMs! * SAVING_WORTH_FINDING.share
          : -Infinity
      if (!saves(saved, 0) || saved!.ms - (fixes.plan?.saved.ms ?? 0) < barMs) return
      fixes.plan = { steps: proofs.map((each) => kept.indexOf(each)), saved: saved!, picture }
    })
  }

  #time(fixes: FixStep[][], timeShare: number): Promise<Timed> {
    const { frozen, wait } = this.watch
    return timeEdits(frozen.frame, fixes.map(fixedBy), wait, (saved, { frameMs, rounds }) => {
      const barMs = frameMs * SAVING_WORTH_FINDING.share
      const isUnsure = saved.ms >= barMs && saved.interval[0] <= 0
      if (isUnsure && rounds < ROUNDS_IF_UNSURE) return true
      return (
        performance.now() < this.#endMs(timeShare) &&
        saved.interval[1] >= barMs &&
        !isSettled(saved, frameMs)
      )
    })
  }

  #endMs(share: number): number {
    return this.#startMs + this.#limits.limitMs * share
  }

  #fitsStage(): boolean {
    const stageMs = STAGE_REPLAYS * frameGpuMsOf(this.watch.report)
    return performance.now() + stageMs < this.#startMs + this.#limits.mostMs
  }

  #tooSlow(): string {
    const frameMs = formatAmount(frameGpuMsOf(this.watch.report))
    return `a frame of ${frameMs} ms leaves no time. Try a smaller --viewport`
  }
}

function saves(saved: Estimate | undefined, leastMs: number): boolean {
  return saved !== undefined && saved.interval[0] > 0 && saved.ms >= leastMs
}

function estimateIn(saving: Timed['savings'][number]): Estimate | undefined {
  return typeof saving === 'object' ? (saving ?? undefined) : undefined
}

function largestFirst({ fix: a }: Proof, { fix: b }: Proof): number {
  return (b.saved?.ms ?? 0) - (a.saved?.ms ?? 0) || (b.bytes ?? 0) - (a.bytes ?? 0)
}

function asTrade(proof: Proof | undefined): PageTrades[keyof PageTrades] {
  if (!proof?.fix.saved) return undefined
  const { fix } = proof
  const ratios = fix.kind === 'pixel-ratio' && { from: fix.from, to: fix.to }
  return { ...ratios, saved: fix.saved!, picture: fix.picture }
}
