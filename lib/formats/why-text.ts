// The part of a report that gives the results of `why`.

import type { Finding, Report, ScopeReport } from '../analysis/report-types.js'
import { formatAmount, formatEstimate } from '../analysis/why/words.js'
import { isSoftwareRenderer } from '../model/renderer.js'
import { formatCodeLine } from './scene-text.js'
import { printable, shortened } from './terminal-text.js'
import { LINE_CELLS, wrapped, type MeasureText } from './text-table.js'

const AMOUNT_CELLS = 8
const MAX_PATH_CHARACTERS = 200
const MAX_MATERIAL_CHARACTERS = 64

type Why = NonNullable<Report['why']>

export function isFromExperiment({ kind }: Finding): boolean {
  return kind === 'scope' || kind === 'resolution' || kind === 'antialiasing'
}

/** Empty for a recording that has none. */
export function whyLines(report: Report, measure: MeasureText): string[] {
  const { why, renderer } = report
  if (!why) return []
  const fill = (text: string, cells: number = LINE_CELLS) =>
    wrapped(printable(text).split(' '), '', cells, measure)
  const item = (ms: number, paragraphs: (string | null | undefined | false)[]) =>
    paragraphs
      .flatMap((text) => (text ? fill(text, LINE_CELLS - AMOUNT_CELLS - 2) : []))
      .map((line, index) => {
        const amount = index === 0 ? `${formatAmount(ms)} ms` : ''
        return `${amount.padStart(AMOUNT_CELLS)}  ${line}`
      })
  const adviceOf = (kind: Finding['kind']) =>
    report.findings.find((finding) => finding.kind === kind)?.advice
  const studied = report.scopes
    .filter((scope) => scope.why)
    .sort((a, b) => b.why!.savedMs - a.why!.savedMs)
  const { resolution, antialiasing } = why
  const hasResults = studied.length > 0 || resolution || antialiasing
  const remarks = [
    ...why.notes,
    ...(hasResults && renderer && isSoftwareRenderer(renderer)
      ? ['This is a software renderer. On a GPU, the causes and their order may differ.']
      : []),
  ]
  return [
    ...leadWords(report, why).flatMap((text) => fill(text)),
    ...(hasResults
      ? [`What each change would save, of a frame of ${formatAmount(why.frameMs)} ms`]
      : []),
    ...studied.flatMap((scope) => item(scope.why!.savedMs, scopeParagraphs(scope))),
    ...(resolution
      ? item(resolution.saved.ms, [
          `pixel ratio ${resolution.to} instead of ${resolution.from} ${rangeOf(resolution.saved)}`,
          adviceOf('resolution'),
        ])
      : []),
    ...(antialiasing
      ? item(antialiasing.saved.ms, [
          `no antialiasing ${rangeOf(antialiasing.saved)}`,
          adviceOf('antialiasing'),
        ])
      : []),
    ...remarks.flatMap((text) => fill(text)),
  ]
}

function leadWords({ pace }: Report, { isCpuBound, cpuMs }: Why): string[] {
  if (isCpuBound) {
    return [
      `The page is bound by its CPU: its script takes ${formatAmount(cpuMs)} ms a frame. Saving GPU time will not raise its frame rate.`,
    ]
  }
  return pace?.limit === 'display'
    ? ['The page keeps up with the display, so a saving leaves room, and adds no frames.']
    : []
}

function scopeParagraphs({ path, why, stack, shaderAt }: ScopeReport): (string | null | false)[] {
  const { message, advice, disagreement, materials, interval } = why!
  const name = shortened(path.slice(path.length > 1 ? 1 : 0).join(' > '), MAX_PATH_CHARACTERS)
  const places = [
    shaderAt && `shader at ${formatCodeLine(shaderAt)}`,
    stack && `drawn at ${formatCodeLine(stack[0])}`,
  ]
  const hasSaving = interval[0] > 0
  return [
    `without ${name} ${rangeOf(why!)}`,
    (hasSaving || why!.cause) && message,
    ...(materials ?? []).map(({ name, cause, savedMs, interval }) => {
      const saved = formatEstimate({ ms: savedMs, interval })
      return `of that, ${shortened(name, MAX_MATERIAL_CHARACTERS)}: ${saved}${cause ? `, ${cause}` : ''}`
    }),
    Boolean(advice) && places.filter(Boolean).join('; '),
    disagreement,
    advice,
  ]
}

function rangeOf({ interval }: { interval: [number, number] }): string {
  const range = interval.map(formatAmount).join(' to ')
  return interval[0] <= 0 && interval[1] >= 0 ? `(${range}: lost in the noise)` : `(${range})`
}
