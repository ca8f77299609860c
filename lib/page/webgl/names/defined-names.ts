// Names that engines give their shaders with a macro, such as `#define SHADER_NAME water`.

import type { Stages } from '../state/programs.js'

/** PixiJS numbers its names as it goes. */
export function definedName(stages: Stages, macro: string): string | undefined {
  // Sorted, so that the order in which they were attached makes no difference.
  const sources = stages.map(({ source }) => source).sort()
  const defined = new RegExp(`#define ${macro} +(\\S.*)`).exec(sources.join('\n'))
  return defined?.[1].trim().replace(/-(vertex|fragment)(-\d+)?$/, '')
}
