// The part of a report that gives the results of `why`.

import type { Finding, Report, ScopeReport } from '../../analysis/report-types.js'
import { formatAmount, formatEstimate, scopeWords } from '../../analysis/why/words.js'
import { isSoftwareRenderer } from '../../model/renderer.js'
import type { Stack } from '../../model/stack.js'
import type { Estimate } from '../../model/why.js'
import { formatCodeLine, informativeLines } from '../../views/scope-info-text.js'
import { printable, shortened } from '../../views/terminal-text.js'
import { LINE_CELLS, wrapped, type MeasureText } from './text-table.js'
import { atSize } from '../../views/verdict-text.js'

const AMOUNT_CELLS = 8
const MAX_PATH_CHARACTERS = 200
const MAX_MATERIAL_CHARACTERS = 64

const ON_SOFTWARE = 'This is a software renderer. On a GPU, the causes and their order may differ.'

type Why = NonNullable<Report['why']>

interface Item {
  change: string
  saved: Estimate
  details: (string | null | undefined | false)[]
  /** It has something to say even if it saves nothing. */
  isInformative?: boolean
  /** Absent for a change to the page as a whole. */
  scope?: ScopeReport
}

export interface WhySummary {
  lead: string[]
  heading: string
  items: Item[]
  remarks: string[]
}

export function isFromExperiment({ kind }: Finding): boolean {
  return kind === 'scope' || kind === 'resolution' || kind === 'antialiasing'
}

/** Empty for a recording that has none. */
export function whyLines(report: Report, measure: MeasureText): string[] {
  if (!report.why) return []
  const fill = (text: string, cells: number = LINE_CELLS) =>
    wrapped(printable(text).split(' '), '', cells, measure)
  const itemLines = ({ saved, change, details }: Item) =>
    [`${change} ${rangeOf(saved)}`, ...details]
      .flatMap((text) => (text ? fill(text, LINE_CELLS - AMOUNT_CELLS - 2) : []))
      .map((line, index) => {
        const amount = index === 0 ? `${formatAmount(saved.ms)} ms` : ''
        return `${amount.padStart(AMOUNT_CELLS)}  ${line}`
      })
  const { lead, heading, items, remarks } = summarizeWhy(report, report.why)
  const unseen = items.filter(isUnseen).map(({ change, saved }) => `${change} ${rangeOf(saved)}`)
  return [
    ...(items.length > 0 ? [...lead.flatMap((text) => fill(text)), heading] : []),
    ...items.filter((item) => !isUnseen(item)).flatMap(itemLines),
    ...(unseen.length > 0 ? fill(`No saving shows above the noise: ${unseen.join('; ')}.`) : []),
    ...remarks.flatMap((text) => fill(text)),
  ]
}

export function summarizeWhy(report: Report, why: Why): WhySummary {
  const { scopes, renderer } = report
  const stacks = scopes.flatMap(({ stack }) => (stack ? [stack] : []))
  const scopeItems = scopes.flatMap((scope) => (scope.why ? scopeItem(scope, stacks) : []))
  const items = [...scopeItems.sort((a, b) => b.saved.ms - a.saved.ms), ...pageItems(report, why)]
  const isSoftware = items.length > 0 && renderer && isSoftwareRenderer(renderer)
  return {
    lead: leadWords(report, why),
    heading: `What each change would save, of a frame of ${formatAmount(why.frameMs)} ms, with 95% intervals`,
    items,
    remarks: [...why.notes, ...(isSoftware ? [ON_SOFTWARE] : [])],
  }
}

function leadWords(report: Report, { isCpuBound, cpuMs }: Why): string[] {
  if (isCpuBound) {
    return [
      `The page is bound by its CPU: its script takes ${formatAmount(cpuMs)} ms a frame. Saving GPU time will not raise its frame rate.`,
    ]
  }
  return report.pace?.limit === 'display'
    ? [
        `The page keeps up with the display${atSize(report)}, so a saving leaves room, and adds no frames.`,
      ]
    : []
}

function scopeItem(scope: ScopeReport, stacks: Stack[]): Item {
  const { why, stack, shaderAt } = scope
  const { message, advice, disagreement, materials, savedMs, interval, cause } = why!
  const name = shortened(scopeWords(scope), MAX_PATH_CHARACTERS)
  const [line, caller] = stack ? informativeLines(stack, stacks) : []
  const places = [
    shaderAt && `shader at ${formatCodeLine(shaderAt)}`,
    line && `drawn at ${line}`,
    caller && `called from ${caller}`,
  ]
  const hasSaving = interval[0] > 0
  const clearMaterials = materials?.filter(({ interval }) => interval[0] > 0) ?? []
  const unclearCount = (materials?.length ?? 0) - clearMaterials.length
  const details = [
    (hasSaving || cause) && message,
    ...clearMaterials.map(({ name, cause, savedMs, interval }) => {
      const saved = formatEstimate({ ms: savedMs, interval })
      return `of that, ${shortened(name, MAX_MATERIAL_CHARACTERS)}: ${saved}${cause ? `, ${cause}` : ''}`
    }),
    hasSaving && unclearCount > 0 && `materials with no clear saving: ${unclearCount}`,
    (advice || cause) && places.filter(Boolean).join('; '),
    disagreement,
    advice,
  ]
  const saved = { ms: savedMs, interval }
  const isInformative = Boolean(disagreement || cause)
  return { change: `without ${name}`, saved, details, isInformative, scope }
}

function pageItems({ findings }: Report, { resolution, antialiasing }: Why): Item[] {
  const item = (kind: Finding['kind'], change: string, saved: Estimate) => ({
    change,
    saved,
    details: [findings.find((finding) => finding.kind === kind)?.advice],
  })
  return [
    resolution &&
      item(
        'resolution',
        `pixel ratio ${resolution.to} instead of ${resolution.from}`,
        resolution.saved,
      ),
    antialiasing && item('antialiasing', 'no antialiasing', antialiasing.saved),
  ].filter((each) => each !== null)
}

function isUnseen({ saved: { interval }, isInformative }: Item): boolean {
  return interval[0] <= 0 && interval[1] >= 0 && !isInformative
}

function rangeOf({ interval }: Estimate): string {
  return `(${interval.map(formatAmount).join(' to ')})`
}
