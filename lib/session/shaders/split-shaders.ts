// Chooses the slowest shaders of a context, splits each, and offers cheaper forms of them as fixes.

import { withShaderTime } from '../../analysis/why/cause.js'
import { scopeWords } from '../../analysis/why/words.js'
import { runInSlices } from '../../api/run-in-slices.js'
import { type FrameShader, isWithin } from '../../model/edits.js'
import { sum } from '../../model/statistics.js'
import { type Estimate, type Experimented, scaledBy, type ScopeWhy } from '../../model/why.js'
import { UnreadShader } from '../../shaders/program.js'
import { readShader } from '../../shaders/read.js'
import type { FixSearch } from '../fixes/find-fixes.js'
import type { Proof } from '../fixes/proof.js'
import { faultOf, NoReplay } from '../replay/remote-frame.js'
import type { TimeLimits } from '../why/study-scopes.js'
import { type Deadlines, ShaderStudy } from './shader-study.js'
import { doubtsOf, heatMapsOf, toSplit } from './to-split.js'
import { CheaperTrials } from './try-cheaper.js'

/** Of the frame. */
const LEAST_SHADER_SHARE = 0.15
const MAX_SHADERS = 3
/** A scope may draw with several, each of two stages. The slowest of so many is split. */
const MAX_RIVALS = 4
/** Measuring a shader as a whole takes so many replays, and can't be cut short. */
const FIRST_REPLAYS = 30
/** Of a shader's time, for its split. The rest is for its fixes. */
const SPLIT_TIME_SHARE = 0.75

/** Adds to the recording's `why`, and to its fixes. */
export async function splitShaders(
  search: FixSearch,
  limits: TimeLimits,
  progress: (text: string) => void,
): Promise<void> {
  const why = search.watch.frozen.recording.facts!.why!
  const savedMs = (scope: ScopeWhy) => slowestPartOf(scope).saved.ms
  const slowest = why.scopes
    .filter((scope) => isSlow(slowestPartOf(scope).saved, why.frameMs))
    .sort((a, b) => savedMs(b) - savedMs(a))
    .slice(0, MAX_SHADERS)
  const [usualEndMs, mostEndMs] = [limits.usualMs, limits.mostMs].map(
    (ms) => performance.now() + ms,
  )
  /** By what they change, as two scopes may have one shader. */
  const proofs = new Map<string, Proof>()
  for (const [at, scope] of slowest.entries()) {
    const nowMs = performance.now()
    const name = scopeWords(scope)
    const forMs = ((usualEndMs - nowMs) * savedMs(scope)) / sum(slowest.slice(at).map(savedMs))
    try {
      if (at > 0 && forMs <= 0) throw new NoReplay('no time was left')
      progress(`Splitting the shader of ${name}`)
      const deadlines = { usualMs: nowMs + forMs * SPLIT_TIME_SHARE, mostMs: mostEndMs }
      const study = await slowestShader(search, scope, deadlines)
      if (!study) continue
      await split(search, scope, study, deadlines, (sites) =>
        progress(`Splitting the shader of ${name}: ${sites} measured`),
      )
      if (!search.isComplete) continue
      progress(`Trying cheaper forms of the shader of ${name}`)
      const trials = new CheaperTrials(study, search.watch, scope.path, scope.shader!.written!)
      for (const proof of await trials.run(nowMs + forMs)) {
        const starts = proof.steps.map(
          (step) => step.kind === 'swapShader' && step.splices![0].start,
        )
        proofs.set(`${starts} ${study.shader.source}`, proof)
      }
    } catch (error) {
      const reason = error instanceof UnreadShader ? error.message : faultOf(error)
      why.notes.push(`The shader of "${name}" was not split by function, as ${reason}.`)
    }
  }
  await search.addTrades([...proofs.values()], limits.usualMs * (1 - SPLIT_TIME_SHARE))
}

/** A WebGPU pass goes by its slowest material. */
function slowestPartOf(scope: ScopeWhy): Experimented & { name?: string } {
  return scope.materials?.[0] ?? scope
}

