// What a panel shows of a report, a frozen frame and a try.

import { formatEstimate } from '../../analysis/why/words.js'
import type { SpeedscopeFile } from '../../files/speedscope/file.js'
import type { FrozenScene, ScenePart, Tried } from '../../session/why/frozen-scene.js'
import { unlinkedFinding } from '../../ui/html/views/findings.js'
import { profilePageView } from '../../ui/html/views/page.js'
import { shown } from '../../ui/html/views/words.js'
import { pictureWords } from '../../views/fixes.js'
import { formatPercent } from '../../views/numbers.js'
import type { PartView, TabState, TriedView } from '../messages.js'

const MAX_FINDINGS = 3

export function resultView(file: SpeedscopeFile, reportId: number): TabState['result'] {
  const [{ recordings, firstRecording }] = profilePageView(file).profiles
  const { summary, findings, fixes, leadsWithFix } = recordings[firstRecording]
  const ofFixes = fixes
    .flatMap((group) => group.fixes)
    .map(({ kind, amount, message, advice, places }) => ({
      ...{ kind, amount, message, advice, places },
      when: 'to be saved',
      frames: [],
      scope: null,
    }))
  const all = leadsWithFix ? [...ofFixes, ...findings.items] : [...findings.items, ...ofFixes]
  return { reportId, summary, findings: all.slice(0, MAX_FINDINGS) }
}

export function sceneView(scene: FrozenScene, parts: ScenePart[]): TabState['scene'] {
  const partView = ({ names, share }: ScenePart, at: number): PartView => ({
    name: shown(names.at(-1)!),
    depth: names.length - 1,
    share: share === null ? '' : formatPercent(share),
    isLeaf: !(parts[at + 1]?.names.length > names.length),
  })
  return {
    parts: parts.map(partView),
    fixes: scene.fixes().map(({ finding }) => unlinkedFinding(finding)),
  }
}

export function triedView({ saved, picture, pictures }: Tried): TriedView {
  const [low, high] = saved.interval
  const headline =
    low > 0
      ? `Saves ${formatEstimate(saved)}`
      : high < 0
        ? `Costs ${formatEstimate({ ms: -saved.ms, interval: [-high, -low] })}`
        : `No clear saving: ${formatEstimate(saved)}`
  const outcome = !picture
    ? 'unknown'
    : picture.verdict === 'same'
      ? 'the same'
      : pictureWords(picture)
  return {
    headline,
    detail: `The picture is ${outcome}.`,
    tone: low > 0 ? 'good' : high < 0 ? 'bad' : 'plain',
    pictures,
  }
}
