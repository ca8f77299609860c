// `compare --at`: the seconds of the animation to compare at.

import { InvalidArgumentError } from 'commander'

/** How long `compare` may take for each, unless `--seconds` says otherwise. */
export const SECONDS_PER_MOMENT = 28
/** Each costs at least two loads of both pages. */
const MAX_MOMENTS = 8
const LATEST_SECONDS = 86_400

/** In order, and each once. `earlier` are those of an `--at` before this one. */
export function parseMoments(text: string, earlier: number[] = []): number[] {
  const given = text.split(',').map((part) => {
    const seconds = /^(\d+\.?\d*|\.\d+)$/.test(part.trim()) ? Number(part) : NaN
    if (seconds <= LATEST_SECONDS) return seconds
    throw new InvalidArgumentError(
      `It must be seconds from 0 to ${LATEST_SECONDS} with commas between them, as in 0,30,60.`,
    )
  })
  const moments = [...new Set([...earlier, ...given])].sort((a, b) => a - b)
  if (moments.length <= MAX_MOMENTS) return moments
  throw new InvalidArgumentError(
    `It takes up to ${MAX_MOMENTS} moments, and was given ${moments.length}.`,
  )
}
