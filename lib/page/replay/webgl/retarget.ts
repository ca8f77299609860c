// Sends a frame's work to other targets, with its viewports, blits and size uniforms scaled to fit.

import type { Args } from '../../hooks/calls.js'
import { type Size, scaled } from '../images/raster.js'
import { type Call, callOn, play } from './calls.js'
import type { OtherTargets } from './other-targets.js'
import type { GlTarget } from './target.js'
import { activeUniforms, listOf, setUniform } from './uniforms.js'
import type { GlWorkspace } from './workspace.js'

/** These would act on our framebuffer, or undo our scaling. Our own steps have no name. */
const ENDS_RUN = /[fF]ramebuffer|^(drawBuffers|readBuffer|viewport|scissor|readPixels|copyTex|$)/
const VECTOR_CALL = /^uniform[234]fv?$/
const ROUNDING = 1e-5

/** Calls, with what must be done ahead of them, and undone whatever happens. */
export interface Guarded {
  calls: Call[]
  enter(): void
  leave(): void
}

/** Call it inside the workspace's `use`. */
export function retargeted(workspace: GlWorkspace, targets: OtherTargets, all: Call[]): Guarded {
  const calls = withoutResolves(all, targets)
  const drawn = new Set(
    calls.flatMap(({ work, effect }) => [work?.target ?? [], effect?.source ?? []].flat()),
  )
  const changed = [...drawn].filter((target) => targets.changeOf(target))
  for (const target of changed) targets.framebufferFor(target)
  const uniforms = new SizeUniforms(workspace, targets, changed, calls)
  const textureFor = new Map([...targets.textures].map(([own, { texture }]) => [own, texture]))
  const ownFor = new Map([...textureFor].map(([own, texture]) => [texture, own]))
  const kinds = new Set([...targets.textures.values()].map(({ kind }) => kind))
  const mapped = calls.map((call) => {
    const texture = call.name === 'bindTexture' && textureFor.get(call.args[1])
    return texture ? { ...call, args: [call.args[0], texture] } : uniforms.translate(call)
  })
  return {
    calls: withTargets(workspace, targets, mapped),
    enter: () => (swapOnUnits(workspace, kinds, textureFor), uniforms.set(true)),
    leave() {
      targets.canvas?.resolve()
      swapOnUnits(workspace, kinds, ownFor)
      uniforms.set(false)
    },
  }
}

/** With no samples, an app draws straight to the texture, unless it also samples that as it draws. */
export function withoutResolves(calls: Call[], targets: OtherTargets): Call[] {
  const sources = new Set(calls.flatMap(({ effect }) => effect?.source ?? []))
  const needless = [...sources].flatMap((source) => {
    const blits = calls.filter(({ effect }) => effect?.source === source)
    const destination = blits[0].work!.target!
    const texture = destination.colours[0]?.object
    const isNeeded = ({ work, effect }: Call) =>
      effect?.source === source
        ? work!.target!.colours[0]?.object !== texture
        : work?.target === source && work.state?.textures.some((use) => use.texture === texture)
    return !calls.some(isNeeded) && targets.drawsStraight(source, destination) ? blits : []
  })
  return calls.filter((call) => !needless.includes(call))
}

function withTargets(workspace: GlWorkspace, targets: OtherTargets, calls: Call[]): Call[] {
  const { drawTarget, readTarget, context } = workspace
  const to = (name: string, ...args: Args) => callOn(context.gl, name, ...args)
  const fitted = (target: GlTarget | undefined, values: number[]) => {
    const size = target && scaled(target, targets.changeOf(target)?.scale ?? 1)
    const factors = size ? [size.width / target.width, size.height / target.height] : [1, 1]
    return values.map((value, at) => Math.round(value * factors[at % 2]))
  }
  const edited: Call[] = []
  let leaving: Call[] | undefined
  for (const call of calls) {
    const { work, effect, name, args } = call
    if (leaving && ENDS_RUN.test(name)) edited.push(...leaving.splice(0))
    if (!leaving?.length && work?.target && effect?.state && targets.changeOf(work.target)) {
      const { viewport, scissorBox } = effect.state
      edited.push(
        to('bindFramebuffer', drawTarget, targets.framebufferFor(work.target)),
        to('viewport', ...fitted(work.target, viewport)),
        to('scissor', ...fitted(work.target, scissorBox)),
      )
      leaving = [
        to('bindFramebuffer', drawTarget, work.target.framebuffer),
        to('viewport', ...viewport),
        to('scissor', ...scissorBox),
      ]
    }
    const source = effect?.source
    if (!source) {
      edited.push(call)
      continue
    }
    const boxes = [...fitted(source, args.slice(0, 4)), ...fitted(work!.target, args.slice(4, 8))]
    const read = targets.changeOf(source) ? targets.framebufferFor(source) : source.framebuffer
    edited.push(
      to('bindFramebuffer', readTarget, read),
      { ...call, args: [...boxes, ...args.slice(8)] },
      to('bindFramebuffer', readTarget, source.framebuffer),
    )
  }
  return [...edited, ...(leaving ?? [])]
}

