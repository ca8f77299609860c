// The profiler has to turn on the timer extension, and the one that names the renderer. Until the
// page asks for them too, their constants stay as invalid to it as they would be without us.

import { rowsFor, type Args, type CallTable } from '../hooks/calls.js'
import type { Method } from '../hooks/wraps.js'
import { GPU_DISJOINT, TIME_ELAPSED } from '../../core/timers/query-api.js'

const TIMESTAMP = 0x8e28
const UNMASKED_VENDOR = 0x9245
const UNMASKED_RENDERER = 0x9246
const NO_SUCH_CONSTANT = 0xffff

/** In lower case, as WebGL ignores the case of these names. */
const TIMER = 'ext_disjoint_timer_query'
const RENDERER_INFO = 'webgl_debug_renderer_info'

const EXTENSION_OF = new Map([
  [TIME_ELAPSED, TIMER],
  [TIMESTAMP, TIMER],
  [GPU_DISJOINT, TIMER],
  [UNMASKED_VENDOR, RENDERER_INFO],
  [UNMASKED_RENDERER, RENDERER_INFO],
])

/** The state is the names that the page has asked for. */
export const HIDING_CALLS: CallTable<Set<string>> = {
  getExtension: {
    after(asked, [name], extension) {
      if (extension)
        asked.add(
          String(name)
            .toLowerCase()
            .replace(/_webgl2$/, ''),
        )
    },
  },
  ...rowsFor(['getParameter', 'beginQuery', 'endQuery', 'getQuery'], { around: hideIfUnasked }),
}

function hideIfUnasked(asked: Set<string>, args: Args, proceed: Method): unknown {
  const extension = EXTENSION_OF.get(args[0])
  if (extension === undefined || asked.has(extension)) return proceed(...args)
  return proceed(NO_SUCH_CONSTANT, ...args.slice(1))
}
