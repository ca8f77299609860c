// An agent's answers about a page: where its time goes, and what to change.

import { fixFindings, isFix } from '../../analysis/fixes/report-fixes.js'
import { isAbandoned, pageFindings, type Reported } from '../../analysis/page.js'
import type { Finding, Report } from '../../analysis/report-types.js'
import { bottleneckView, timerDoubts } from '../bottleneck.js'
import { machineSentence, slowFramesSentence } from '../findings.js'
import { capWords } from '../fixes.js'
import { counted } from '../numbers.js'
import { busiestFirst, pageVerdict } from '../page.js'
import { entriesOf } from '../report-entries.js'
import { slowestScopes } from '../slowest-scopes.js'
import {
  type Answer,
  type Fields,
  findingFields,
  lineFields,
  pictureSentence,
  placeOf,
  savingWords,
  scopeLabel,
  sentences,
  softwareSentence,
} from './answer.js'

const MOST = { findings: 5, fixes: 8, scopes: 6, script: 5, notes: 5 }
/** Script that takes less of a frame is not worth a list. */
const LISTED_SCRIPT_SHARE = 0.25

export const HOW_TO_PROVE =
  'Before you edit, keep an unedited copy of the app, as with `cp -r` or `git worktree`. Then compare_pages proves the edit against it.'

/** `whyNotFrozen` is null if the page is open for more questions. */
export function profileAnswer(all: Reported[], whyNotFrozen: string | null): Answer {
  const [{ report, recording }] = busiestFirst(all)
  const findings = pageFindings(all).flatMap(({ finding, source }) =>
    // The summary says that the renderer is software, which no edit can change.
    source || finding.kind !== 'browser' ? finding : [],
  )
  const { pace, script, slowFrames, frames, outliers } = report
  const hasScript = pace && pace.cpuMs + pace.betweenMs >= pace.intervalMs * LISTED_SCRIPT_SHARE
  const errors = new Map(
    all.flatMap((each) => each.report.errors.map((error) => [error.message, error.stack])),
  )
  const picture = all.map((each) => each.recording.facts!.pictures?.page).find(Boolean)
  return {
    summary: sentences(
      errors.size > 0 &&
        'Something went wrong, so these figures may not be of the whole page: see `errors`.',
      verdictSentences(all),
      Boolean(slowFrames?.count) && slowFramesSentence(slowFrames!, frames + outliers),
      findings.length > 0 && `It has ${counted(findings.length, 'finding')}, costliest first.`,
      machineSentence([report]),
      softwareSentence([report]),
      whyNotFrozen
        ? 'The page is closed, as `notFrozen` says.'
        : 'The page is open, at a frozen frame.',
    ),
    next: whyNotFrozen
      ? `Nothing can be tried on it. explain_scope still gives a scope's lines and shader. ${HOW_TO_PROVE}`
      : 'find_fixes measures what to change on the GPU, and explain_scope looks into one scope.',
    fields: {
      errors: [...errors].map(([message, stack]) => ({ message, ...lineFields(stack) })),
      bound: pace?.limit ?? null,
      gpuMs: pace?.gpuMs ?? null,
      cpuMs: pace?.cpuMs ?? null,
      intervalMs: pace?.intervalMs ?? null,
      draws: report.scopes.find(({ path }) => path.join() === 'frame')?.draws ?? null,
      engines: recording.facts!.engines,
      notFrozen: whyNotFrozen ?? undefined,
      findings: findings.slice(0, MOST.findings).map(findingFields),
      slowest: slowestFields(all),
      script: (hasScript ? script : null)
        ?.slice(0, MOST.script)
        .map(({ name, ms, stack }) => ({ name, ms, ...lineFields(stack) })),
      notes: notesOf(all, ({ report }) => [
        ...timerDoubts(report).map(({ text }) => text),
        ...report.notes,
      ]),
    },
    images: picture && [["The page's canvases", picture]],
  }
}

