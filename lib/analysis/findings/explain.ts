// Adds to a report its slow frames, its load, its script, its memory, and the findings that explain them.

import type { Job } from '../../model/job.js'
import { NS_PER_MS, rootRows, type Recording } from '../../model/recording.js'
import { reportMemory } from '../memory.js'
import type { Finding, Report, SlowFrames } from '../report-types.js'
import { scriptTimes } from '../script-times.js'
import { abandonedFinding } from './abandoned.js'
import { blame } from './blame.js'
import { browserFindings } from './browser.js'
import { failedDrawFindings } from './failed-draws.js'
import { FrameCharges, usualCharges } from './frame-charges.js'
import { findUsual, timeFrames } from './frame-times.js'
import { isSameLine, withHabits } from './habits.js'
import { heapFindings } from './heap.js'
import { leakFindings } from './leaks.js'
import { explainLoad } from './load.js'
import { ranked } from './ranking.js'
import { formatNs, settingOf, type Setting } from './rules/rule.js'
import { loadingFindings, slowFrameFindings, type Stutter } from './slow-frames.js'
import { findSlowing } from './slowing.js'
import { steadyFindings, typicalCharges } from './steady.js'
import { unbatchedFindings } from './unbatched.js'
import { findWithin } from './within.js'

/** With fewer, no frame is usual. */
const FEWEST_FRAMES = 5
const MAX_FINDINGS = 50
const MAX_WORST_FRAMES = 20
const OWN_STUTTER = { ratio: 3, ms: 50 }

/** `recording` must have both tracks, unless it was made with no GPU timer. */
export function* explain(summary: Report, recording: Recording): Job<Report> {
  const { memory, heap, browser, isAbandoned, failedDraws = [], tookTurns } = recording.facts!
  const setting = { ...settingOf(recording), gpuMs: summary.pace?.gpuMs ?? null }
  const report: Report = {
    ...summary,
    memory: memory ? reportMemory(memory, heap) : null,
    script: scriptTimes(recording, setting),
  }
  const { findings: ofFrames, ...times } = tookTurns
    ? { findings: [] }
    : yield* explainFrames(report, recording, setting)
  const timed = [
    ...ofFrames,
    ...(browser ? browserFindings(browser, report) : []),
    ...(isAbandoned ? [abandonedFinding([report], setting)] : []),
  ]
  const growing = ofFrames.filter(({ when }) => when === 'growing')
  const ofGpu = memory ? leakFindings(memory, setting, growing.length > 0) : []
  const leaks = [...ofGpu, ...(heap ? heapFindings(heap, [...ofGpu, ...growing]) : [])]
  const findings = [
    ...failedDrawFindings(failedDraws),
    ...ranked(timed, report.frames).slice(0, MAX_FINDINGS),
    ...leaks.sort((a, b) => (b.bytes ?? 0) - (a.bytes ?? 0)),
  ]
  return { ...report, ...times, findings }
}

type Explained = Pick<Report, 'findings'> & Partial<Pick<Report, 'load' | 'slowFrames'>>

function* explainFrames(report: Report, recording: Recording, setting: Setting): Job<Explained> {
  const all = timeFrames(recording)
  const frames = all.filter(({ root }) => root.loadNs === undefined)
  const loaded = all.find(({ root }) => root.loadNs !== undefined)
  const times = findUsual(frames, recording)
  const frameCharges = new FrameCharges(recording)
  const hasUsual = frames.filter(({ root }) => !root.outlier).length >= FEWEST_FRAMES
  if (loaded || (hasUsual && frames.some(({ tookNs }) => tookNs > times.slowNs)))
    yield* frameCharges.readScopes()

  const result: Explained = { findings: [] }
  if (loaded) {
    const before = [...rootRows(recording)].filter(([, row]) => row <= loaded.row)
    const charges = before.flatMap(([root, row]) => [
      ...frameCharges.withFirstDraws(root, row).charges.values(),
    ])
    const load = explainLoad(recording, loaded, charges, setting)
    result.load = load.times
    result.findings.push(...load.findings)
  }
  if (!hasUsual) return result

  const charged = yield* frameCharges.chargeAll(frames, times)
  const usual = { ...times, chargesNs: usualCharges(charged) }
  const stutter = { frames: charged, usual, ...blame(charged, usual) }
  findWithin(stutter.slow, charged, recording)
  yield
  const typical = withHabits(typicalCharges(charged.filter(({ root }) => !root.outlier)), setting)
  const steady = steadyFindings(typical, usual, report.pace, setting)
  const spikes = slowFrameFindings(stutter, setting)
  yield
  const slowing = findSlowing(charged, recording, setting)
  for (const byKey of slowing?.key ? [steady, spikes] : []) byKey.delete(slowing!.key!)
  // Objects that are made anew take long to draw for that reason.
  const isExplained = ({ stack: [at] }: Finding) =>
    [...steady.values()].some(({ kind, stack }) => kind === 'script' && isSameLine(stack[0], at))
  const unbatched = unbatchedFindings(recording, report, typical, setting).filter(
    // Draws that pile up are to be removed, not merged.
    (each) => !isExplained(each) && each.subject !== slowing?.finding.subject,
  )
  // That has the same remedy, and the line of what is to be batched.
  for (const { key, causes } of unbatched.length > 0 ? typical : [])
    if (causes[0]?.job === 'setting up draws') steady.delete(key)
  result.findings.push(
    ...joined(steady, spikes),
    ...loadingFindings(stutter, setting),
    ...(slowing ? [slowing.finding] : []),
    ...unbatched,
  )
  return { ...result, slowFrames: slowFramesOf(stutter) }
}

function slowFramesOf({ slow: all, blamed, usual }: Stutter): SlowFrames {
  const slow = all.filter(({ isLoading }) => !isLoading)
  const byMachine = new Set(
    blamed.flatMap(({ charge, number }) => (charge.kind === 'machine' ? number : [])),
  )
  const worst = slow.sort((a, b) => b.ns - a.ns).slice(0, MAX_WORST_FRAMES)
  return {
    count: slow.length,
    machineCount: slow.filter(({ number }) => byMachine.has(number)).length,
    usualMs: usual.usualNs / NS_PER_MS,
    worst: worst.map(({ number, ns, unexplainedNs, within }) => ({
      number,
      ms: ns / NS_PER_MS,
      unexplainedMs: byMachine.has(number) ? 0 : unexplainedNs / NS_PER_MS,
      ...(within && { within }),
    })),
  }
}

/** One thing gets one finding, unless its worst frame is a stutter far beyond its usual cost. */
function joined(steady: Map<string, Finding>, spikes: Map<string, Finding>): Finding[] {
  const apart = [...spikes].filter(([key, spike]) => {
    const finding = steady.get(key)
    if (!finding || spike.ms! > finding.ms! * OWN_STUTTER.ratio + OWN_STUTTER.ms) return true
    finding.message += `, and ${formatNs(spike.ms! * NS_PER_MS)} in frame ${spike.frames[0]}`
    return false
  })
  return [...steady.values(), ...apart.map(([, spike]) => spike)]
}
