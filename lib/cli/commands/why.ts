// `why`: `record`, and then experiments on a frozen frame of the page.

import { run as record, type Options as RecordOptions } from './record.js'

/** The recording only has to rank the scopes. */
const USUAL_FRAMES = 30

interface Options extends RecordOptions {
  top: number
  experimentSeconds?: number
  copies: boolean
}

export function run(
  target: string,
  { top, experimentSeconds, copies, ...options }: Options,
): Promise<number> {
  const why = {
    top,
    limitMs: experimentSeconds && experimentSeconds * 1000,
    opensCopies: copies && !options.tab,
  }
  return record(target, { ...options, usualFrames: USUAL_FRAMES, why })
}
