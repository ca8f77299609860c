// The view of a whole page, from saved profiles alone.

import { pathCharactersOf, type PathNode } from '../../../analysis/call-tree.js'
import type { DiffReport } from '../../../analysis/diff/types.js'
import { reportOnSaved } from '../../../analysis/report-file.js'
import { OutputLimit } from '../../../files/output-limit.js'
import type { SpeedscopeFile } from '../../../files/speedscope/file.js'
import { readRecordings } from '../../../files/speedscope/read.js'
import type { ComparedImages, PageView, ProfileView } from '../view-types.js'
import { comparisonView } from './comparison.js'
import { addPage, firstRecording } from './several.js'
import { recordingView, type IndexedView } from './recording.js'
import { shown } from './words.js'
import { withSplit } from '../../../analysis/with-split.js'

const MAX_FILE_NAME_CHARACTERS = 60

export function profilePageView(file: SpeedscopeFile): PageView {
  const title = titleOf(file)
  return { title, profiles: [profileView(title, recordingsOf(file))], comparison: null }
}

export function comparisonPageView(
  report: DiffReport,
  base: SpeedscopeFile,
  head: SpeedscopeFile,
  images: ComparedImages | null = null,
): PageView {
  const ofHead = recordingsOf(head)
  return {
    title: [...new Set([base, head].map(titleOf))].join(' → '),
    profiles: [profileView('base', recordingsOf(base)), profileView('head', ofHead)],
    comparison: comparisonView(report, ofHead, images),
  }
}

function titleOf({ name }: SpeedscopeFile): string {
  return shown(name || 'Profile')
}

function profileView(name: string, indexed: IndexedView[]): ProfileView {
  const recordings = indexed.map(({ view }) => view)
  const words = name.match(/[\p{L}\p{N}]+/gu) ?? ['gpu']
  return {
    fileName: `${words.join('-').slice(-MAX_FILE_NAME_CHARACTERS)}.speedscope.json`,
    recordings,
    firstRecording: firstRecording(recordings),
  }
}

function recordingsOf(file: SpeedscopeFile): IndexedView[] {
  const recordings = readRecordings(file).map(withSplit)
  const limit = new OutputLimit('open it with the view command')
  limit.allowFor(recordings)
  const onPath = (node: PathNode) => limit.addPath(pathCharactersOf(node) + node.depth)
  const reports = recordings.map((each) => reportOnSaved(each, undefined, onPath))
  const views = reports.map((report, index) => recordingView(report, recordings[index]))
  addPage(
    views.map(({ view }) => view),
    reports.map((report, index) => ({ report, recording: recordings[index] })),
  )
  // Of a page's contexts, only the first is saved with its picture.
  recordings.forEach(({ facts }, index) => {
    const [earlier, { view }] = [views[index - 1]?.view, views[index]]
    if (facts?.pictures && facts.context && earlier?.context) view.picture ??= earlier.picture
  })
  return views
}