export function fixesAnswer(all: Reported[]): Answer {
  const numbered = all.flatMap((each) =>
    fixFindings(each.report, each.recording).map((finding) => ({ finding, each })),
  )
  const planOf = ({ recording }: Reported) => recording.facts!.fixes?.plan
  const [planned] = all.filter(planOf).sort((a, b) => planOf(b)!.saved.ms - planOf(a)!.saved.ms)
  const [plan, frameMs] = [planned && planOf(planned), planned?.report.search!.frameMs]
  const first = numbered.findIndex(({ each }) => each === planned) + 1
  const steps = plan?.steps.map((at) => first + at) ?? []
  const fixes = numbered
    .map(({ finding, each }, at) => ({
      fix: at + 1,
      context: contextOf(each, all),
      ...findingFields(finding),
    }))
    .sort((a, b) => Number(steps.includes(b.fix)) - Number(steps.includes(a.fix)))
  const findings = pageFindings(all).flatMap(({ finding }) => (isFix(finding) ? [] : finding))
  const spoils = ({ picture }: Finding) => Number(picture?.verdict === 'changed')
  findings.sort((a, b) => spoils(a) - spoils(b))
  const reports = all.map(({ report }) => report)
  const isCpuBound = reports.some(({ why }) => why?.isCpuBound)
  return {
    summary: sentences(
      isCpuBound &&
        'The page is bound by its script, so begin with `findings`: saving GPU time adds no frames.',
      plan
        ? `${steps.length > 1 ? `Fixes ${steps.join(', ')} together save` : `Fix ${steps[0]} saves`} ${savingWords(plan.saved, frameMs!)}. ${pictureSentence(plan.picture)}`
        : whyNoPlan(reports, fixes.length),
      ...(planned?.report.why?.plan ? capWords(planned.report) : []),
      fixes.length > 1 && "Each fix's saving is its own, and they overlap.",
      findings.length > 0 &&
        '`findings` has the other costs and their causes. A saving there is the most to be had, and its picture may change.',
      softwareSentence(reports),
    ),
    next: `try_change shows a fix's pictures, or times a shader edit of your own. ${HOW_TO_PROVE}`,
    fields: {
      plan: plan
        ? {
            fixes: steps,
            frameMs,
            savedMs: plan.saved.ms,
            interval: plan.saved.interval,
            picture: plan.picture.verdict,
          }
        : null,
      fixes: fixes.slice(0, MOST.fixes),
      findings: findings.slice(0, MOST.findings).map(findingFields),
      notes: notesOf(all, ({ report: { search, why } }) => [
        ...(search?.notes ?? []),
        ...(why?.notes ?? []),
      ]),
    },
  }
}

/** Contexts are numbered from 1, and only on a page that has several. */
export function contextOf(each: Reported, all: Reported[]): number | undefined {
  return all.length > 1 ? all.indexOf(each) + 1 : undefined
}

function whyNoPlan(reports: Report[], fixCount: number): string {
  if (fixCount > 0)
    return '`fixes` has what to change. None shortens a frame that is drawn, or they were not timed together.'
  return reports.some(({ search }) => search?.frames)
    ? 'No waste or trade was found that keeps the picture. So change how the slowest scopes do their work.'
    : 'No fix could be looked for, as `notes` says.'
}

function verdictSentences(all: Reported[]): string {
  const view = all.length === 1 && bottleneckView(all[0].report)
  if (view) return sentences(`${view.headline}: ${view.figures}.`, ...view.remarks)
  const verdict = pageVerdict(all)
  return verdict ? `${verdict}.` : 'It drew too few frames for a verdict.'
}

function slowestFields(all: Reported[]): Fields[] {
  return all
    .filter((each) => !isAbandoned(each) || all.length === 1)
    .flatMap((each) =>
      slowestScopes(each.report, entriesOf(each.report)).map(({ entry: { scope }, share }) => ({
        scope: scopeLabel(scope),
        context: contextOf(each, all),
        gpuMs: scope.average.gpuSelfMs,
        share,
        draws: scope.draws,
        ...lineFields(scope.madeAt ?? scope.stack),
        shaderAt: placeOf(scope.shaderAt),
      })),
    )
    .sort((a, b) => (b.gpuMs ?? 0) - (a.gpuMs ?? 0))
    .slice(0, MOST.scopes)
}

function notesOf(all: Reported[], of: (each: Reported) => string[]): string[] {
  return [...new Set(all.flatMap(of))].slice(0, MOST.notes)
}
