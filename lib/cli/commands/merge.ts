// `merge`: one file from many.

import { merge } from '../../files/speedscope/merge.js'
import { redact } from '../../files/speedscope/redact.js'
import { counted } from '../../views/numbers.js'
import { warn } from '../io/console.js'
import { informWritten } from '../io/deliver.js'
import { loadSources } from '../io/load.js'
import { writeProfile } from '../io/write-output.js'
import { STANDARD_STREAM } from '../../node/output/check-output.js'

interface Options {
  output: string
  concat?: boolean
  redact?: boolean
}

export async function run(patterns: string[], options: Options): Promise<number> {
  const { output, concat } = options
  const sources = await loadSources(patterns, output)
  const merged = merge(sources, { concat, warn })
  const file = options.redact ? redact(merged) : merged
  writeProfile(output, file)
  if (output !== STANDARD_STREAM) {
    const counts = `${counted(file.profiles.length, 'profile')} from ${counted(sources.length, 'file')}`
    informWritten(`${output}: ${counts}`, [file])
  }
  return 0
}
