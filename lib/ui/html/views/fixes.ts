// A recording's plan and fixes, with their pictures.

import { fixFindings } from '../../../analysis/fixes/report-fixes.js'
import type { Report } from '../../../analysis/report-types.js'
import type { Recording } from '../../../model/recording.js'
import { fixGroups } from '../../../views/fixes.js'
import type { FixGroupView } from '../view-types.js'
import type { ScopeIndex } from './scope-index.js'
import { capitalized, shown } from './words.js'

export function fixesView(report: Report, recording: Recording, index: ScopeIndex): FixGroupView[] {
  const { fixes, pictures } = recording.facts ?? {}
  const messages = fixFindings(report, recording).map(({ message }) => message)
  return fixGroups(report).map((group) => ({
    ...group,
    fixes: group.fixes.map(({ finding, message, advice, places, ...words }) => {
      const at = messages.indexOf(finding.message)
      const fix = fixes!.items[at]
      return {
        ...words,
        kind: finding.kind,
        message: shown(capitalized(message)),
        advice: shown(advice),
        places: places.map(shown),
        scope: fix && 'path' in fix ? index.at(fix.path) : null,
        pictures: pictures?.fixes?.find((each) => each.fix === at) ?? null,
      }
    }),
  }))
}
