// Makes one file of all the contexts of all the runs, each with a name that distinguishes it from the others.

import { averageFrame } from '../files/speedscope/average-frame.js'
import type { SpeedscopeFile } from '../files/speedscope/file.js'
import { addViewerTrack } from '../files/speedscope/viewer-tracks.js'
import { shareableFile } from '../files/speedscope/shareable-file.js'
import { writeSpeedscope } from '../files/speedscope/write.js'
import { runToEnd } from '../model/job.js'
import { type Recording } from '../model/recording.js'
import { latestShare, ROOM_BYTES, scriptBytes, textBytes } from './file-size.js'
import { contextLabels, type ContextResult } from './results.js'

const LIST = new Intl.ListFormat('en-GB')

/**
 * What would take more than `roomBytes` loses its oldest frames, and says so. A run's `moment` begins
 * the names of its contexts.
 */
export function toFile(
  { runs, moments = [] }: { runs: ContextResult[][]; moments?: string[] },
  title: string,
  roomBytes: number = ROOM_BYTES,
): SpeedscopeFile {
  const recordings = runs.flatMap((contexts, run) => {
    const labels = contextLabels(contexts).map((label) =>
      [moments[run], label].filter(Boolean).join(', '),
    )
    return contexts.map((context, index): Recording => {
      const { recording, status } = context
      const notes = [...recording.facts!.notes]
      if (status.engines.length > 0) notes.push(`Names come from ${LIST.format(status.engines)}.`)
      const parts = [recording.name, labels[index], runs.length > 1 && `(run ${run + 1})`]
      const facts = { ...recording.facts!, notes, ...(labels[index] && { context: labels[index] }) }
      return { ...recording, name: parts.filter(Boolean).join(' '), facts }
    })
  })
  const write = (kept: Recording[]) =>
    runToEnd(writeSpeedscope(kept, { name: title, activeProfileIndex: 0 }))
  let pieces = write(recordings)
  const share = (roomBytes - scriptBytes(runs.flat())) / textBytes(pieces)
  if (share < 1) pieces = write(recordings.map((recording) => latestShare(recording, share)))
  const file: SpeedscopeFile = JSON.parse(pieces.join(''))
  for (const [index, { recording, script }] of runs.flat().entries()) {
    const { recordingId, split, why } = recording.facts!
    if (script) addViewerTrack(file, recordingId, 'script', script)
    if (why?.scopes.some(({ shader }) => shader))
      addViewerTrack(file, recordingId, 'shaders', averageFrame(recording, why))
    if (!split) continue
    const splitIndex = addViewerTrack(file, recordingId, 'split', averageFrame(recording))
    // The GPU track has the timer's split, which would mislead.
    if (index === 0) file.activeProfileIndex = splitIndex
  }
  return shareableFile(file)
}
