// What a recording's page opens with: the bottleneck, and the few figures behind it.

import { formatNs } from '../../../analysis/findings/rules/rule.js'
import type { Report } from '../../../analysis/report-types.js'
import { formatMs, formatWhole } from '../../../views/numbers.js'
import { errorLines } from '../../../views/report-summary.js'
import { distortionLines, timerDoubts, bottleneckView } from '../../../views/bottleneck.js'
import { formatBytes } from '../../../model/bytes.js'
import { NS_PER_MS, type TimerKind } from '../../../model/recording.js'
import { isSoftwareRenderer } from '../../../model/renderer.js'
import type { SummaryView, Tone } from '../view-types.js'
import { shown } from './words.js'
import { clockOf } from '../../../views/clocks.js'

const ON_SOFTWARE = 'This ran on a software renderer, so scopes may rank differently on a GPU.'

const WHY_NO_BOTTLENECK: Partial<Record<TimerKind, string[]>> = {
  none: ['No GPU timer was used, so what limits the frame rate is unknown.'],
  sync: [
    'The GPU was waited for at each scope, which slowed the page, so what limits its frame rate is unknown.',
  ],
}

export function summaryView(report: Report): SummaryView {
  const { pace, timer, renderer, undisturbed, slowFrames, findings } = report
  const bottleneck = bottleneckView(report)
  const troubles = [
    slowFrames?.count && counted(slowFrames.count, 'slow frame'),
    findings.some(({ kind }) => kind === 'leak') && 'a leak',
    report.memory?.atContextLoss && 'a lost context',
    report.errors.length > 0 && counted(report.errors.length, 'error'),
  ].filter(Boolean)
  const headline = bottleneck?.headline ?? whatItHolds(report)
  return {
    warnings: [
      ...errorLines(report).map((lines) => lines.map(shown).join('\n')),
      ...timerDoubts(report).map(({ text }) => text),
    ],
    headline: shown(headline + (troubles.length > 0 ? `, with ${troubles.join(' and ')}` : '')),
    tone: troubles.length > 0 ? 'bad' : toneOf(report),
    sentences: [
      ...(bottleneck ? [`${bottleneck.figures}.`, ...bottleneck.remarks] : []),
      ...(undisturbed ? distortionLines(report) : []),
      ...(pace || !timer ? [] : (WHY_NO_BOTTLENECK[timer] ?? [])),
      ...(renderer && isSoftwareRenderer(renderer) ? [ON_SOFTWARE] : []),
    ].map(shown),
    figures: figuresOf(report).filter((figure) => typeof figure === 'object' && figure !== null),
  }
}

function whatItHolds({ frames, scopes, timer }: Report): string {
  if (timer === 'none' && scopes.length > 0) return 'CPU times only'
  const [count, noun] = frames > 0 ? [frames, 'frame'] : [scopes.length, 'scope']
  return count > 0 ? counted(count, noun) : 'Nothing was captured'
}

function counted(count: number, noun: string): string {
  return `${formatWhole(count)} ${noun}${count === 1 ? '' : 's'}`
}

function toneOf({ pace }: Report): Tone {
  if (!pace || pace.limit === 'page') return 'plain'
  if (pace.limit === 'display') return 'good'
  return pace.limit === 'display or work' ? 'doubt' : 'bad'
}

function figuresOf(report: Report): (SummaryView['figures'][number] | null | false | 0)[] {
  const { pace, slowFrames, memory, load, resolutionMs, cpuResolutionMs, frames } = report
  const frame = frames > 0 ? report.scopes.find(({ path }) => path[0] === 'frame') : undefined
  const typical = report.undisturbed ?? pace
  const gpuMs = frame?.gpuMs ? (typical?.gpuMs ?? frame.gpuMs.median) : null
  const cpuMs = frame?.cpuMs ? (typical?.cpuMs ?? frame.cpuMs.median) : null
  const unslowedMs = report.timer === 'none' ? report.frameIntervalMs?.median : null
  const intervalMs = pace?.intervalMs ?? unslowedMs ?? null
  const hint = report.undisturbed ? 'undisturbed frame' : 'typical frame'
  const { draws = null, primitives = null } = frame?.counts ?? { draws: frame?.draws }
  const time = (ms: number) => formatNs(ms * NS_PER_MS)
  const clock = { GPU: 'GPU', wall: 'GPU, waited for' }[clockOf(report)] ?? 'Time'
  return [
    gpuMs !== null && {
      label: clock,
      value: `${formatMs(gpuMs, resolutionMs)} ms`,
      hint,
      tone: 'gpu',
    },
    cpuMs !== null && {
      label: 'CPU',
      value: `${formatMs(cpuMs, cpuResolutionMs)} ms`,
      hint,
      tone: 'cpu',
    },
    intervalMs && {
      label: 'Frame rate',
      value: `${Number((1000 / intervalMs).toPrecision(intervalMs > 10 ? 2 : 3))} fps`,
      hint: `every ${time(intervalMs)}`,
    },
    slowFrames && {
      label: 'Slow frames',
      value: `${slowFrames.count} of ${formatWhole(frames + report.outliers)}`,
      hint: slowFrames.count > 0 ? `worst ${time(slowFrames.worst[0].ms)}` : undefined,
      tone: slowFrames.count > 0 ? 'bad' : undefined,
    },
    load && { label: 'First frame', value: time(load.firstFrameMs), hint: 'from navigation' },
    draws !== null && {
      label: 'Draws',
      value: formatWhole(Math.round(draws)),
      hint: primitives === null ? 'a frame' : counted(Math.round(primitives), 'primitive'),
    },
    memory && {
      label: 'Memory',
      value: formatBytes((memory.atContextLoss ?? memory).bytes),
      hint: memory.isPartial ? 'partial' : `peak ${formatBytes(memory.peakBytes)}`,
    },
  ]
}
