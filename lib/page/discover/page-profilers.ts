// A page may use this library itself, in any release. Its scope and frame calls are repeated on the
// agent's recorder, so that they appear in the recording.

import { CallObserver } from '../hooks/calls.js'
import type { Recorder } from '../../core/recorder/recorder.js'

export function mirrorPageProfilers(): CallObserver<Recorder> {
  return new CallObserver<Recorder>('scopes', {
    pushContext: { after: (ours, [name, level = 0]) => quietly(() => ours.push(name, level)) },
    popContext: { after: (ours, [name]) => quietly(() => ours.pop(name)) },
    beginFrame: { after: (ours) => quietly(() => ours.beginFrame()) },
    endFrame: { after: (ours) => quietly(() => ours.endFrame()) },
    withContext: {
      around(ours, args, proceed) {
        const [name, , level = 0] = args
        const depth = ours.depth()
        quietly(() => ours.push(name, level))
        try {
          return proceed(...args)
        } finally {
          ours.unwind(depth)
        }
      },
    },
  })
}

function quietly(work: () => void): void {
  try {
    work()
  } catch {
    // The page's own profiler decides whether a misuse throws. A stopped one lets it pass.
  }
}
