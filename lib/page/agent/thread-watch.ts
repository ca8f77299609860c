// Notes down what happens on the thread as a whole: input, habits and WebAssembly's memory.

import type { ThreadLog } from '../../model/thread.js'
import type { TaskSpans } from '../lockstep/task-spans.js'
import { WasmMemories } from '../memory/wasm-memories.js'
import { startCountingHabits, takeHabits } from '../origins/habits.js'
import { hoveredObjects } from '../origins/react.js'
import type { Orders } from './protocol.js'

const INPUT_EVENTS =
  'pointermove pointerdown pointerup mousemove mousedown mouseup touchstart touchmove touchend click dblclick wheel keydown keyup input change scroll resize'.split(
    ' ',
  )
const LISTENING = { capture: true, passive: true }
const MAX_INPUTS = 5000

export class ThreadWatch {
  readonly #inputs: ThreadLog['inputs'] = []
  readonly #wasm = new WasmMemories()
  readonly #spans: TaskSpans | undefined
  #wasStopping = false

  constructor(spans: TaskSpans | undefined) {
    this.#spans = spans
    for (const type of globalThis.document ? INPUT_EVENTS : [])
      addEventListener(type, this.#onInput, LISTENING)
  }

  /** What is new since the last call. */
  take({ wanted, isStopping }: Orders): ThreadLog {
    const isEnd = isStopping && !this.#wasStopping
    this.#wasStopping = isStopping
    if (!isStopping && Object.keys(wanted).length > 0) startCountingHabits()
    this.#wasm.readSizes()
    const log = { inputs: this.#inputs.splice(0), tasks: this.#spans?.take() ?? [] }
    return isEnd
      ? { ...log, habits: [...takeHabits(), ...hoveredQuietly()], wasm: this.#wasm.logs() }
      : log
  }

  undo(): void {
    for (const type of globalThis.document ? INPUT_EVENTS : [])
      removeEventListener(type, this.#onInput, LISTENING)
    this.#wasm.undo()
    takeHabits()
  }

  /** One that script dispatches runs inside that script. */
  #onInput = ({ type, isTrusted }: Event): void => {
    if (!isTrusted) return
    if (this.#inputs.length < MAX_INPUTS) this.#inputs.push([type, performance.now()])
    this.#spans?.begin()
  }
}

/** It reads React's private parts, which may have changed. */
function hoveredQuietly(): ReturnType<typeof hoveredObjects> {
  try {
    return hoveredObjects()
  } catch {
    return []
  }
}
