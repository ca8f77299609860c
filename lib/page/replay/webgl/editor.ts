// Turns an edit into another list of calls. An alteration stays in place over a run of draws, so that
// it costs next to nothing for each, and is undone ahead of any call that could notice it.

import { type Edit, type FixStep, swappedSource } from '../../../model/edits.js'
import type { Args } from '../../hooks/calls.js'
import { MAX_KEPT_TEXELS, CannotReplay, SHARED_TEXTURE } from '../frame.js'
import { type GlWork, type Call, stepOf, callOn } from './calls.js'
import { countedBatches } from './counted-batches.js'
import type { BoundTexture, DrawState } from './draw-states.js'
import type { FragmentCount } from './fragment-count.js'
import type { GlFrameLog } from './log.js'
import { ProgramTwin, PageProgram, type Stages, stagesOf } from './program-twins.js'
import { skippable, skippableVertices, counting } from './shader-edits.js'
import { makeSmallTexture } from './small-textures.js'
import type { Sampler } from './uniforms.js'
import type { GlWorkspace } from './workspace.js'

interface Alteration {
  /** The calls that would notice it, or spoil it. */
  endsAt: RegExp
  /** Both are empty if there is nothing to alter. */
  of(work: Required<Pick<GlWork, 'state'>> & GlWork): {
    enter: Call[]
    leave: Call[]
    twin?: ProgramTwin
  }
}

/** Undefined for a program that is left alone. */
type SourcesOf = (stages: Stages, key: string) => [vertex: string, fragment: string] | undefined

const NOTHING = { enter: [], leave: [] }
/** A program can't be changed between these and their ends. */
const FEEDBACK_START = /^(begin|resume)TransformFeedback/
const ANY_STATE = /^(?!uniform|bindVertexArray|bindBuffer|buffer|vertexAttrib|\w+TransformFeedback)/

export class GlEditor {
  readonly #log: GlFrameLog
  readonly #workspace: GlWorkspace
  readonly #programs = new Map<WebGLProgram, PageProgram>()
  readonly #twins = new Map<WebGLProgram, Map<string, ProgramTwin>>()
  readonly #smallTextures = new Map<string, WebGLTexture>()

  constructor(log: GlFrameLog) {
    this.#log = log
    this.#workspace = log.workspace
  }

  /** Null if it changes no call. */
  edit({ variant, keys }: Edit): Call[] | null {
    const { calls } = this.#log
    const chosen = new Set(keys)
    if (variant === 'unaltered' || variant === 'fixed') return null
    if (variant === 'leftOut') {
      const kept = calls.filter(({ work }) => !work || !chosen.has(work.key))
      return kept.length < calls.length ? kept : null
    }
    const alterations = {
      scissored: () => this.#scissoring(),
      oneTriangle: () => this.#scissoring(),
      noShader: () => this.#swapping(({ vertex, fragment }) => [vertex, skippable(fragment)], true),
      noVertexShader: () =>
        this.#swapping(({ vertex, fragment }) => [skippableVertices(vertex), fragment]),
      smallTextures: () => this.#shrinking(false),
      emptyTextures: () => this.#shrinking(true),
    }
    const cut = (call: Call) => (chosen.has(call.work?.key ?? '') ? withOneTriangle(call) : call)
    const given = variant === 'oneTriangle' ? calls.map(cut) : calls
    return this.#workspace.use(() => this.#alter(given, chosen, alterations[variant]()))
  }

