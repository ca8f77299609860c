// Chooses the slowest shaders of a context, splits each, and offers cheaper forms of them as fixes.

import { scopeWords } from '../../analysis/why/words.js'
import { runInSlices } from '../../api/run-in-slices.js'
import { type FrameShader, isWithin, type ShaderStage } from '../../model/edits.js'
import { sum } from '../../model/statistics.js'
import type { Estimate, Experimented, ScopeWhy } from '../../model/why.js'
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
/** A scope may draw with several. The slowest of so many is split. */
const MAX_RIVALS = 4
/** Of a shader's time, for its split. The rest is for its fixes. */
const SPLIT_TIME_SHARE = 0.75

/** A stage of a scope, or of one material in a WebGPU pass. */
interface SlowShader {
  scope: ScopeWhy
  material?: string
  stage: ShaderStage
  /** What skipping it saved. `isExact` says that this is the shader alone. */
  saved: Estimate
  isExact: boolean
}

/** Adds to the recording's `why`, and to its fixes. */
export async function splitShaders(
  search: FixSearch,
  limits: TimeLimits,
  progress: (text: string) => void,
): Promise<void> {
  const { recording } = search.watch.frozen
  const why = recording.facts!.why!
  const slowest = why.scopes
    .map((scope) => slowShaderOf(scope, recording.overlaps))
    .filter(({ saved }) => saved.interval[0] > 0 && saved.ms >= why.frameMs * LEAST_SHADER_SHARE)
    .sort((a, b) => b.saved.ms - a.saved.ms)
    .slice(0, MAX_SHADERS)
  const [usualEndMs, mostEndMs] = [limits.usualMs, limits.mostMs].map(
    (ms) => performance.now() + ms,
  )
  const proofs = new Map<string, Proof>()
  for (const [at, slow] of slowest.entries()) {
    const nowMs = performance.now()
    if (at > 0 && nowMs > usualEndMs) break
    const share = slow.saved.ms / sum(slowest.slice(at).map(({ saved }) => saved.ms))
    const forMs = (usualEndMs - nowMs) * share
    const note = (clause: string) =>
      why.notes.push(`In the shader of "${scopeWords(slow.scope)}", ${clause}.`)
    try {
      const deadlines = { usualMs: nowMs + forMs * SPLIT_TIME_SHARE, mostMs: mostEndMs }
      const study = await split(search, slow, deadlines, progress)
      if (!study) continue
      doubtsOf(study, slow.isExact ? slow.saved.ms / slow.scope.saved.ms : undefined).forEach(note)
      progress('Trying cheaper shaders')
      const trials = new CheaperTrials(
        study,
        search.watch,
        slow.scope.path,
        slow.scope.shader!.written!,
      )
      // Two scopes may have one shader.
      for (const proof of search.isComplete ? await trials.run(nowMs + forMs) : []) {
        const [{ start }] = proof.steps.flatMap((step) =>
          step.kind === 'swapShader' ? step.splices! : [],
        )
        proofs.set(`${start} ${study.shader.source}`, proof)
      }
    } catch (error) {
      const reason = error instanceof UnreadShader ? error.message : faultOf(error)
      why.notes.push(
        `The shader of "${scopeWords(slow.scope)}" was not split by function, as ${reason}.`,
      )
    }
  }
  await search.addTrades([...proofs.values()], limits.usualMs * (1 - SPLIT_TIME_SHARE))
}

function slowShaderOf(scope: ScopeWhy, isWebGPU: boolean): SlowShader {
  const [material] = scope.materials ?? []
  const { saved, parts }: Experimented = material ?? scope
  const { geometry, vertexShader, fragments = saved, overdraw } = parts
  const common = { scope, material: material?.name }
  if (!geometry)
    return { ...common, stage: isWebGPU ? 'compute' : 'fragment', saved, isExact: false }
  const lessMs = Math.max(overdraw?.ms ?? 0, 0)
  const shading: Estimate = {
    ms: fragments.ms - lessMs,
    interval: [fragments.interval[0] - lessMs, fragments.interval[1] - lessMs],
  }
  return vertexShader && vertexShader.ms > shading.ms
    ? { ...common, stage: 'vertex', saved: vertexShader, isExact: true }
    : { ...common, stage: 'fragment', saved: shading, isExact: overdraw !== undefined }
}

/** Undefined if the scope has no such shader. What has been measured is saved even if this throws. */
async function split(
  search: FixSearch,
  { scope, material, stage, saved }: SlowShader,
  deadlines: Deadlines,
  progress: (text: string) => void,
): Promise<ShaderStudy | undefined> {
  const { frozen, wait } = search.watch
  const { frame, context, recording } = frozen
  const { why, engines = [], pictures } = recording.facts!
  progress(`Splitting the shader of ${scopeWords(scope)}`)
  const pagePath = context.paths!.toPage(scope.path)!
  const parts = (await wait(frame.freeze([pagePath]))).filter(({ path }) =>
    isWithin(path, pagePath),
  )
  const keys = parts.flatMap((part) => (!material || part.material === material ? part.key : []))
  const all = await wait(frame.shaders(keys))
  if (all.length === 0) throw new NoReplay('it was made before the profiler came')
  // A material whose saving was too small to split may be no compute work.
  const ofStage = (wanted: ShaderStage) => all.filter((shader) => shader.stage === wanted)
  const rivals = ofStage(stage === 'compute' && ofStage(stage).length === 0 ? 'fragment' : stage)

  const [share, low, high] = [saved.ms, ...saved.interval].map((ms) => ms / why!.frameMs)
  const begin = async (shader: FrameShader) => {
    const study = new ShaderStudy(shader, await runInSlices(readShader(shader)), keys, frame, wait)
    await study.begin(
      parts.map(({ key }) => key),
      { ms: share, interval: [low, high] },
      deadlines.usualMs,
    )
    return study
  }
  const studies: ShaderStudy[] = []
  for (const shader of rivals
    .sort((a, b) => b.source.length - a.source.length)
    .slice(0, MAX_RIVALS))
    studies.push(await begin(shader))
  const [study] = studies.sort((a, b) => b.wholeShare() - a.wholeShare())
  if (!study) return undefined
  if (study.wholeShare() <= 0) throw new NoReplay('running it twice added no time')
  try {
    await study.run(deadlines, pictures !== undefined, (sites) =>
      progress(`Splitting the shader of ${scopeWords(scope)}: ${sites} measured`),
    )
  } finally {
    scope.shader = {
      ...toSplit(study, context.code.findShaderLines(study.shader.source), engines),
      material,
    }
  }
  pictures?.scopes.push(
    ...heatMapsOf(study, scope.path).filter(({ image }) => search.takesRoom([image])),
  )
  return study
}
