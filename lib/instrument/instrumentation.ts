import { AutoScopes } from '../recorder/auto-scopes.js'
import { Patches, type Around } from '../recorder/patches.js'
import type { Recorder } from '../recorder/recorder.js'
import type { GL } from '../timers/gl-context.js'
import { autoFrames } from './auto-frames.js'
import { EngineNames } from './engine-names.js'
import { ENGINES } from './engines/index.js'
import { programName, targetName } from './gl-names.js'
import { PageQueries } from './page-queries.js'

export const DETAILS = ['pass', 'material', 'draw'] as const
export type Detail = (typeof DETAILS)[number]

const DRAW = /^(multiD|d)raw(Arrays|Elements|Range)/
/** The other calls that make the GPU work: their scope, and whether it lies within the pass. */
const OTHER_WORK: [calls: RegExp, scope: string, isInPass?: true][] = [
  [/^clear(Buffer\w+)?$/, 'clear', true],
  [/^blit/, 'blit', true],
  [/^copy(Tex|Buffer)/, 'copies'],
  [/^(compressedT|t)ex(Sub)?Image|^buffer(Sub)?Data/, 'uploads'],
  [/^generateMipmap/, 'mipmaps'],
  [/^readPixels|^getBufferSubData/, 'read-backs'],
]
const UNIFORM_BUFFER = 0x8a11
const DRAW_FRAMEBUFFER_TARGETS = [0x8d40, 0x8ca9]

const OUTSIDE = 'outside frames'
const UNTIMED_NOTE = "Drivers often don't time clears and uploads."
const SHARED_NOTE = 'Some names come from shaders, and may be shared by several materials.'

/** Opens scopes around the GL calls of one context. */
export class Instrumentation {
  readonly patches = new Patches()
  /** Told of each draw or clear, whether or not the profiler runs. */
  onDraw: (() => void) | undefined
  readonly #gl: GL
  readonly #recorder: Recorder
  readonly #scopes: AutoScopes
  readonly #queries: PageQueries
  readonly #engine = new EngineNames(this.patches)
  readonly #beforeWork: () => void
  /** How many levels of pass, material and draw to open. */
  readonly #levels: number
  readonly #glNames = new WeakMap<object, string>()
  readonly #wanted: string[] = []
  #program: WebGLProgram | null
  #framebuffer: WebGLFramebuffer | null

