// `merge`: one file from many.

import { merge } from '../../formats/speedscope/merge.js'
import { redact } from '../../formats/speedscope/redact.js'
import { counted, inform, warn } from '../io/console.js'
import { STANDARD_STREAM } from '../io/find-inputs.js'
import { loadSources } from '../io/load.js'
import { writeProfile } from '../io/write-output.js'

interface Options {
  output: string
  concat?: boolean
  redact?: boolean
}

export async function run(patterns: string[], options: Options): Promise<number> {
  const { output, concat } = options
  const sources = await loadSources(patterns, output)
  const file = merge(sources, { concat, warn })
  writeProfile(output, options.redact ? redact(file) : file)
  if (output !== STANDARD_STREAM) {
    inform(
      `Wrote ${output}: ${counted(file.profiles.length, 'profile')} from ${counted(sources.length, 'file')}.`,
    )
  }
  return 0
}
