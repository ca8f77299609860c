// Gives recordings their fixes: the waste in their frames, and under `why`, trades and a plan.

import { LEAST_TRADE_SHARE, SAVING_WORTH_FINDING } from '../../analysis/thresholds.js'
import { isSettled } from '../../analysis/why/experiment.js'
import { frameGpuMsOf } from '../../analysis/why/own-time.js'
import { formatAmount } from '../../analysis/why/words.js'
import { type FixStep, fixedBy, NO_FRAME } from '../../model/edits.js'
import { type Fixes, MAX_FIXES } from '../../model/fixes.js'
import { type Image, LATE_PICTURE_CHARACTERS } from '../../model/pictures.js'
import { sum } from '../../model/statistics.js'
import type { Estimate, Why } from '../../model/why.js'
import type { Frozen } from '../pictures/take-pictures.js'
import { faultOf, NoReplay } from '../replay/remote-frame.js'
import type { Wait } from '../why/study-scopes.js'
import { type Timed, timeEdits } from '../why/time-edits.js'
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

export interface FixSearch {
  /** For all contexts. What is suspected by then is still proven. */
  limitMs: number
  /** For all contexts. Proofs that would end later are not begun. */
  mostMs: number
  triesTrades: boolean
}

export type PageTrades = Pick<Why, 'resolution' | 'antialiasing'>

/** Gives what was found of each context as a whole. It never rejects for a fault of the page's. */
export async function findFixes(
  contexts: Frozen[],
  { limitMs, mostMs, triesTrades }: FixSearch,
  wait: Wait,
): Promise<Map<Frozen, PageTrades>> {
  const found = new Map<Frozen, PageTrades>()
  let roomCharacters = LATE_PICTURE_CHARACTERS
  const takesRoom = (images: Image[]) =>
    (roomCharacters -= sum(images.map(({ base64 }) => base64.length))) >= 0
  for (const frozen of contexts) {
    const limits = { limitMs: limitMs / contexts.length, mostMs: mostMs / contexts.length }
    const search = new Search(new Watch(frozen, wait), limits, takesRoom)
    const trades = await search.run(triesTrades).catch((error) => {
      const fault = faultOf(error)
      const reason = fault === NO_FRAME ? 'the page drew nothing after the recording' : fault
      frozen.recording.facts!.fixes = {
        frames: 0,
        items: [],
        notes: [`No waste was looked for, as ${reason}.`],
      }
      return {}
    })
    found.set(frozen, trades)
  }
  return found
}

type Limits = Pick<FixSearch, 'limitMs' | 'mostMs'>

class Search {
  readonly #watch: Watch
  readonly #startMs = performance.now()
  readonly #limits: Limits
  readonly #takesRoom: (images: Image[]) => boolean
  readonly #hasTime = () => performance.now() < this.#endMs(TIME_SHARES.timing)

  constructor(watch: Watch, limits: Limits, takesRoom: (images: Image[]) => boolean) {
    this.#watch = watch
    this.#limits = limits
    this.#takesRoom = takesRoom
  }

  async run(triesTrades: boolean): Promise<PageTrades> {
    const watch = this.#watch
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
      triesTrades && fits('smaller targets') ? await this.#tryTrades(trials, waste) : { trades: [] }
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
    const kept = tried.filter(isKept).sort(largestFirst).slice(0, MAX_FIXES)
    const fixes: Fixes = (facts.fixes = {
      frames: watch.frames(),
      frameMs: frameMs || undefined,
      items: kept.map(({ fix }) => fix),
      notes: untried.length > 0 ? [`Not tried: ${untried.join(', ')}, as ${this.#tooSlow()}.`] : [],
    })

    if (pictures) {
      pictures.fixes = kept.flatMap(({ pictures: shown }, fix) =>
        shown && this.#takesRoom(Object.values(shown)) ? { fix, ...shown } : [],
      )
      for (const { pass, map } of shadings)
        if (map && this.#takesRoom([map.image]))
          pictures.scopes.push({ path: watch.pathOf(pass), kind: 'overdraw', ...map })
    }
    const found = { resolution: asTrade(ratio), antialiasing: asTrade(samples) } as PageTrades
    if (triesTrades)
      await this.#plan(fixes, kept).catch((error) =>
        fixes.notes.push(`No plan was made, as ${faultOf(error)}.`),
      )
    for (const { fix } of kept) if (!saves(fix.saved, 0)) delete fix.saved
    return found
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
    const none = await trials.noSamples()
    const samples =
      none &&
      (fewer.find(({ steps }) => JSON.stringify(steps) === JSON.stringify(none.steps)) ??
        known(none))
    const hasRatio = waste.some(({ fix }) => fix.kind === 'pixel-ratio')
    return {
      trades: [...(hasRatio ? [] : ratios), ...fewer, ...smaller],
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
    const { frozen, wait } = this.#watch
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
        frozen.frame.tryFix({ steps, shownScale: shownScaleOf(this.#watch) }),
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
    // The machine's speed may have drifted since the fixes were timed.
    const scaled = (ms: number) => (ms * fixes.frameMs!) / frameMs
    stages.forEach(({ proofs, picture }, at) => {
      const saved = estimateIn(savings[at])
      const barMs =
        fixes.plan && !isSame(proofs.at(-1)!)
          ? fixes.frameMs! * SAVING_WORTH_FINDING.share
          : -Infinity
      if (!saves(saved, 0) || scaled(saved!.ms) - (fixes.plan?.saved.ms ?? 0) < barMs) return
      const interval = saved!.interval.map(scaled) as Estimate['interval']
      fixes.plan = {
        steps: proofs.map((each) => kept.indexOf(each)),
        saved: { ms: scaled(saved!.ms), interval },
        picture,
      }
    })
  }

  #time(fixes: FixStep[][], timeShare: number): Promise<Timed> {
    const { frozen, wait } = this.#watch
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
    const stageMs = STAGE_REPLAYS * frameGpuMsOf(this.#watch.report)
    return performance.now() + stageMs < this.#startMs + this.#limits.mostMs
  }

  #tooSlow(): string {
    const frameMs = formatAmount(frameGpuMsOf(this.#watch.report))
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