  /** Makes those of the steps that swap shaders. Null if they change no call. */
  withShaders(calls: Call[], steps: FixStep[]): Call[] | null {
    if (!steps.some(({ kind }) => kind === 'swapShader')) return null
    const keys = new Set(this.#log.parts.keys())
    return this.#workspace.use(() => this.#alter(calls, keys, this.#swappingBy(steps)))
  }

  /** Null if those parts cull their faces already. */
  withCulling(calls: Call[], keys: string[]): Call[] | null {
    const { CULL_FACE, BACK } = this.#workspace.gl
    const set = (name: string, mode: number) => [
      this.#call(name, CULL_FACE),
      this.#call('cullFace', mode),
    ]
    return this.#alter(calls, new Set(keys), {
      endsAt: /^(enable|disable|cullFace)$/,
      of: ({ state: { idleCullMode } }) =>
        idleCullMode === null
          ? NOTHING
          : { enter: set('enable', BACK), leave: set('disable', idleCullMode) },
    })
  }

  /**
   * The draws go to `count`, with the shader that `swap` gives, or else with one that adds up fragments.
   * Gives the calls of each replay that this takes.
   */
  counting(calls: Call[], keys: string[], count: FragmentCount, swap?: FixStep): Call[][] {
    const swapping = swap
      ? this.#swappingBy([swap])
      : this.#swapping(({ vertex, fragment }) => [vertex, counting(fragment)], true)
    const passes = new Map(calls.map(({ work, effect }) => [work?.key, effect?.pass]))
    const hiding = calls.flatMap(({ work }) =>
      work?.state?.testsDepth && work.state.writesDepth && keys.includes(work.key) ? work : [],
    )
    const depthTests = new Map(
      hiding.reverse().map(({ target, state }) => [target, state!.depthTest]),
    )
    const of: Alteration['of'] = (work) => {
      const bind = () =>
        count.bind(work.target!, passes.get(work.key)!, depthTests.get(work.target))
      const { enter, leave, twin } = swapping.of(work)
      if (swap && !twin) return NOTHING
      const unbind = this.#call(
        'bindFramebuffer',
        this.#workspace.drawTarget,
        work.target!.framebuffer,
      )
      return {
        enter: [stepOf(bind), ...enter],
        leave: [...leave, unbind],
        twin,
      }
    }
    const chosen = new Set(keys)
    return this.#workspace.use(() =>
      countedBatches(calls, chosen, this.#vertexReads).flatMap((batch) => {
        const last = calls.findLastIndex(({ work }) => work?.state && batch.has(work.state))
        const needed = calls.filter(({ work }, at) => at <= last || !work)
        const edited = this.#alter(needed, chosen, {
          endsAt: ANY_STATE,
          of: (work) => (batch.has(work.state) ? of(work) : NOTHING),
        })
        return edited ? [edited] : []
      }),
    )
  }

  dispose(): void {
    const { gl } = this.#workspace
    for (const twins of this.#twins.values())
      for (const { program } of twins.values()) gl.deleteProgram(program)
    for (const texture of this.#smallTextures.values()) gl.deleteTexture(texture)
  }

  #alter(calls: Call[], chosen: Set<string>, alteration: Alteration): Call[] | null {
    const { start } = this.#log
    const edited: Call[] = []
    const uniforms = new MissedUniforms(start.calls())
    let open: ReturnType<Alteration['of']> | undefined
    let isAltered = false
    let openKey: string | undefined
    const close = () => {
      if (open) edited.push(...open.leave, ...uniforms.use(undefined))
      open = undefined
    }
    calls.forEach((call, at) => {
      // The program of the next draw has to be in place by then.
      const { work } = FEEDBACK_START.test(call.name)
        ? (calls.find((each, index) => index > at && each.work) ?? call)
        : call
      const isChosen = work?.state !== undefined && chosen.has(work.key)
      if (work ? !isChosen || work.key !== openKey : alteration.endsAt.test(call.name)) close()
      openKey = work?.key ?? openKey
      if (isChosen && !open) {
        open = alteration.of({ ...work, state: work.state! })
        isAltered ||= open.enter.length > 0
        edited.push(...open.enter, ...uniforms.use(open.twin, work.state!.program))
        if (open.enter.length === 0) open = undefined
      }
      edited.push(call.program ? uniforms.set(call) : call)
    })
    close()
    return isAltered ? edited : null
  }

  #scissoring(): Alteration {
    const { SCISSOR_TEST } = this.#workspace.gl
    return {
      endsAt: /^(scissor|enable|disable|viewport)$/,
      of: ({ state: { viewport, scissorBox, isScissored } }) => ({
        // Inside the viewport, or a driver could drop the whole draw.
        enter: [
          this.#call('enable', SCISSOR_TEST),
          this.#call('scissor', Math.max(viewport[0], 0), Math.max(viewport[1], 0), 1, 1),
        ],
        leave: [
          this.#call(isScissored ? 'enable' : 'disable', SCISSOR_TEST),
          this.#call('scissor', ...scissorBox),
        ],
      }),
    }
  }

  #swappingBy(steps: FixStep[]): Alteration {
    return this.#swapping(({ vertex, fragment }, key) => {
      const newVertex = swappedSource(steps, key, 'vertex', vertex)
      const newFragment = swappedSource(steps, key, 'fragment', fragment)
      if (newVertex === undefined && newFragment === undefined) return undefined
      return [newVertex ?? vertex, newFragment ?? fragment]
    })
  }

  /** `dropsDiscards` says that the new fragment shader has none of the old one's. */
  #swapping(sourcesOf: SourcesOf, dropsDiscards: boolean = false): Alteration {
    const known = new Map<WebGLProgram, Map<string, ProgramTwin | undefined>>()
    const of: Alteration['of'] = ({ key, state: { program, isDiscarded, writesDepth } }) => {
      if (!program) return NOTHING
      if (!known.has(program)) known.set(program, new Map())
      const twins = known.get(program)!
      const use = `${isDiscarded} ${key}`
      if (!twins.has(use)) twins.set(use, this.#twinOf(program, key, isDiscarded, sourcesOf))
      const twin = twins.get(use)
      if (!twin) return NOTHING
      // With nothing discarded it would hide what is behind it, and be credited with that saving.
      const keepsDepth = dropsDiscards && this.#programOf(program).discards()
      const mask = (isOn: boolean) => (keepsDepth ? [this.#call('depthMask', isOn)] : [])
      return {
        enter: [this.#call('useProgram', twin.program), ...mask(false)],
        leave: [this.#call('useProgram', program), ...mask(writesDepth)],
        twin,
      }
    }
    return { endsAt: /^(useProgram|depthMask)$/, of }
  }

  /** Undefined if no stage that runs would change. */
  #twinOf(
    program: WebGLProgram,
    key: string,
    isDiscarded: boolean,
    sourcesOf: SourcesOf,
  ): ProgramTwin | undefined {
    const original = stagesOf(this.#workspace, program)
    const sources = sourcesOf(original, key)
    if (!sources || (isDiscarded && sources[0] === original.vertex)) return undefined
    const [vertex, fragment] = sources
    if (!this.#twins.has(program)) this.#twins.set(program, new Map())
    const twins = this.#twins.get(program)!
    const text = vertex + fragment
    if (!twins.has(text))
      twins.set(text, new ProgramTwin(this.#workspace, this.#programOf(program), vertex, fragment))
    return twins.get(text)
  }

  #shrinking(isEmpty: boolean): Alteration {
    const workspace = this.#workspace
    const { gl, context } = workspace
    const isLarge = ({ texture, uniform }: BoundTexture) => {
      const storage = texture && context.surfaces.surfaceOf(texture).storage
      const isTable =
        storage &&
        uniform.sampler!.target === 'TEXTURE_2D' &&
        storage.width * storage.height <= MAX_KEPT_TEXELS
      return texture && !isTable
    }
    const standIn = (sampler: Sampler) => {
      const key = [sampler.target, sampler.texels, isEmpty].join()
      if (!this.#smallTextures.has(key))
        this.#smallTextures.set(key, makeSmallTexture(workspace, sampler, isEmpty))
      return this.#smallTextures.get(key)!
    }
    const bind = (
      { unit, uniform, settings }: BoundTexture,
      texture: WebGLTexture | null,
      isOurs: boolean,
    ) => [
      this.#call('activeTexture', gl.TEXTURE0 + unit),
      this.#call('bindTexture', gl[uniform.sampler!.target], texture),
      ...(settings ? [this.#call('bindSampler', unit, isOurs ? null : settings)] : []),
    ]
    const of: Alteration['of'] = ({ state: { program, textures, activeTexture, isDiscarded } }) => {
      const large = isDiscarded ? [] : textures.filter(isLarge)
      if (large.length === 0) return NOTHING
      const own = this.#programOf(program!)
      const shaded = large.filter(
        ({ uniform }) => !own.uses('vertex', uniform.name) || own.uses('fragment', uniform.name),
      )
      if (shaded.some(({ uniform }) => own.uses('vertex', uniform.name)))
        throw new CannotReplay(SHARED_TEXTURE)
      if (shaded.length === 0) return NOTHING
      return {
        enter: shaded.flatMap((each) => bind(each, standIn(each.uniform.sampler!), true)),
        leave: [
          ...shaded.flatMap((each) => bind(each, each.texture, false)),
          this.#call('activeTexture', activeTexture),
        ],
      }
    }
    return {
      endsAt: /^(useProgram|uniform1i|activeTexture|bind(Texture|Sampler)|tex|compressed)/,
      of,
    }
  }

  #vertexReads = ({ program, textures }: DrawState, resources: Set<string>): boolean =>
    textures.some(
      ({ texture, uniform }) =>
        texture &&
        resources.has(this.#log.glFlow.idOf(texture)) &&
        this.#programOf(program!).uses('vertex', uniform.name),
    )

  #programOf(program: WebGLProgram): PageProgram {
    if (!this.#programs.has(program))
      this.#programs.set(program, new PageProgram(this.#workspace, program, this.#log.uniformNames))
    return this.#programs.get(program)!
  }

  #call(name: string, ...args: Args): Call {
    return callOn(this.#workspace.context.gl, name, ...args)
  }
}

/** Any other draw is batched already. */
function withOneTriangle(call: Call): Call {
  const at = { drawArrays: 2, drawElements: 1, drawRangeElements: 3 }[call.name]
  if (at === undefined) return call
  return {
    ...call,
    args: call.args.map((each, index) => (index === at ? Math.min(each, 3) : each)),
  }
}

/** A program and its twin are each given the uniforms that were set while the other was in use. */
class MissedUniforms {
  /** By program, and then by location, oldest first: the elements of an array may have several. */
  readonly #missedByTwin = new Map<unknown, Map<unknown, Call>>()
  readonly #missedByOriginal = new Map<unknown, Call>()
  #twin: ProgramTwin | undefined

  /** `rewind` sets only those of the page's programs. */
  constructor(rewind: Call[]) {
    for (const call of rewind) if (call.program) this.set(call)
  }

  /** Gives the call to make in its place. */
  set(call: Call): Call {
    if (!this.#missedByTwin.has(call.program)) this.#missedByTwin.set(call.program, new Map())
    const missed = this.#twin ? this.#missedByOriginal : this.#missedByTwin.get(call.program)!
    missed.delete(call.args[0])
    missed.set(call.args[0], call)
    return this.#twin?.translate(call) ?? call
  }

  /** Gives the calls that must follow its `useProgram`. With no twin, it is the page's again. */
  use(twin: ProgramTwin | undefined, program?: WebGLProgram | null): Call[] {
    this.#twin = twin
    const missed = twin ? this.#missedByTwin.get(program) : this.#missedByOriginal
    const calls = [...(missed?.values() ?? [])].map((call) => twin?.translate(call) ?? call)
    missed?.clear()
    return calls
  }
}
