// What `freeze()` gives.

import type { Change } from '../../model/why.js'
import type { FrozenPage } from '../../session/replay/frozen-page.js'
import { NoReplay, RESUMED } from '../../session/replay/remote-frame.js'
import type { ContextResult } from '../../session/results.js'
import { FrozenScene } from '../../session/why/frozen-scene.js'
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
  const scene = await wait('freeze', FrozenScene.of(page)).catch(async (error) => {
    await resume()
    throw error instanceof NoReplay ? new Error(`freeze(): ${error.message}`) : error
  })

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
      inTurn('try', (wait) => tryChange(scene.contexts, change, wait))
    ),
    why: () =>
      inTurn('why', async (wait) => {
        await scene.explain(!isRedacting, wait, () => {})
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