  constructor(gl: GL, recorder: Recorder, detail: Detail) {
    const { patches } = this
    this.#gl = gl
    this.#recorder = recorder
    this.#levels = Math.min(DETAILS.indexOf(detail) + 1, recorder.settings.level)
    const queries = (this.#queries = new PageQueries(gl, recorder))
    patches.add(() => queries.detach())
    this.#watchTimers()
    this.#scopes = new AutoScopes(recorder, patches)
    this.#beforeWork = autoFrames(recorder, patches)

    this.#program = gl.getParameter(gl.CURRENT_PROGRAM)
    this.#framebuffer = gl.getParameter(gl.FRAMEBUFFER_BINDING)
    patches.replace(gl, 'useProgram', (use) => (program) => use.call(gl, (this.#program = program)))
    patches.replace(gl, 'bindFramebuffer', (bind) => (target, framebuffer) => {
      if (DRAW_FRAMEBUFFER_TARGETS.includes(target)) this.#framebuffer = framebuffer
      bind.call(gl, target, framebuffer)
    })
    this.#watchCalls(gl)
    this.#watchExtensions()
    const onRestored = () => {
      this.#program = this.#framebuffer = null
      queries.afterContextLoss()
      this.#watchExtensions()
    }
    gl.canvas?.addEventListener?.('webglcontextrestored', onRestored, true)
    patches.add(() => gl.canvas?.removeEventListener?.('webglcontextrestored', onRestored, true))
  }

  /** Takes names from this engine from now on. Returns which it is, if any adapter could hook it. */
  useEngine(engine: object): string | undefined {
    return ENGINES.find(([, adapter]) => adapter(engine, this.#engine))?.[0]
  }

  /** The profiler's own GL calls go through our wrappers too, and must be told from the page's. */
  #watchTimers(): void {
    const recorder = this.#recorder
    const queries = this.#queries
    const asOurs: Around = (call, args) => {
      queries.ownCalls++
      try {
        return call(...args)
      } finally {
        queries.ownCalls--
      }
    }
    // These wrappers go when the recording does, so they are never undone.
    const watchSession = () => {
      const { timer, writer, ledger } = recorder.session!
      const patches = new Patches()
      for (const method of ['cut', 'finish', 'collect']) patches.wrap(timer, method, asOurs)
      patches.wrap(timer, 'finish', (call) => (call(), queries.afterStop()))
      patches.wrap(timer, 'abandon', (call, args) => (call(...args), queries.giveUp()))
      // Idle time is then left blank, even if no animation frame ever comes.
      writer.hasFrames = true
      ledger.notes.add(UNTIMED_NOTE)
    }
    this.patches.wrap(recorder, 'start', (call, args) => {
      asOurs(() => (recorder.writer || queries.takeOver(), call(...args)), [])
      watchSession()
    })
    if (recorder.writer) watchSession()
  }

  #watchExtensions(): void {
    for (const name of this.#gl.getSupportedExtensions() ?? []) {
      if (/instanced|multi_draw|timer_query$/.test(name))
        this.#watchCalls(this.#gl.getExtension(name))
    }
  }

  #watchCalls(owner: object): void {
    this.#queries.watch(owner)
    for (const name in owner) {
      const other = OTHER_WORK.find(([calls]) => calls.test(name))
      if (!other && !DRAW.test(name)) continue
      this.patches.replace(owner, name, (original) => (...args) => {
        if ((!other || other[2]) && this.#queries.ownCalls === 0) this.onDraw?.()
        if (!other) this.#beforeDraw(name)
        // Filling a uniform buffer is part of a draw's set-up. A scope would double the switches.
        else if (args[0] !== UNIFORM_BUFFER && this.#isRecording()) {
          if (other[2]) this.#show(2, this.#passName(false), other[1])
          else this.#show(1, other[1])
        }
        return original.apply(owner, args)
      })
    }
  }

  #isRecording(): boolean {
    if (this.#queries.ownCalls > 0) return false
    this.#beforeWork()
    return this.#recorder.writer !== null
  }

  #beforeDraw(call: string): void {
    const engine = this.#engine
    if (this.#isRecording()) {
      const material = this.#levels > 1 ? engine.material || this.#programName() : ''
      this.#show(3, this.#passName(true), material, engine.object || call)
      const { marks } = this.#recorder.session!
      marks.draws[(marks.end - 1) & marks.mask]++
    }
    if (engine.isForNextDraw) engine.set()
  }

  /** Switches the timer only if the path has changed, or if each draw is to have a scope. */
  #show(levels: number, first: string, second?: string, third?: string): void {
    const { path } = this.#scopes
    const depth = Math.min(levels, this.#levels)
    const { writer } = this.#recorder
    const isOutside =
      path.length > 0 ? path[0] === OUTSIDE : writer!.depth + writer!.skippedDepth === 0
    const from = isOutside ? 1 : 0
    const isSame =
      depth < 3 &&
      path.length === from + depth &&
      (depth < 1 || path[from] === first) &&
      (depth < 2 || path[from + 1] === second)
    if (isSame) return
    const wanted = this.#wanted
    wanted[0] = OUTSIDE
    wanted[from] = first
    wanted[from + 1] = second!
    wanted[from + 2] = third!
    wanted.length = from + depth
    this.#scopes.show(wanted, from + 2)
  }

  #passName(isDraw: boolean): string {
    const framebuffer = this.#framebuffer
    const name = this.#engine.pass() || (framebuffer ? this.#glNames.get(framebuffer) : 'canvas')
    if (name) return name
    const described = targetName(this.#gl, framebuffer!)
    // Only a draw is sure to have the viewport that goes with its target.
    if (isDraw) this.#glNames.set(framebuffer!, described)
    return described
  }

  #programName(): string {
    const program = this.#program
    if (!program) return 'no program'
    this.#recorder.session!.ledger.notes.add(SHARED_NOTE)
    if (!this.#glNames.has(program)) this.#glNames.set(program, programName(this.#gl, program))
    return this.#glNames.get(program)!
  }
}
