// Follows each program from its shaders' compiling to its first draw. Compiling and linking return at
// once, and the wait lands on whichever call first needs the result, so all of those are timed.

import { findCallers } from '../hooks/callers.js'
import type { CallHook, CallTable } from '../hooks/calls.js'
import type { GlPrograms } from './state/programs.js'
import { spell } from '../../model/made-up-names.js'
import type { LoggedCause } from '../../model/stall-log.js'
import { COMPILES } from '../../model/stalls.js'
import type { RecorderObserver } from '../../core/recorder/observer.js'
import type { GL } from '../../core/timers/gl-context.js'
import { ownCalls } from '../../core/timers/own-calls.js'
import type { EngineNames } from '../scopes/engine-names.js'
import { findDeclarations } from '../scopes/declarations.js'
import { definedName } from './names/defined-names.js'
import { labelOf } from './names/labels.js'
import { STACK_DEPTH } from '../scopes/places.js'
import type { OpenStallRows } from '../scopes/work.js'
import type { StallWriter } from '../stalls/stall-writer.js'
import { Variants } from './variants.js'

const COMPLETION_STATUS_KHR = 0x91b1
const LOADING_FRAMES = 5
/** A page that has drawn more frames than this since a link is not held up by it. */
const FRAMES_AFTER_LINK = 4
const SHADER_WAITS = ['compileShader', 'getShaderParameter', 'getShaderInfoLog']
const PROGRAM_WAITS = [
  'getProgramParameter',
  'getProgramInfoLog',
  'validateProgram',
  'useProgram',
  'getAttribLocation',
  'getUniformLocation',
  'getUniformBlockIndex',
  'getUniformIndices',
  'getActiveAttrib',
  'getActiveUniform',
  'getActiveUniforms',
]

/** A shader that is yet to be linked. */
interface Unlinked {
  startMs: number
  ms: number
}

/** A program that is yet to draw. */
export interface Undrawn {
  cause: LoggedCause | undefined
  longestMs: number
  /** The frames that had ended when the page first waited for it. Later calls are no part of compiling. */
  awaitedAt?: number
}

export function compileCalls(): CallTable<GlCompiles> {
  const row = (
    call: string,
    end: 'afterShaderCall' | 'afterProgramCall',
  ): [string, CallHook<GlCompiles>] => [
    call,
    {
      before: (compiles, args) => compiles.begin(call, args[0], args[1]),
      after: (compiles, args) => compiles[end](call, args[0]),
    },
  ]
  return Object.fromEntries([
    ...SHADER_WAITS.map((call) => row(call, 'afterShaderCall')),
    ...['linkProgram', ...PROGRAM_WAITS].map((call) => row(call, 'afterProgramCall')),
  ])
}

export class GlCompiles implements RecorderObserver {
  /** The running call is being timed as part of compiling. */
  isTiming = false
  readonly #gl: GL
  readonly #programs: GlPrograms
  readonly #stalls: StallWriter
  readonly #engine: EngineNames
  readonly #rows: () => OpenStallRows
  readonly #clock = performance
  readonly #variants = new Variants()
  readonly #unlinked = new WeakMap<WebGLShader, Unlinked>()
  readonly #undrawn = new WeakMap<WebGLProgram, Undrawn>()
  /** The latest to be linked, until the page has waited for anything. */
  #newest: Undrawn | undefined
  #linkedAt = 0
  #linksSinceWait = 0
  #frames = 0
  #startMs = 0

  constructor(
    gl: GL,
    programs: GlPrograms,
    stalls: StallWriter,
    engine: EngineNames,
    rows: () => OpenStallRows,
  ) {
    this.#gl = ownCalls(gl)
    this.#programs = programs
    this.#stalls = stalls
    this.#engine = engine
    this.#rows = rows
  }

  afterFrame(): void {
    this.#frames++
  }

  /** A page's first frames are all first draws, and may be the only ones. */
  isPastLoading(): boolean {
    return this.#frames >= LOADING_FRAMES
  }

  begin(call: string, object: object | null, parameter: unknown): void {
    // Before the call, or a timer that counts idle time would bill the wait to what was drawn last.
    this.isTiming =
      this.#isCompiling(call, object, parameter) && this.#rows().openStallRow(COMPILES)
    if (this.isTiming) this.#startMs = this.#clock.now()
  }

  afterShaderCall(_: string, shader: WebGLShader): void {
    if (!this.isTiming) return
    const ms = this.#endTiming()
    const unlinked = this.#unlinked.get(shader) ?? { startMs: this.#startMs, ms: 0 }
    unlinked.ms += ms
    this.#unlinked.set(shader, unlinked)
  }

