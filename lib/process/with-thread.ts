// Gives a recording what its page session found of the thread as a whole.

import { madeOf } from '../model/origin.js'
import type { Recording } from '../model/recording.js'
import type { Caller, CodeFrame, CodeLookup } from '../model/stack.js'
import type { Habit, LoggedHabit } from '../model/thread.js'
import { heapOf } from './heap.js'
import type { RawCapture, SessionCapture } from './raw-capture.js'

export function withThread(
  recording: Recording,
  { session, frameEntries }: RawCapture,
  code: CodeLookup,
): Recording {
  const { heap: samples, thread, actionsEndNumber } = session ?? {}
  const facts = { ...recording.facts! }
  if (thread?.habits?.length) facts.habits = thread.habits.map((habit) => habitOf(habit, code))
  const numbers = recording.roots.flatMap(({ number }) => number ?? [])
  const lastNumber = Math.min(numbers.at(-1)!, actionsEndNumber ?? Infinity)
  const entries = frameEntries.filter(({ frame }) => frame >= numbers[0] && frame <= lastNumber)
  if (samples) {
    const rangeMs: [number, number] = [
      entries[0]?.startMs ?? Infinity,
      entries.at(-1)?.endMs ?? Infinity,
    ]
    facts.heap = heapOf(
      { samples, wasm: thread?.wasm ?? [], rangeMs, hadActions: actionsEndNumber !== undefined },
      code,
    )
  }
  return { ...recording, facts }
}

/** All that `withThread` will ask about. */
export function callersOfThread({
  heap,
  thread,
}: Pick<SessionCapture, 'heap' | 'thread'>): Caller[] {
  const origins = [
    ...(thread?.habits ?? []).flatMap(({ origins }) => origins),
    ...(thread?.wasm ?? []).map(({ origin }) => origin),
  ]
  const stretches = heap?.later.length ? [heap.recorded, ...heap.later] : []
  return [...origins, ...stretches.map(({ live }) => live)].flatMap(({ callers }) => callers ?? [])
}

function habitOf({ origins, ...habit }: LoggedHabit, code: CodeLookup): Habit {
  const [first] = origins[0].callers ?? []
  const isByEngine = habit.kind === 'invalidated' && first && isDrawing(code.frameOf(first, true))
  const { madeAt = [] } = madeOf({ callers: [], origins }, code)
  return { ...habit, stack: madeAt, ...(isByEngine && { isByEngine }) }
}

/** Any other library sets `needsUpdate` because the app asked for some change. */
function isDrawing({ isLibrary, function: name }: CodeFrame): boolean {
  return isLibrary && /render(Object|TransmissionPass)$/.test(name ?? '')
}
