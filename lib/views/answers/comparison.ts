// An agent's answer to whether its edit helped, and left the picture alone.

import type { Change, DiffReport } from '../../analysis/diff/types.js'
import { pictureLine, seenLines } from '../diff/live.js'
import { headlineOf } from '../diff/result.js'
import { percent, range } from '../diff/words.js'
import { formatMs } from '../numbers.js'
import {
  type Answer,
  type Fields,
  lineFields,
  pictureSentence,
  placeOf,
  scopeLabel,
  sentences,
} from './answer.js'

const MAX_SCOPES = 6

export function comparisonAnswer(report: DiffReport): Answer {
  const { totals, cpu, scopes, failed, verdict, floorMs } = report
  const live = report.live!
  const { picture } = live
  const wholes = (rows: (Change & { context: string | null })[]) =>
    rows.map((row) => ({ context: row.context ?? undefined, ...changeFields(row) }))
  const figures = (name: string, rows: Change[]) => {
    const [{ baseMs, headMs, change, interval } = {} as Change] = rows
    if (rows.length !== 1 || baseMs === null || headMs === null) return null
    const amount =
      change !== null && baseMs >= floorMs ? `, ${percent(change, 0)} (${range(interval!)})` : ''
    return `${name} went from ${formatMs(baseMs)} to ${formatMs(headMs)} ms a frame${amount}.`
  }
  const isFaster = [...totals, ...cpu].some((row) => row.verdict === 'faster')
  const isKept = picture.verdict === 'same' || picture.verdict === 'close'
  return {
    summary: sentences(
      `${headlineOf(report)}.`,
      totals.length > 1 && 'That is of one context or moment: `gpu` and `cpu` have each.',
      !isFaster && failed.length === 0 && 'No gain was shown.',
      figures('GPU time', totals),
      figures('CPU time', cpu),
      picture.verdict === 'unsteady' || picture.verdict === 'unknown'
        ? pictureLine(live)
        : pictureSentence({ verdict: picture.verdict, error: picture.error! }),
      ...seenLines(live),
    ),
    next: sentences(
      picture.verdict === 'changed' &&
        'Look at the images, and take back the edit that changed the picture.',
      picture.changedShare === null &&
        'That proves nothing of the picture. Hold the scene still, with less input or no timers, and compare again.',
      failed.length > 0 && '`scopes` and `cpu` say what got slower.',
      verdict === 'inconclusive' && !isFaster && 'More --seconds may settle it.',
      isFaster &&
        isKept &&
        failed.length === 0 &&
        'For more to change, call profile_page on the edited page.',
    ),
    fields: {
      verdict,
      failed,
      picture: picture.verdict,
      changedShare: picture.changedShare,
      pictureError: picture.error,
      gpu: wholes(totals),
      cpu: wholes(cpu),
      scopes: scopes
        .filter((row) => row.verdict !== 'same' && row.verdict !== 'inconclusive')
        .sort((a, b) => Number(b.verdict === 'slower') - Number(a.verdict === 'slower'))
        .slice(0, MAX_SCOPES)
        .map((row) => ({
          scope: scopeLabel(row),
          context: row.context ?? undefined,
          ...changeFields(row),
          ...(row.verdict !== 'removed' && lineFields(row.madeAt ?? row.stack)),
          shaderAt: placeOf(row.shaderAt),
        })),
      warnings: report.warnings,
    },
  }
}

/** `change` and its `interval` are fractions of the base: -0.3 is 30% less time. */
function changeFields({ verdict, baseMs, headMs, change, interval }: Change): Fields {
  return { verdict, baseMs, headMs, change, interval }
}
