// Counts what a context compiles once it has begun to draw, which shows that its scene is still arriving.

import { CallObserver, rowsFor } from '../hooks/calls.js'
import type { ContextStatus } from './protocol.js'

const COMPILE_CALLS = [
  'linkProgram',
  'createRenderPipeline',
  'createRenderPipelineAsync',
  'createComputePipeline',
  'createComputePipelineAsync',
]

export function compileCalls(): CallObserver<ContextStatus> {
  return new CallObserver(
    'counts',
    rowsFor<ContextStatus>(COMPILE_CALLS, {
      before(status) {
        if (status.drawnFrames > 0) status.lateCompiles++
      },
    }),
  )
}
