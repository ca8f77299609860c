// `diff`: which scopes got slower between two sets of saved runs.

import { createHash } from 'node:crypto'
import { pathCharactersOf, type PathNode } from '../../analysis/call-tree.js'
import { runsOf, type Run } from '../../analysis/diff/runs.js'
import { OutputLimit } from '../../files/output-limit.js'
import type { Source } from '../../files/speedscope/merge.js'
import { readRecordings } from '../../files/speedscope/read.js'
import type { Recording } from '../../model/recording.js'
import {
  compareSides,
  type ComparisonOptions,
  type Side,
} from '../../node/compare/compare-sides.js'
import { counted } from '../../views/numbers.js'
import { EXIT_FAILURE } from '../io/console.js'
import { deliverEach } from '../io/deliver.js'
import { asOne, loadEach } from '../io/load.js'
import { writeComparisonPage } from '../io/write-page.js'
import { printComparison, type PrintOptions } from '../print-comparison.js'
import { assertPageWritable, type PageOutput } from '../../node/output/page-output.js'
import { STANDARD_STREAM } from '../../node/output/check-output.js'

/** What each level of a path adds to its names, in the JSON. */
const CHARACTERS_PER_LEVEL = 12

export async function run(
  basePath: string,
  headPath: string,
  options: ComparisonOptions & PrintOptions & PageOutput,
): Promise<number> {
  if (basePath === STANDARD_STREAM && headPath === STANDARD_STREAM) {
    throw new Error('standard input (-) can be read only once')
  }
  const limit = new OutputLimit('record them with shorter names, or fewer levels')
  assertPageWritable(options, [basePath, headPath])
  const kept: Source[][] = options.html === undefined ? [] : [[], []]
  const base = await loadSide('base', basePath, limit, kept[0])
  const head = await loadSide('head', headPath, limit, kept[1])
  const report = compareSides(base, head, options)
  const isWritten = await deliverEach(() =>
    writeComparisonPage(report, () => kept.map((sources) => asOne(sources).file), options),
  )
  const status = await printComparison(report, options)
  return isWritten ? status : EXIT_FAILURE
}

/** Keeps only the figures of each file, so that a side may be larger than memory, unless given `kept`. */
async function loadSide(
  name: string,
  pattern: string,
  limit: OutputLimit,
  kept?: Source[],
): Promise<Side> {
  const side: Side = { facts: [], runs: [], warnings: [] }
  const seen = new Set<string>()
  let copies = 0
  let hasTimes = false
  for await (const source of loadEach([pattern])) {
    kept?.push(source)
    const timed = readRecordings(source.file).filter(
      ({ tracks, unit, sampled }) => tracks !== 'cpu' && !unit && !sampled,
    )
    hasTimes ||= timed.length > 0
    limit.allowFor(timed)
    for (const recording of timed) {
      const contextCharacters = recording.facts?.context?.length ?? 0
      const onPath = (node: PathNode) =>
        limit.addPath(
          contextCharacters + pathCharactersOf(node) + node.depth * CHARACTERS_PER_LEVEL,
        )
      const runs = runsOf(recording, { onPath })
      const fingerprint = fingerprintOf(recording, runs)
      if (runs.length === 0) side.warnings.push(`${name}: "${recording.name}" is empty`)
      else if (seen.has(fingerprint)) copies++
      else {
        seen.add(fingerprint)
        side.facts.push(recording.facts)
        for (const run of runs) side.runs.push(run)
      }
    }
  }
  if (side.runs.length === 0) {
    const why = hasTimes
      ? 'is an empty capture: it has no scopes'
      : 'holds no GPU times, only CPU tracks, stack samples or counts'
    throw new Error(`${name} (${pattern}) ${why}`)
  }

  if (copies > 0) side.warnings.push(`${name}: left out ${counted(copies, 'duplicate recording')}`)
  return side
}

/** Detects a copy, which would pass for a second run that agrees perfectly with the first. */
function fingerprintOf({ facts }: Recording, runs: Run[]): string {
  const hash = createHash('sha256').update(facts?.recordingId ?? '')
  for (const { scopes } of runs) {
    for (const times of scopes.values()) hash.update(JSON.stringify({ ...times, place: undefined }))
  }
  return hash.digest('base64')
}