/** For the textures that the frame finds bound, or leaves so. */
function swapOnUnits(
  { gl, context }: GlWorkspace,
  kinds: Set<number>,
  others: Map<object, object>,
): void {
  if (kinds.size === 0) return
  const active = gl.getParameter(gl.ACTIVE_TEXTURE)
  for (let unit = context.unitCount(); unit-- > 0;) {
    gl.activeTexture(gl.TEXTURE0 + unit)
    for (const kind of kinds) {
      const other = others.get(context.surfaces.textureAt(kind)!)
      if (other) gl.bindTexture(kind, other)
    }
  }
  gl.activeTexture(active)
}

/** A pair of values that is the size of a target, or of its pixel, is taken to follow that size. */
class SizeUniforms {
  readonly #workspace: GlWorkspace
  readonly #sizes: [from: Size, to: Size][]
  /** Those that draw to one of the targets, or sample one. */
  readonly #programs = new Set<WebGLProgram | null | undefined>()
  readonly #settings = { ours: [] as Call[], theirs: [] as Call[] }

  constructor(workspace: GlWorkspace, targets: OtherTargets, changed: GlTarget[], calls: Call[]) {
    const { gl, context } = (this.#workspace = workspace)
    const resized = changed.filter((target) => targets.changeOf(target)!.scale !== 1)
    this.#sizes = resized.map((target) => [target, scaled(target, targets.changeOf(target)!.scale)])
    for (const { work } of resized.length > 0 ? calls : []) {
      const { program, textures = [] } = work?.state ?? {}
      const samples = textures.some(({ texture }) => targets.textures.has(texture!))
      if (program && (samples || resized.includes(work!.target!))) this.#programs.add(program)
    }
    for (const program of this.#programs as Set<WebGLProgram>) {
      for (const { location, setter } of activeUniforms(gl, program)) {
        const values = VECTOR_CALL.test(setter) ? listOf(gl.getUniform(program, location)) : []
        const fitted = this.#fitted(values)
        if (!fitted) continue
        const use = callOn(context.gl, 'useProgram', program)
        this.#settings.ours.push(use, setUniform(context.gl, program, location, setter, fitted))
        this.#settings.theirs.push(use, setUniform(context.gl, program, location, setter, values))
      }
    }
  }

  translate(call: Call): Call {
    const { name, args, program } = call
    if (!VECTOR_CALL.test(name) || !this.#programs.has(program)) return call
    const isList = name.endsWith('v')
    const fitted = this.#fitted(isList ? listOf(args[1]) : args.slice(1))
    return fitted ? { ...call, args: [args[0], ...(isList ? [fitted] : fitted)] } : call
  }

  /** Engines don't set again what they believe is there. */
  set(isOurs: boolean): void {
    const { gl } = this.#workspace
    const calls = this.#settings[isOurs ? 'ours' : 'theirs']
    if (calls.length === 0) return
    const program = gl.getParameter(gl.CURRENT_PROGRAM)
    play(calls)
    gl.useProgram(program)
  }

  /** Undefined if it holds no such pair. */
  #fitted(values: number[]): number[] | undefined {
    const isNear = (value: number, wanted: number) => Math.abs(value / wanted - 1) < ROUNDING
    let fitted: number[] | undefined
    for (let at = 0; at + 1 < values.length && values.length <= 4; at += 2) {
      for (const power of [1, -1]) {
        const [, to] =
          this.#sizes.find(
            ([{ width, height }]) =>
              isNear(values[at], width ** power) && isNear(values[at + 1], height ** power),
          ) ?? []
        if (to) (fitted ??= [...values]).splice(at, 2, to.width ** power, to.height ** power)
      }
    }
    return fitted
  }
}
