// Makes the steps of a fix on a frame's calls.

import { culledKeys, type FixStep, type Reordering } from '../../../model/edits.js'
import { CannotReplay } from '../frame.js'
import { reordered } from '../sweeps.js'
import { targetChanges } from '../target-changes.js'
import type { Call } from './calls.js'
import type { GlEditor } from './editor.js'
import type { GlFrameLog } from './log.js'
import { type OtherCanvas, OtherTargets } from './other-targets.js'
import { type Guarded, retargeted } from './retarget.js'

export interface Edited extends Partial<Guarded> {
  calls: Call[]
  canvas?: OtherCanvas
  /** It counts on targets holding what the page's frame left there. */
  needsResults?: boolean
  dispose?(): void
}

/** `blind` are the draws that touch no pixel, if that is known. Null if it changes no call. */
export function fixed(
  log: GlFrameLog,
  steps: FixStep[],
  blind: Set<Call> | undefined,
  editor: GlEditor,
): Edited | null {
  const { workspace } = log
  const isDropped = (call: Call, step: FixStep) => {
    const { work, effect } = call
    if (step.kind === 'keep') return effect?.written.some((id) => step.resources.includes(id))
    if (step.kind === 'cull' && !blind) throw new CannotReplay('the page has drawn another frame')
    if (step.kind === 'cull') return blind!.has(call) && step.keys.includes(work!.key)
    return (
      step.kind === 'leaveOut' &&
      work &&
      [work.key, effect?.turn].some((key) => step.keys.includes(key!))
    )
  }
  let calls = log.calls.filter((call) => !steps.some((step) => isDropped(call, step)))
  for (const step of steps) if (step.kind === 'reorder') calls = inOrder(log, calls, step)
  const culled = culledKeys(steps)
  if (culled.length > 0) calls = editor.withCulling(calls, culled) ?? calls

  const levels = steps.flatMap((step) => (step.kind === 'dropLevels' ? levelSetter(log, step) : []))
  const changes = targetChanges(steps)
  const isSame =
    calls.length === log.calls.length && calls.every((call, at) => call === log.calls[at])
  if (isSame && levels.length + changes.size === 0) {
    const swapped = editor.withShaders(calls, steps)
    return swapped && { calls: swapped }
  }
  const targets = new OtherTargets(workspace, log.glFlow, changes, log.reserve)
  try {
    const guarded = workspace.use(() => retargeted(workspace, targets, calls))
    return {
      calls: editor.withShaders(guarded.calls, steps) ?? guarded.calls,
      enter: () => (levels.forEach((set) => set(true)), guarded.enter()),
      leave: () => (guarded.leave(), levels.forEach((set) => set(false))),
      canvas: targets.canvas,
      needsResults: steps.some(({ kind }) => kind === 'keep'),
      dispose: () => targets.dispose(),
    }
  } catch (error) {
    targets.dispose()
    throw error
  }
}

export function inOrder({ start }: GlFrameLog, calls: Call[], order: Reordering): Call[] {
  return reordered(calls, order, {
    // An upload to a texture is not made twice, like any work.
    keyOf: ({ work, texture }) => work?.key ?? (texture && ''),
    isMovable: ({ effect }) => Boolean(effect?.isOpaque),
    rewind: start.calls(),
  })
}

/** Throws unless the frame samples that texture, from its first level. */
function levelSetter(
  { workspace, glFlow, calls }: GlFrameLog,
  { resource, levels }: Extract<FixStep, { kind: 'dropLevels' }>,
): (isDropped: boolean) => void {
  const { gl, context } = workspace
  const texture = glFlow.objects.get(resource)
  const use = calls
    .flatMap(({ work }) => work?.state?.textures ?? [])
    .find((each) => each.texture === texture)
  const kind = use && gl[use.uniform.sampler!.target]
  const bound = <Result>(work: () => Result) => {
    const theirs = context.surfaces.textureAt(kind!)
    gl.bindTexture(kind!, texture!)
    const result = work()
    gl.bindTexture(kind!, theirs)
    return result
  }
  if (!kind || bound(() => gl.getTexParameter(kind, gl.TEXTURE_BASE_LEVEL)) !== 0)
    throw new CannotReplay("it doesn't sample that texture from its top level")
  return (isDropped) =>
    bound(() => gl.texParameteri(kind, gl.TEXTURE_BASE_LEVEL, isDropped ? levels : 0))
}
