// Alters the WebGPU draws of one pass, or of one material in it. A pass has its name only once it has
// ended, so its commands are held back until then, and played with or without the alteration.

import { CallObserver, type Args, type CallTable } from '../hooks/calls.js'
import type { TickGate } from '../frames/tick-gate.js'
import type { Target } from '../../model/scope-info.js'
import type { Recorder } from '../../core/recorder/recorder.js'
import { ownCalls } from '../../core/timers/own-calls.js'
import type { EngineNames } from '../scopes/engine-names.js'
import { pipelineName } from '../webgpu/pass-names.js'
import type { PassObserver } from '../webgpu/pass-scopes.js'
import type { GpuResources, PipelineFacts } from '../webgpu/resources.js'
import { isSamePath, Trials, type ExperimentRunner, type Trial } from './trials.js'
import { numbered } from '../../model/made-up-names.js'

const WORK_CALL = /^(draw|multiDraw|dispatch|executeBundles)/
/** A bundle's draws can be left out only together. */
const BUNDLES = 'render bundles'
const MAX_ERROR_CHARACTERS = 160

interface Command {
  call: string
  args: Args
  /** Set for a draw or a dispatch. */
  material?: string
}

interface HeldPass {
  trial: Trial
  commands: Command[]
  pipeline?: GPUObjectBase
  nameWork(call: string): string
}

/** The rows for every method of a pass. Make it after the other observers, which must see each call as it comes. */
export function holdingCalls(): CallObserver<HeldPass> {
  const prototypes = [globalThis.GPURenderPassEncoder, globalThis.GPUComputePassEncoder]
    .filter(Boolean)
    .map(({ prototype }) => prototype)
  const table: CallTable<HeldPass> = {}
  for (const prototype of prototypes) {
    for (const [call, { value }] of Object.entries(Object.getOwnPropertyDescriptors(prototype))) {
      if (typeof value !== 'function' || call === 'constructor') continue
      table[call] = { around: (held, args) => hold(held, call, args) }
    }
  }
  const observer = new CallObserver('experiments', table)
  for (const prototype of prototypes) observer.prepare(prototype)
  return observer
}

function hold(held: HeldPass, call: string, given: Args): void {
  if (call === 'setPipeline') held.pipeline = given[0]
  const material = WORK_CALL.test(call) ? held.nameWork(call) : undefined
  held.commands.push({ call, args: copyOf(call, given), material })
}

/** The page may reuse a list or a colour before the pass ends. */
function copyOf(call: string, args: Args): Args {
  const [first, second, offsets, start, length] = args
  if (call === 'executeBundles') return [[...first]]
  if (call === 'setBlendConstant') return [first[Symbol.iterator] ? [...first] : { ...first }]
  if (call !== 'setBindGroup' || !offsets) return args
  return [first, second, [...(args.length > 3 ? offsets.subarray(start, start + length) : offsets)]]
}

export class GpuExperimentRunner implements ExperimentRunner, PassObserver {
  readonly trials: Trials
  readonly #queue: GPUQueue
  readonly #calls: CallObserver<HeldPass>
  readonly #engine: EngineNames
  readonly #resources: GpuResources
  readonly #held = new WeakMap<object, HeldPass>()
  readonly #pipelineNames = new WeakMap<PipelineFacts, string>()
  readonly #takenNames = new Set<string>()
  /** The first since the last frame ended. */
  #error: string | undefined
  #hasOwnErrors = false

  constructor(
    device: GPUDevice,
    recorder: Recorder,
    gate: TickGate,
    parts: { calls: CallObserver<HeldPass>; engine: EngineNames; resources: GpuResources },
  ) {
    this.trials = new Trials(recorder, gate, this)
    this.#queue = ownCalls(device.queue)
    this.#calls = parts.calls
    this.#engine = parts.engine
    this.#resources = parts.resources
    // An error scope of ours could be closed by the page, in place of one of its own.
    device.addEventListener('uncapturederror', ({ error }) => (this.#error ??= error.message))
  }

  beforeFrame(): void {}

  finishFrame(): Promise<unknown> {
    return this.#queue.onSubmittedWorkDone()
  }

  afterFrame({ variant, outcome }: Trial): void {
    if (this.#error && variant === 'unaltered') this.#hasOwnErrors = true
    if (this.#error && !this.#hasOwnErrors) {
      outcome.fault = `the frame failed (${this.#error.split('\n')[0].slice(0, MAX_ERROR_CHARACTERS)})`
    }
    this.#error = undefined
  }

  afterPassBegin(pass: object): void {
    const trial = this.trials.current()
    if (!trial) return
    const held: HeldPass = {
      trial,
      commands: [],
      nameWork: (call) => (call === 'executeBundles' ? BUNDLES : this.#nameOf(held.pipeline)),
    }
    this.#held.set(pass, held)
    this.#calls.watchBriefly(pass, held)
  }

  afterPassEnd(pass: object, path: string[], target: Target | undefined): void {
    const held = this.#held.get(pass)
    if (!held) return
    const own = ownCalls(pass, true)
    const play = (call: string, args: Args) => Reflect.get(own, call)(...args)
    const { study, variant, outcome } = held.trial
    const isStudied = isSamePath(path, study.path)
    let scissor: Args = [0, 0, target?.width, target?.height]
    let isScissored = false
    for (const { call, args, material } of held.commands) {
      if (call === 'setScissorRect') [scissor, isScissored] = [args, false]
      if (material !== undefined && isStudied) {
        if (!(outcome.materials ??= []).includes(material)) outcome.materials.push(material)
        const isChosen = (study.material ?? material) === material
        const isToScissor: boolean = isChosen && variant === 'scissored' && target !== undefined
        const isLeftOut = isChosen && variant === 'leftOut'
        outcome.draws += Number(isChosen)
        outcome.alteredDraws += Number(isToScissor || isLeftOut)
        if (isToScissor !== isScissored)
          play('setScissorRect', isToScissor ? [0, 0, 1, 1] : scissor)
        isScissored = isToScissor
        if (isLeftOut) continue
      }
      play(call, args)
    }
  }

  #nameOf(pipeline: GPUObjectBase | undefined): string {
    if (this.#engine.draw?.material) return String(this.#engine.draw.material)
    if (!pipeline) return 'no pipeline'
    const facts = this.#resources.pipeline(pipeline)
    if (!this.#pipelineNames.has(facts)) {
      const name = numbered(pipelineName(facts, pipeline.label), (it) => this.#takenNames.has(it))
      this.#takenNames.add(name)
      this.#pipelineNames.set(facts, name)
    }
    return this.#pipelineNames.get(facts)!
  }
}
