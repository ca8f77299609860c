// `why`: `record`, and then experiments on the page that is still open.

import { run as record, type Options as RecordOptions } from './record.js'

/** The recording only has to rank the scopes. */
const DEFAULT_FRAMES = 30

interface Options extends RecordOptions {
  top: number
  experimentSeconds?: number
  copies: boolean
}

export function run(
  target: string,
  { top, experimentSeconds, copies, ...options }: Options,
): Promise<number> {
  const isOpenEnded = options.seconds !== undefined || options.script !== undefined
  const frames = options.frames ?? (isOpenEnded ? undefined : DEFAULT_FRAMES)
  const why = { top, limitMs: experimentSeconds && experimentSeconds * 1000, opensCopies: copies }
  return record(target, { ...options, frames, why })
}
