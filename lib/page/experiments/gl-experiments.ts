// The WebGL calls that experiments watch. Only a page that `why` has opened gets these wrappers.

import { CallObserver, rowsFor, type CallTable } from '../hooks/calls.js'
import { CLEAR_CALLS, DRAW_CALLS } from '../webgl/state/call-names.js'
import { contextClasses, type GlState } from '../webgl/state/gl-state.js'
import type { TickGate } from '../frames/tick-gate.js'
import type { Recorder } from '../../core/recorder/recorder.js'
import { GlExperimentRunner } from './gl-runner.js'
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
  readonly #locations = new CallObserver<true>('experiments', {
    getUniformLocation: {
      after: (_, [program, name], location) =>
        location && this.#uniforms.set(location, { program, name: String(name) }),
    },
  })
  readonly #calls = new CallObserver('experiments', this.#experimentCalls())
  readonly #state = new CallObserver<GlExperimentRunner>('experiments', {
    ...switchCalls(),
    linkProgram: { after: (runner, [program]) => runner.forget(program) },
    uniformBlockBinding: {
      after: (runner, [program, index, binding]) =>
        runner.knownTwins(program)?.bindBlock(index, binding),
    },
    ...rowsFor<GlExperimentRunner>(['beginTransformFeedback', 'resumeTransformFeedback'], {
      after: (runner) => (runner.isInTransformFeedback = true),
    }),
    ...rowsFor<GlExperimentRunner>(['endTransformFeedback', 'pauseTransformFeedback'], {
      after: (runner) => (runner.isInTransformFeedback = false),
    }),
  })

  constructor(gate: TickGate) {
    this.#gate = gate
    for (const prototype of contextClasses()) {
      this.#locations.watchClass(prototype, true)
      for (const observer of [this.#calls, this.#state]) observer.prepare(prototype)
    }
  }

  begin(context: GlState, recorder: Recorder): Trials {
    const runner = new GlExperimentRunner(context, recorder, this.#gate)
    context.observe(this.#calls, runner)
    context.observe(this.#state, runner)
    return runner.trials
  }

  undo(): void {
    for (const observer of [this.#locations, this.#calls, this.#state]) observer.undo()
  }

  #experimentCalls(): CallTable<GlExperimentRunner> {
    const methods = contextClasses().flatMap((prototype) =>
      Object.entries(Object.getOwnPropertyDescriptors(prototype)).flatMap(([name, { value }]) =>
        typeof value === 'function' && !HARMLESS_CALL.test(name) ? name : [],
      ),
    )
    const uniformRow = (call: string): CallTable<GlExperimentRunner>[string] => ({
      around: (runner, args, proceed) => {
        const uniform = this.#uniforms.get(args[0])
        const twins = uniform && runner.knownTwins(uniform.program)
        if (!twins?.setUniform(call, uniform!.name, args)) proceed(...args)
      },
    })
    const uniformCalls = methods.filter((name) => UNIFORM_CALL.test(name))
    return {
      ...rowsFor<GlExperimentRunner>([...methods, ...EXTENSION_CALLS], {
        before: (runner) => runner.undoAlteration(),
      }),
      ...Object.fromEntries(uniformCalls.map((call) => [call, uniformRow(call)])),
      ...rowsFor<GlExperimentRunner>([...CLEAR_CALLS, 'blitFramebuffer'], {
        before: (runner) => runner.beforeOtherWork(),
      }),
      ...rowsFor<GlExperimentRunner>(DRAW_CALLS, {
        around: (runner, args, proceed) => runner.draw(args, proceed),
      }),
    }
  }
}

/** For a copy of a page that shows what antialiasing costs it. */
export function withoutAntialiasing(): CallObserver<true> {
  const observer = new CallObserver<true>('experiments', {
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
