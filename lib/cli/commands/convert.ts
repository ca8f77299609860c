// `convert`: the inputs in another format, or with fewer frames.

import { writeFolded } from '../../files/folded.js'
import { OutputLimit } from '../../files/output-limit.js'
import { writeTraceWithPasses } from '../../files/pass-lanes.js'
import type { SpeedscopeFile } from '../../files/speedscope/file.js'
import { readRecordings } from '../../files/speedscope/read.js'
import { redact } from '../../files/speedscope/redact.js'
import { selectFrames } from '../../files/speedscope/select-frames.js'
import { runToEnd } from '../../model/job.js'
import { restack } from '../../model/pass-stack.js'
import { assertNoProfile, STANDARD_STREAM } from '../../node/output/check-output.js'
import { informWritten } from '../io/deliver.js'
import { loadAsOne } from '../io/load.js'
import { writeOutputInPieces, writeProfile } from '../io/write-output.js'

interface Options {
  output: string
  to?: 'speedscope' | 'trace' | 'folded'
  frames?: [number, number]
  slowest?: number
  redact?: boolean
}

export async function run(
  patterns: string[],
  { output, to, frames, slowest, redact: isRedacting }: Options,
): Promise<number> {
  const format = to ?? formatOfName(output)
  // Neither a trace nor folded stacks can be made a profile again.
  if (format !== 'speedscope') assertNoProfile(output, patterns)
  let { file } = await loadAsOne(patterns, output)
  if (frames || slowest) file = selectFrames(file, { range: frames, slowest })
  if (isRedacting) file = redact(file)
  if (format === 'speedscope') writeProfile(output, file)
  else await writeOutputInPieces(output, format === 'trace' ? toTrace(file) : toFolded(file))
  if (output !== STANDARD_STREAM) {
    const what = `${output}${format === 'trace' ? '. Open it at ui.perfetto.dev' : ''}`
    informWritten(what, format === 'speedscope' ? [file] : [])
  }
  return 0
}

function formatOfName(path: string): Options['to'] {
  if (/\.trace\.json(\.gz)?$/.test(path)) return 'trace'
  return /\.folded(\.gz)?$/.test(path) ? 'folded' : 'speedscope'
}

function toTrace(file: SpeedscopeFile): string[] {
  const recordings = readRecordings(file)
  const untimed = recordings.find(({ unit }) => unit)
  if (untimed) {
    throw new Error(
      `a trace needs times, but the unit of "${untimed.name}" is "${untimed.unit}"; use --to folded`,
    )
  }
  const limit = new OutputLimit(
    'a trace repeats them for every scope, so keep the speedscope format',
  )
  limit.allowFor(recordings)
  for (const { spans } of recordings) {
    for (const name of spans.name) limit.addCharacters(name.length)
  }
  return runToEnd(writeTraceWithPasses(recordings))
}

function toFolded(file: SpeedscopeFile): Iterable<string> {
  return writeFolded(readRecordings(file).map((recording) => runToEnd(restack(recording))))
}