  afterProgramCall(call: string, program: WebGLProgram): void {
    const ms = this.isTiming ? this.#endTiming() : undefined
    if (call === 'linkProgram') this.#afterLink(program)
    if (ms === undefined) return
    const undrawn = this.#undrawn.get(program)!
    if (call !== 'linkProgram') this.#noteAwaited(undrawn)
    this.#addWait(undrawn, call, this.#startMs, ms)
  }

  /** A round trip that follows a link waits for that too. Returns whether this one is billed to it. */
  claimWait(call: string, startMs: number, ms: number): boolean {
    const undrawn = this.#newest
    if (!undrawn?.cause || this.#frames - this.#linkedAt > FRAMES_AFTER_LINK) return false
    this.#noteAwaited(undrawn)
    this.#addWait(undrawn, call, startMs, ms)
    return true
  }

  /** Whether the program is about to draw for the first time since it was linked. Ask once for each draw. */
  takeFirstDraw(program: WebGLProgram | null): Undrawn | undefined {
    const undrawn = this.#undrawn.get(program!)
    if (!undrawn) return undefined
    this.#undrawn.delete(program!)
    if (undrawn === this.#newest) this.#newest = undefined
    return undrawn
  }

  /** Call once the first draw's scopes are open. `path` is the scope that its later draws will have. */
  noteFirstDraw(undrawn: Undrawn, subject: string, firstPath: string[], path: string[]): void {
    const origins = this.#engine.drawOrigins()
    const parts = { kind: 'compile', subject, firstPath, path, origins } as const
    // A program that was linked before the recording began has only this cost in it.
    const cause = undrawn.cause
      ? this.#stalls.revise({ ...undrawn.cause, ...parts })
      : this.#stalls.newCause(parts)
    const stall = this.#stalls.add(cause, this.#clock.now(), 0)
    if (stall) stall.isFirstDraw = true
  }

  #isCompiling(call: string, object: object | null, parameter: unknown): boolean {
    if (!object || parameter === COMPLETION_STATUS_KHR) return false
    if (call === 'compileShader' || call === 'linkProgram' || this.#unlinked.has(object))
      return true
    const undrawn = this.#undrawn.get(object)
    return undrawn?.cause !== undefined && (undrawn.awaitedAt ?? this.#frames) === this.#frames
  }

  #endTiming(): number {
    const nowMs = this.#clock.now()
    this.isTiming = false
    this.#rows().noteStallRowEnd(nowMs)
    return nowMs - this.#startMs
  }

  #afterLink(program: WebGLProgram): void {
    this.#linkedAt = this.#frames
    const relinked = this.#undrawn.get(program)
    if (relinked?.cause) {
      // As after setting its attributes' locations. It is still one program.
      relinked.awaitedAt = undefined
      this.#newest = relinked
      return
    }
    // Even while stopped, since the next program may be a variant of this one.
    const differences = this.#variants.add(this.#programs.read(program))
    const parts = { kind: 'compile', subject: '', ...(differences && { differences }) } as const
    const cause = this.#stalls.isRecording()
      ? this.#stalls.newCause(
          { ...parts, subject: this.#subjectOf(program) },
          findCallers(STACK_DEPTH),
        )
      : undefined
    const undrawn = (this.#newest = { cause, longestMs: 0 })
    this.#undrawn.set(program, undrawn)
    this.#linksSinceWait++
    for (const shader of this.#gl.getAttachedShaders(program) ?? []) {
      const unlinked = this.#unlinked.get(shader)
      this.#unlinked.delete(shader)
      if (unlinked) this.#addWait(undrawn, 'compileShader', unlinked.startMs, unlinked.ms)
    }
  }

  /** Until it draws, when its row's name is known. */
  #subjectOf(program: WebGLProgram): string {
    const stages = this.#programs.stagesOf(program)
    const given = labelOf(program) ?? this.#engine.subject() ?? definedName(stages, 'SHADER_NAME')
    if (given) return given
    const type = definedName(stages, 'SHADER_TYPE')
    const { uniforms } = findDeclarations(stages.map(({ source }) => source).reverse())
    return type ?? spell({ base: 'shader', traits: uniforms })
  }

  #noteAwaited(undrawn: Undrawn): void {
    if (undrawn.awaitedAt !== undefined) return
    undrawn.awaitedAt = this.#frames
    if (this.#linksSinceWait === 1 && undrawn === this.#newest && undrawn.cause) {
      undrawn.cause = this.#stalls.revise({ ...undrawn.cause, isLinkedAlone: true })
    }
    this.#newest = undefined
    this.#linksSinceWait = 0
  }

  #addWait(undrawn: Undrawn, call: string, startMs: number, ms: number): void {
    this.#stalls.add(undrawn.cause, startMs, ms)
    if (!undrawn.cause || ms <= Math.max(undrawn.longestMs, 1)) return
    undrawn.longestMs = ms
    undrawn.cause = this.#stalls.revise({ ...undrawn.cause, call })
  }
}
