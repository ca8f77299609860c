// What `--html` and `--redact` ask for.

import type { SpeedscopeFile } from '../../files/speedscope/file.js'
import { redact } from '../../files/speedscope/redact.js'
import { checkOutput } from './check-output.js'

export interface PageOutput {
  html?: string
  redact?: boolean
}

/** Call before any work. `others` are the command's inputs, and its other output. */
export function assertPageWritable({ html }: PageOutput, others: (string | undefined)[]): void {
  if (html !== undefined) checkOutput('--html', html, 'report', others)
}

export function redactIfAsked(file: SpeedscopeFile, options: PageOutput): SpeedscopeFile {
  return options.redact ? redact(file) : file
}