function isSlow({ ms, interval: [low] }: Estimate, frameMs: number): boolean {
  return low > 0 && ms >= frameMs * LEAST_SHADER_SHARE
}

/** Runs each of its shaders twice that could be slow. Undefined if none is. */
async function slowestShader(
  { watch: { frozen, wait } }: FixSearch,
  scope: ScopeWhy,
  { usualMs, mostMs }: Deadlines,
): Promise<ShaderStudy | undefined> {
  const { frame, context, recording } = frozen
  const { frameMs } = recording.facts!.why!
  const { name: material, saved, parts } = slowestPartOf(scope)
  const pagePath = context.paths!.toPage(scope.path)!
  const ofScope = (await wait(frame.freeze([pagePath]))).filter(({ path }) =>
    isWithin(path, pagePath),
  )
  const keys = ofScope.flatMap((part) => (!material || part.material === material ? part.key : []))
  const shaders = await wait(frame.shaders(keys))
  if (shaders.length === 0) throw new NoReplay('it was made before the profiler came')

  /** The most that its stage can take. */
  const boundOf = ({ stage }: FrameShader) =>
    (stage === 'vertex' ? parts.geometry : stage === 'fragment' ? parts.fragments : undefined) ??
    saved
  const rivals = shaders
    .filter((shader) => isSlow(boundOf(shader), frameMs))
    .sort((a, b) => boundOf(b).ms - boundOf(a).ms || b.source.length - a.source.length)
  let slowest: ShaderStudy | undefined
  const isWorthSplitting = () => (slowest?.wholeShare() ?? 0) >= LEAST_SHADER_SHARE
  for (const [at, shader] of rivals.slice(0, MAX_RIVALS).entries()) {
    const bound = scaledBy(boundOf(shader), 1 / frameMs)
    if (slowest && slowest.wholeShare() >= Math.min(bound.ms, slowest.scopeShare / 2)) break
    // The first is measured however late it is, as the scope's cause may turn on it.
    if (at > 0 && performance.now() + FIRST_REPLAYS * Math.max(frameMs, saved.ms) > mostMs) {
      if (isWorthSplitting()) break
      throw new NoReplay('no time was left')
    }
    const study = new ShaderStudy(shader, await runInSlices(readShader(shader)), keys, frame, wait)
    await study.begin(
      ofScope.map(({ key }) => key),
      bound,
      usualMs,
    )
    if (study.wholeShare() > (slowest?.wholeShare() ?? 0)) slowest = study
  }
  return isWorthSplitting() ? slowest : undefined
}

/** What has been measured is saved even if this throws. */
async function split(
  search: FixSearch,
  scope: ScopeWhy,
  study: ShaderStudy,
  deadlines: Deadlines,
  progress: (sites: number) => void,
): Promise<void> {
  const { context, recording } = search.watch.frozen
  const { why, engines = [], pictures } = recording.facts!
  const part = slowestPartOf(scope)
  try {
    await study.run(deadlines, pictures !== undefined, progress)
  } finally {
    const written = context.code.findShaderLines(study.shader.source)
    if (study.isWholeMeasured || study.measurements.size > 1)
      scope.shader = { ...toSplit(study, written, engines), material: part.name }
  }
  if (!scope.shader) throw new NoReplay('no part of it can be run twice')
  const { fragments, overdraw } = part.parts
  const skippedMs = study.shader.stage === 'fragment' && overdraw ? fragments!.ms - overdraw.ms : 0
  for (const clause of doubtsOf(study, skippedMs / scope.saved.ms))
    why!.notes.push(`In the shader of "${scopeWords(scope)}", ${clause}.`)
  if (study.isWholeMeasured) {
    const [{ share, interval }] = scope.shader.sites
    const time = scaledBy({ ms: share, interval }, scope.saved.ms)
    for (const each of new Set([part, scope]))
      Object.assign(each, withShaderTime(each, study.shader.stage, time))
  }
  pictures?.scopes.push(
    ...heatMapsOf(study, scope.path).filter(({ image }) => search.takesRoom([image])),
  )
}
