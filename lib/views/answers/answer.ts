// What a coding agent is told: a few sentences of ours, and bounded fields that may quote the page.

import type { Finding, Report, ScopeReport } from '../../analysis/report-types.js'
import { isFix } from '../../analysis/fixes/report-fixes.js'
import { formatAmount } from '../../analysis/why/words.js'
import { CLOSE_PICTURE_ERROR } from '../../model/picture-change.js'
import type { Image } from '../../model/pictures.js'
import { isSoftwareRenderer } from '../../model/renderer.js'
import type { CodeLine, Stack } from '../../model/stack.js'
import type { Estimate, PictureChange } from '../../model/why.js'
import { formatPercent } from '../numbers.js'
import { printable, shortened } from '../terminal-text.js'

const MAX_FIELD_CHARACTERS = 7000
const MAX_TEXT_CHARACTERS = 500
const MAX_NAME_CHARACTERS = 200
/** Beside the innermost caller. Those between are often a library's. */
const OUTERMOST_CALLERS = 2

export const DIFFERENCE_CAPTION = 'Where they differ by over 2%, in red. Yellow is only smoothing'

export type Fields = Record<string, unknown>

export interface Answer {
  /** Only our own words and figures, as is `next`: never a name or a text from the page. */
  summary: string
  next?: string
  fields?: Fields
  images?: [caption: string, Image][]
  /** Paths of what is too large to send, by what each holds. */
  files?: Record<string, string>
}

/** Rounds the numbers, cuts the texts, drops what is empty, and then the ends of the largest lists until all fits. */
export function bounded(fields: Fields): Fields {
  const kept: Fields = JSON.parse(
    JSON.stringify(fields, (_, value: unknown) => {
      if (typeof value === 'string') return printable(shortened(value, MAX_TEXT_CHARACTERS))
      if (typeof value === 'number')
        return Math.abs(value) < 100 ? Number(value.toPrecision(3)) : Math.round(value)
      return Array.isArray(value) && value.length === 0 ? undefined : value
    }),
  )
  const sizeOf = (value: unknown) => JSON.stringify(value).length
  const omitted: Record<string, number> = {}
  while (sizeOf(kept) > MAX_FIELD_CHARACTERS) {
    const lists = Object.entries(kept).filter(
      ([, value]) => Array.isArray(value) && value.length > 0,
    )
    if (lists.length === 0) break
    const [name, list] = lists.reduce((a, b) => (sizeOf(b) > sizeOf(a) ? b : a))
    ;(list as unknown[]).pop()
    kept.omitted = Object.assign(omitted, { [name]: (omitted[name] ?? 0) + 1 })
  }
  return kept
}

export function sentences(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join(' ')
}

/** What an agent calls it, and gives back to ask about it. */
export function scopeLabel({ path }: Pick<ScopeReport, 'path'>): string {
  const names = path[0] === 'frame' && path.length > 1 ? path.slice(1) : path
  return printable(shortened(names.join(' > '), MAX_NAME_CHARACTERS))
}

export function placeOf(line: CodeLine | null | undefined): string | undefined {
  return line ? `${line.file}:${line.line}` : undefined
}

/** Its line, and those that led there: a helper's line alone doesn't say which of its callers is meant. */
export function lineFields(stack: Stack | null): Fields {
  const [, caller, ...outer] = new Set(stack?.map(placeOf))
  return {
    file: stack?.[0]?.file ?? null,
    line: stack?.[0]?.line ?? null,
    via: caller ? [caller, ...outer.slice(-OUTERMOST_CALLERS)] : [],
  }
}

export function findingFields(finding: Finding): Fields {
  const { kind, message, advice, when, ms, interval, bytes, stack, picture } = finding
  const isSaving = isFix(finding) || interval !== undefined
  return {
    kind,
    found: message,
    change: advice,
    ...lineFields(stack),
    when: when === 'every frame' ? undefined : when,
    [isSaving ? 'savedMs' : 'costMs']: ms,
    interval,
    bytes: bytes ?? undefined,
    picture: picture?.verdict ?? (isFix(finding) ? 'same' : 'not tried'),
  }
}

/** To follow a verb, such as "saves". */
export function savingWords({ ms, interval }: Estimate, frameMs: number): string {
  const share = Math.round((Math.abs(ms) / frameMs) * 100)
  return `${formatAmount(ms)} ms (${interval.map(formatAmount).join(' to ')}), ${share}% of a replayed frame of ${formatAmount(frameMs)} ms`
}

export function pictureSentence(picture: Pick<PictureChange, 'verdict' | 'error'> | null): string {
  if (!picture) return "A replay can't show what that does to the picture."
  const { verdict, error } = picture
  if (verdict === 'same') return 'The picture is the same.'
  const outcome = verdict === 'close' ? 'is close' : 'changed'
  return `The picture ${outcome}: its worst tile differs by ${formatPercent(error)}, and close is up to ${formatPercent(CLOSE_PICTURE_ERROR)}.`
}

export function softwareSentence(reports: Pick<Report, 'renderer'>[]): string | false {
  return (
    reports.some(({ renderer }) => isSoftwareRenderer(renderer ?? '')) &&
    'This is a software renderer, so a GPU may rank the costs differently.'
  )
}
