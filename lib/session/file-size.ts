// Keeps what is recorded within the size of a file that can be read again.

import { MAX_FILE_BYTES } from '../files/speedscope/file.js'
import { writeSpeedscope } from '../files/speedscope/write.js'
import { runToEnd } from '../model/job.js'
import { rootRows, type Recording } from '../model/recording.js'
import { Spans } from '../model/spans.js'
import { sum } from '../model/statistics.js'
import type { ContextResult } from './results.js'

/** The rest is for pictures and experiments, which come after the last run. */
export const ROOM_BYTES = 0.95 * MAX_FILE_BYTES
/** At most, for a frame of a sample's stack, or for its weight. */
const BYTES_PER_SAMPLED_NUMBER = 8

export function textBytes(pieces: string[]): number {
  const encoder = new TextEncoder()
  return sum(pieces.map((piece) => encoder.encode(piece).length))
}

export function scriptBytes(contexts: ContextResult[]): number {
  const stacks = contexts.flatMap(({ script }) => script?.stacks ?? [])
  return sum(stacks.map(({ length }) => length + 1)) * BYTES_PER_SAMPLED_NUMBER
}

/** What one run adds to a file. */
export function runBytes(contexts: ContextResult[]): number {
  const pieces = runToEnd(writeSpeedscope(contexts.map(({ recording }) => recording)))
  return textBytes(pieces) + scriptBytes(contexts)
}

/** How many runs a file has room for in all, if those to come are like the largest so far. */
export function runsWithRoom(bytesOfRuns: number[], roomBytes: number = ROOM_BYTES): number {
  const more = Math.floor((roomBytes - sum(bytesOfRuns)) / Math.max(...bytesOfRuns))
  return bytesOfRuns.length + Math.max(more, 0)
}

/** Only that share of its frames, the latest, with a note. */
export function latestShare(recording: Recording, share: number): Recording {
  const { roots, spans, cpuSpans, facts } = recording
  const leftOut = Math.min(Math.ceil(roots.length * (1 - share)), roots.length - 1)
  if (leftOut === 0) return recording
  const [, firstRow] = [...rootRows(recording)][leftOut]
  const fromFirstRow = (source: Spans) => {
    const kept = new Spans(source.length - firstRow)
    for (let row = firstRow; row < source.length; row += source.size[row]) {
      kept.appendTree(source, row, 0, 0)
    }
    return kept
  }
  const note = `Only the last ${roots.length - leftOut} of ${roots.length} frames were saved, to keep the file under ${MAX_FILE_BYTES / 1e6} MB.`
  return {
    ...recording,
    roots: roots.slice(leftOut),
    spans: fromFirstRow(spans),
    cpuSpans: cpuSpans && fromFirstRow(cpuSpans),
    facts: { ...facts!, notes: [...facts!.notes, note] },
  }
}
