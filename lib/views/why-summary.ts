// The results of `why`, in words.

import { isFix } from '../analysis/fixes/report-fixes.js'
import type { Finding, Report, ScopeReport } from '../analysis/report-types.js'
import { formatAmount, formatEstimate, scopeWords, splitWords } from '../analysis/why/words.js'
import { isSoftwareRenderer } from '../model/renderer.js'
import type { Estimate } from '../model/why.js'
import { pictureWords } from './fixes.js'
import { lineWords } from './scope-info-text.js'
import { type ShaderRows, shaderRows } from './shader-split.js'
import { shortened } from './terminal-text.js'
import { atSize } from './bottleneck.js'

const MAX_PATH_CHARACTERS = 200
const MAX_MATERIAL_CHARACTERS = 64

const ON_SOFTWARE = 'This is a software renderer. On a GPU, the causes and their order may differ.'
const SOFTWARE_PRICES =
  "So may a shader's shares, as it prices arithmetic, branches and sampling differently. The counts hold."

type Why = NonNullable<Report['why']>

export interface SavingView {
  change: string
  saved: Estimate
  details: (string | null | undefined | false)[]
  /** They follow the details, and then comes `advice`. */
  shader?: ShaderRows | null
  advice?: string | null
  /** It has something to say even if it saves nothing. */
  isInformative?: boolean
  /** Absent for a change to the page as a whole. */
  scope?: ScopeReport
}

export interface WhySummary {
  lead: string[]
  heading: string
  items: SavingView[]
  remarks: string[]
}

export function isFromExperiment({ kind }: Finding): boolean {
  return kind === 'scope' || kind === 'resolution' || kind === 'antialiasing'
}

/** Whether its fixes matter more than its other findings. */
export function leadsWithFix({ findings: [first] }: Report): boolean {
  const isUntimed = first?.ms === null && first.kind !== 'failed-draws'
  return !first || isFix(first) || isFromExperiment(first) || isUntimed
}

export function summarizeWhy(report: Report, why: Why): WhySummary {
  const { scopes, renderer } = report
  const scopeItems = scopes.flatMap((scope) => (scope.why ? scopeItem(scope, scopes) : []))
  const items = [...scopeItems.sort((a, b) => b.saved.ms - a.saved.ms), ...pageItems(report, why)]
  const isSoftware = items.length > 0 && renderer && isSoftwareRenderer(renderer)
  return {
    // A plan says what would cap its gain.
    lead: why.plan ? [] : leadWords(report, why),
    heading: `What each change would save, of a frame of ${formatAmount(why.frameMs)} ms, with 95% intervals`,
    items,
    remarks: [
      ...why.notes,
      ...(isSoftware
        ? [items.some(({ shader }) => shader) ? `${ON_SOFTWARE} ${SOFTWARE_PRICES}` : ON_SOFTWARE]
        : []),
    ],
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

function scopeItem(scope: ScopeReport, others: ScopeReport[]): SavingView {
  const { why } = scope
  const { message, advice, disagreement, materials, savedMs, interval, cause } = why!
  const name = shortened(scopeWords(scope), MAX_PATH_CHARACTERS)
  const places = lineWords(scope, others, 'drawn')
  const hasSaving = interval[0] > 0
  const clearMaterials = materials?.filter(({ interval }) => interval[0] > 0) ?? []
  const unclearCount = (materials?.length ?? 0) - clearMaterials.length
  const details = [
    (hasSaving || cause) && message,
    hasSaving && splitWords(why!.parts),
    ...clearMaterials.map(({ name, cause, savedMs, interval }) => {
      const saved = formatEstimate({ ms: savedMs, interval })
      return `of that, ${shortened(name, MAX_MATERIAL_CHARACTERS)}: ${saved}${cause ? `, ${cause}` : ''}`
    }),
    hasSaving && unclearCount > 0 && `materials with no clear saving: ${unclearCount}`,
    (advice || cause) && places.join('; '),
    disagreement,
  ]
  const saved = { ms: savedMs, interval }
  const isInformative = Boolean(disagreement || cause)
  return {
    change: `without ${name}`,
    saved,
    details,
    shader: shaderRows(why!),
    advice,
    isInformative,
    scope,
  }
}

/** Those that are fixes have been told of. */
function pageItems({ findings }: Report, { resolution, antialiasing }: Why): SavingView[] {
  const item = (
    kind: Finding['kind'],
    change: string,
    { saved, picture }: NonNullable<Why['antialiasing']>,
  ) => {
    const own = findings.filter((finding) => finding.kind === kind)
    if (own.some((finding) => isFix(finding) && finding.ms === saved.ms)) return null
    const advice = own.find((finding) => !isFix(finding))?.advice
    const outcome = picture && (picture.verdict === 'same' ? 'the same' : pictureWords(picture))
    return { change, saved, details: [outcome && `the picture is ${outcome}`], advice }
  }
  return [
    resolution &&
      item('resolution', `pixel ratio ${resolution.to} instead of ${resolution.from}`, resolution),
    antialiasing && item('antialiasing', 'no antialiasing', antialiasing),
  ].filter((each) => each !== null)
}
