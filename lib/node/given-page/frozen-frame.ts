// What `freeze()` gives.

import type { Change } from '../../model/why.js'
import type { FrozenPage } from '../../session/replay/frozen-page.js'
import { faultOf, NoReplay, RESUMED } from '../../session/replay/remote-frame.js'
import { takeDrawCost } from '../../session/replay/take-draw-cost.js'
import { takeSplit } from '../../session/replay/take-split.js'
import type { ContextResult } from '../../session/results.js'
import { explainScopes, USUAL_STUDIED_SCOPES } from '../../session/why/explain-scopes.js'
import type { Wait } from '../../session/why/study-scopes.js'
import { tryChange } from '../../session/why/try-change.js'
import type { Capture, FrozenFrame } from './types.js'

export interface FrozenParts {
  page: FrozenPage<ContextResult>
  /** Rejects as soon as the page is lost, naming the call. */
  wait<Result>(call: string, work: Promise<Result>): Promise<Result>
  captureOf(results: ContextResult[]): Capture
  isRedacting: boolean
  /** Makes the profiler ready for its next call. */
  afterResume(): Promise<void>
}

/** Contexts whose frames can't be replayed are left out. Throws if that is all of them. */
export async function freezeFrames({
  page,
  wait,
  captureOf,
  isRedacting,
  afterResume,
}: FrozenParts): Promise<FrozenFrame> {
  let resuming: Promise<void> | undefined
  const resume = () => (resuming ??= page.thaw().then(afterResume))
  const outcomes = await wait(
    'freeze',
    Promise.all(page.contexts.map(({ frame }) => frame.freeze().catch(faultOf))),
  ).catch(async (error) => {
    await resume()
    throw error
  })
  const contexts = page.contexts.filter((_, at) => typeof outcomes[at] !== 'string')
  if (contexts.length === 0) {
    await resume()
    throw new Error(`freeze(): the frame can't be replayed, as ${outcomes[0]}`)
  }

  /** One call at a time, as each needs the GPU to itself. */
  let latest: Promise<unknown> = Promise.resolve()
  function inTurn<Result>(call: string, work: (wait: Wait) => Promise<Result>): Promise<Result> {
    const running = latest.then(() => {
      if (resuming) throw new NoReplay(RESUMED)
      return work((step) => wait(call, step))
    })
    latest = running.catch(() => {})
    return running.catch((error) =>
      Promise.reject(error instanceof NoReplay ? new Error(`${call}(): ${error.message}`) : error),
    )
  }

  return {
    try: async (change) => (
      assertChange(change),
      inTurn('try', (wait) => tryChange(contexts, change, wait))
    ),
    why: () =>
      inTurn('why', async (wait) => {
        if (!isRedacting && !contexts[0].recording.facts!.pictures) await wait(page.takePictures())
        for (const context of contexts) {
          if (!context.recording.facts!.split) await wait(takeSplit(context, false))
          await wait(takeDrawCost(context))
        }
        await explainScopes(contexts, { top: USUAL_STUDIED_SCOPES }, wait, () => {})
        return captureOf(page.contexts)
      }),
    resume,
  }
}

function assertChange(change: Change): void {
  const entries = Object.entries(change ?? {})
  const names = entries
    .map(([name]) => name)
    .sort()
    .join()
  if (
    !['leaveOut', 'fragmentShader,scope'].includes(names) ||
    entries.some(([, value]) => typeof value !== 'string')
  ) {
    throw new TypeError(
      'try() needs { leaveOut: scope } or { scope, fragmentShader }, each a string',
    )
  }
}
