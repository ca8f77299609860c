// The WebGL calls that experiments watch. Only a page that `why` has opened gets these wrappers.

import { CallObserver, rowsFor, type CallTable } from '../../intercept/calls.js'
import { CLEAR_CALLS, DRAW_CALLS } from '../../intercept/gl-call-names.js'
import { contextClasses, type WatchedContext } from '../../intercept/gl-calls.js'
import type { TickGate } from '../../intercept/tick-gate.js'
import type { Recorder } from '../../recorder/recorder.js'
import { GlLaboratory } from './gl-laboratory.js'
import { switchCalls } from './gl-switches.js'
import type { Trials } from './trials.js'

const UNIFORM_CALL = /^uniform(\d|Matrix)/
/** These come between the draws of a run, and neither read nor change what an alteration does. */
const HARMLESS_CALL =
  /^(bind(VertexArray|Buffer)|buffer(Sub)?Data|vertexAttrib|(en|dis)ableVertexAttribArray|constructor)/
const EXTENSION_CALLS = ['drawBuffersWEBGL', 'colorMaskiOES', 'enableiOES', 'disableiOES']

/** It keeps no context alive. */
export class GlExperiments {
  readonly #gate: TickGate
  /** Known from the start, as GL can't be asked which uniform a location is. */
  readonly #uniforms = new WeakMap<WebGLUniformLocation, { program: object; name: string }>()
  readonly #locations = new CallObserver<true>({
    getUniformLocation: {
      after: (_, [program, name], location) =>
        location && this.#uniforms.set(location, { program, name: String(name) }),
    },
  })
  readonly #calls = new CallObserver(this.#laboratoryCalls())
  readonly #state = new CallObserver<GlLaboratory>({
    ...switchCalls(),
    linkProgram: { after: (laboratory, [program]) => laboratory.forget(program) },
    uniformBlockBinding: {
      after: (laboratory, [program, index, binding]) =>
        laboratory.knownTwins(program)?.bindBlock(index, binding),
    },
    ...rowsFor<GlLaboratory>(['beginTransformFeedback', 'resumeTransformFeedback'], {
      after: (laboratory) => (laboratory.isInTransformFeedback = true),
    }),
    ...rowsFor<GlLaboratory>(['endTransformFeedback', 'pauseTransformFeedback'], {
      after: (laboratory) => (laboratory.isInTransformFeedback = false),
    }),
  })

  /** Make it after the other observers, so that a draw has its scope by the time that it is altered. */
  constructor(gate: TickGate) {
    this.#gate = gate
    for (const prototype of contextClasses()) {
      this.#locations.watchClass(prototype, true)
      for (const observer of [this.#calls, this.#state]) observer.prepare(prototype)
    }
  }

  begin(context: WatchedContext, recorder: Recorder): Trials {
    const laboratory = new GlLaboratory(context, recorder, this.#gate)
    context.observe(this.#calls, laboratory)
    context.observe(this.#state, laboratory)
    return laboratory.trials
  }

  undo(): void {
    for (const observer of [this.#locations, this.#calls, this.#state]) observer.undo()
  }

  #laboratoryCalls(): CallTable<GlLaboratory> {
    const methods = contextClasses().flatMap((prototype) =>
      Object.entries(Object.getOwnPropertyDescriptors(prototype)).flatMap(([name, { value }]) =>
        typeof value === 'function' && !HARMLESS_CALL.test(name) ? name : [],
      ),
    )
    const uniformRow = (call: string): CallTable<GlLaboratory>[string] => ({
      around: (laboratory, args, proceed) => {
        const uniform = this.#uniforms.get(args[0])
        const twins = uniform && laboratory.knownTwins(uniform.program)
        if (!twins?.setUniform(call, uniform!.name, args)) proceed(...args)
      },
    })
    const uniformCalls = methods.filter((name) => UNIFORM_CALL.test(name))
    return {
      ...rowsFor<GlLaboratory>([...methods, ...EXTENSION_CALLS], {
        before: (laboratory) => laboratory.undoAlteration(),
      }),
      ...Object.fromEntries(uniformCalls.map((call) => [call, uniformRow(call)])),
      ...rowsFor<GlLaboratory>([...CLEAR_CALLS, 'blitFramebuffer'], {
        before: (laboratory) => laboratory.beforeOtherWork(),
      }),
      ...rowsFor<GlLaboratory>(DRAW_CALLS, {
        around: (laboratory, args, proceed) => laboratory.draw(args, proceed),
      }),
    }
  }
}

/** For a copy of a page that shows what antialiasing costs it. */
export function withoutAntialiasing(): CallObserver<true> {
  const observer = new CallObserver<true>({
    getContext: {
      around: (_, [type, options], proceed) =>
        proceed(type, /webgl/.test(type) ? { ...options, antialias: false } : options),
    },
    renderbufferStorageMultisample: {
      around: (_, [target, , ...storage], proceed) => proceed(target, 0, ...storage),
    },
  })
  const canvases = [globalThis.HTMLCanvasElement, globalThis.OffscreenCanvas]
  for (const prototype of [...canvases.map((each) => each?.prototype), ...contextClasses()]) {
    observer.watchClass(prototype, true)
  }
  return observer
}
