// The defaults of `record`, `why` and `compare`, and the options that they take as text. A parser
// throws a sentence that says what its text must be.

import type { Check } from '../../analysis/diff/types.js'
import type { Viewport } from '../record/options.js'

export const DEFAULTS = {
  detail: 'material',
  timer: 'auto',
  timeout: 30,
  runs: 1,
  top: 5,
  threshold: 10,
  floor: 0.1,
  failOn: ['gpu', 'cpu'] as Check[],
} as const
export const DETAILS = ['pass', 'material', 'draw'] as const
export const TIMERS = ['auto', 'query', 'sync'] as const
/** For when nothing else says how long to record. `why` only has to rank the scopes. */
export const USUAL_FRAMES = { record: 60, why: 30 }
/** How long `compare` may take for each moment of `--at`, unless `--seconds` says otherwise. */
export const SECONDS_PER_MOMENT = 28
/** Each moment costs at least two loads of both pages. */
const MAX_MOMENTS = 8
export const MAX_SECONDS = 86_400

/** In order, and each once. `earlier` are those of an `--at` before this one. */
export function parseMoments(text: string, earlier: number[] = []): number[] {
  const given = text.split(',').map((part) => {
    const seconds = /^(\d+\.?\d*|\.\d+)$/.test(part.trim()) ? Number(part) : NaN
    if (seconds <= MAX_SECONDS) return seconds
    throw new Error(
      `It must be seconds from 0 to ${MAX_SECONDS} with commas between them, as in 0,30,60.`,
    )
  })
  const moments = [...new Set([...earlier, ...given])].sort((a, b) => a - b)
  if (moments.length <= MAX_MOMENTS) return moments
  throw new Error(`It takes up to ${MAX_MOMENTS} moments, and was given ${moments.length}.`)
}

export function parseViewport(text: string): Viewport {
  const [, width, height, scale = 1] =
    /^([1-9]\d*)[x×]([1-9]\d*)(?:@(\d+(?:\.\d+)?))?$/.exec(text) ?? []
  if (!width) throw new Error('It must look like 1280x720, or 1280x720@2.')
  return { width: Number(width), height: Number(height), deviceScaleFactor: Number(scale) }
}

export function parseBrowserFlag(flag: string): string {
  if (!/^--[^-=\s][^=\s]*(=|$)/.test(flag))
    throw new Error('It must be one flag, as --name or --name=value.')
  // Runs would still be private, and so have none of its logins.
  if (/^--user-data-dir(=|$)/.test(flag))
    throw new Error("Use record's own --user-data-dir <folder>.")
  return flag
}

/** NaN unless the text is a plain number, with or without its unit. */
export function amount(text: string, unit: string): number {
  return Number(new RegExp(`^\\s*(\\d+\\.?\\d*|\\.\\d+)\\s*(${unit})?$`).exec(text)?.[1])
}
