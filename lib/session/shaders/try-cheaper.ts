// Tries a shader with fewer turns of its slowest loops, and without its slowest calls.

import { LEAST_TRADE_SHARE } from '../../analysis/thresholds.js'
import type { FrameShader } from '../../model/edits.js'
import type { Fault } from '../../model/fixes.js'
import { type WrittenLines, writtenLine } from '../../model/shader-split.js'
import type { Splice } from '../../model/splices.js'
import { type Bound, boundOf, scaledBound } from '../../shaders/bounds.js'
import { areSureToEnd } from '../../shaders/endings.js'
import { lineAt } from '../../shaders/program.js'
import { allStatements, type Site } from '../../shaders/sites.js'
import { stubsOf } from '../../shaders/stubs.js'
import type { Proof } from '../fixes/proof.js'
import { shownScaleOf } from '../fixes/try-targets.js'
import type { Watch } from '../fixes/watch.js'
import { faultOf } from '../replay/remote-frame.js'
import type { ShaderStudy } from './shader-study.js'

const MOST_TRIED = { loop: 3, function: 3 }
/** Each is tried if the one before left the picture close. If the first didn't, `gentle` is. */
const SCALES = { falling: [1 / 2, 1 / 4, 1 / 8], gentle: 3 / 4 }
/** Of the shader. Without a function that is more of it, there is no picture. */
const MOST_STUBBED_SHARE = 0.9

/** Each that it gives leaves the picture the same or close. */
export class CheaperTrials {
  readonly #study: ShaderStudy
  readonly #watch: Watch
  readonly #path: string[]
  readonly #written: WrittenLines[]

  constructor(study: ShaderStudy, watch: Watch, path: string[], written: WrittenLines[]) {
    this.#study = study
    this.#watch = watch
    this.#path = path
    this.#written = written
  }

  async run(endMs: number): Promise<Proof[]> {
    const { program, shader, measurements } = this.#study
    const { needs, frozen, wait } = this.#watch
    // What feeds a later frame, or script, shows in no picture of this one.
    const draws = needs.flows.at(-1)!.steps.filter(({ key }) => shader.keys.includes(key))
    if (draws.length === 0 || !draws.every((step) => needs.isOnlyShown(step))) return []
    const slowest = [...measurements.values()]
      .filter(({ share }) => share >= LEAST_TRADE_SHARE)
      .sort((a, b) => b.share - a.share)
    const others = await wait(frozen.frame.shaders(shader.keys))
    const loops = new Map<string, [Site, Bound]>()
    for (const { site } of slowest) {
      const bound = site.kind === 'loop' && boundOf(program, site.statement)
      const key = JSON.stringify(bound && bound.places)
      if (!bound || loops.has(key) || this.#isShared(others, bound.name)) continue
      if (this.#isEditable(bound.line) && this.#isSafe(site, bound)) loops.set(key, [site, bound])
    }
    const functions = slowest.filter(
      ({ site, share }) =>
        site.kind === 'function' &&
        !this.#isShared(others) &&
        share < this.#study.wholeShare() * MOST_STUBBED_SHARE &&
        this.#isEditable(lineAt(program.text, site.function.nameAt)),
    )
    const trials = [
      ...[...loops.values()].slice(0, MOST_TRIED.loop).map(
        ([site, bound]) =>
          () =>
            this.#fewerTurns(site, bound),
      ),
      ...functions.slice(0, MOST_TRIED.function).map(
        ({ site }) =>
          () =>
            this.#withoutCall(site),
      ),
    ]
    const proofs: (Proof | undefined)[] = []
    for (const trial of trials)
      if (proofs.length === 0 || performance.now() < endMs) proofs.push(await trial())
    return proofs.filter((proof) => proof !== undefined)
  }

  /** An engine's own code is changed by its settings. */
  #isEditable(line: number): boolean {
    const hasEngine = Boolean(this.#watch.frozen.recording.facts!.engines?.length)
    return !hasEngine || writtenLine(this.#written, line) !== undefined
  }

  /** A number in a loop's own head reaches no other loop. */
  #isSafe({ statement }: Site, { kind, places }: Bound): boolean {
    const { program } = this.#study
    return areSureToEnd(program, kind === 'number' ? [statement] : allStatements(program), places)
  }

  /** The user's edit would reach another stage or entry point too, which we don't try. */
  #isShared(others: FrameShader[], name?: string | null): boolean {
    const { program, shader } = this.#study
    const count = (text: string, word: string) =>
      text.split(/\W+/).filter((each) => each === word).length
    const word = name?.split('.').findLast((part) => !/^[xyzwrgba]$/.test(part)) ?? name ?? ''
    const helpers = program.functions.slice(1).map((each) => each.name)
    // Another stage may only declare it.
    return (
      [word, ...helpers].some((each) => each && count(program.otherCode, each) > 0) ||
      others.some(({ source }) => word && source !== shader.source && count(source, word) > 1)
    )
  }

  async #fewerTurns(site: Site, bound: Bound): Promise<Proof | undefined> {
    const { kind, name, value } = bound
    const at = async (scale: number) => {
      const fault = {
        kind: 'loop-count',
        path: this.#path,
        function: site.function.name,
        bound: { kind, name, value },
        scale,
      } as const
      return this.#try(fault, scaledBound(this.#study.program, bound, scale), bound.line)
    }
    let best: Proof | undefined
    for (const scale of SCALES.falling) {
      const proof = await at(scale)
      if (!proof) break
      best = proof
    }
    return best ?? at(SCALES.gentle)
  }

  async #withoutCall({ function: stubbed }: Site): Promise<Proof | undefined> {
    const { program } = this.#study
    for (const { result, splice } of stubsOf(program, stubbed)) {
      const fault = {
        kind: 'shader-call',
        path: this.#path,
        function: stubbed.name,
        result,
      } as const
      const proof = await this.#try(fault, [splice], lineAt(program.text, stubbed.nameAt))
      if (proof) return proof
    }
    return undefined
  }

  async #try(fault: Fault, splices: Splice[], line: number): Promise<Proof | undefined> {
    if (splices.length === 0) return undefined
    const { frozen, wait } = this.#watch
    // An edit to the text reaches every draw that has it.
    const { program, shader } = this.#study
    const steps = [{ ...this.#study.timer.swapTo(program.text), keys: shader.keys, splices }]
    const isPictured = frozen.recording.facts!.pictures !== undefined
    const order = { steps, shownScale: shownScaleOf(this.#watch), isPictured }
    const outcome = await wait(frozen.frame.tryFix(order)).catch(faultOf)
    if (typeof outcome === 'string' || outcome.picture.verdict === 'changed') return undefined
    const place = writtenLine(this.#written, line)
    const stack = place && [{ ...place, function: null }]
    return { fix: { ...fault, stack, picture: outcome.picture }, steps, pictures: outcome.pictures }
  }
}
