import { join } from 'node:path'
import type { WebGPUDiagnosis } from '../../node/browser/diagnose-webgpu.js'
import { NoWebGL, type Diagnosis } from '../../session/timer-check.js'
import { diagnose } from '../../node/browser/diagnose.js'
import type { BrowserChoice } from '../../node/browser/launch.js'
import { printable } from '../../views/terminal-text.js'
import { EXIT_FINDING, paint, print, printJson } from '../io/console.js'
import { writeOutput } from '../io/write-output.js'
import { findKnownAnswers, type KnownAnswers } from '../known-answers.js'

interface Options extends BrowserChoice {
  json?: boolean
  full?: boolean
}

/** What --json says in place of WebGL's findings, if there is no WebGL. */
const NO_WEBGL = {
  renderer: null,
  software: null,
  timers: { webgl2: false, webgl1: false },
  verdict: 'unavailable',
  check: null,
  use: null,
}

/** The status is WebGL's alone, as scripts rely on. With `--full` it is that of the answers. */
export async function run(options: Options): Promise<number> {
  const { browser, webgl, webgpu } = await diagnose(options)
  if (!options.json) {
    print(
      (webgl
        ? describe(webgl, webgpu, options)
        : describeWithoutWebGL(browser, webgpu, options)
      ).join('\n'),
    )
  }
  const full = options.full && webgl ? await findKnownAnswers(options, webgl.software) : undefined
  const findings = { version: 1, browser, ...(webgl ?? NO_WEBGL), webgpu, full }
  if (full) writeOutput(join(full.folder, 'doctor.json'), JSON.stringify(findings, null, 2))
  if (options.json) printJson(findings)
  else if (full) print(describeAnswers(full).join('\n'))
  if (!webgl) throw new NoWebGL()
  const isGood = full
    ? full.errors.length === 0 && full.answers.every(({ outcome }) => outcome !== 'wrong')
    : webgl.verdict === 'reliable'
  return isGood ? 0 : EXIT_FINDING
}

function describeAnswers({ answers, errors, folder }: KnownAnswers): string[] {
  const colours = { right: 'green', wrong: 'red', none: 'yellow' } as const
  const rights = answers.filter(({ outcome }) => outcome === 'right').length
  return [
    `On a page with known answers, ${rights} of ${answers.length} were right:`,
    ...answers.map(({ command, question, expected, found, outcome }) => {
      const truth = found === expected ? '' : ` (it is ${expected})`
      return `  ${paint(outcome.padEnd(5), colours[outcome])}  ${command.padEnd(7)}  ${question}: ${found}${truth}`
    }),
    ...errors.map(printable),
    `The raw readings are in ${folder}.`,
  ]
}

function describe(
  diagnosis: Diagnosis,
  webgpu: WebGPUDiagnosis | null,
  options: Options,
): string[] {
  const { browser, renderer, software, timers, check, verdict, use } = diagnosis
  const has = (isThere: boolean) => (isThere ? 'yes' : 'no')
  const percent = (share: number) => `${(share * 100).toFixed(1)}%`
  return [
    line('Browser', browser),
    line('Renderer', renderer),
    line('Software', software ? onSoftware(options, 'no hardware GPU was found') : 'no'),
    line(
      'Timers',
      `WebGL2 ${has(timers.webgl2)}, WebGL1 ${has(timers.webgl1)}, WebGPU ${has(webgpu?.timestamps ?? false)}`,
    ),
    line('Self-check', '') + paint(verdict, verdict === 'reliable' ? 'green' : 'red'),
    ...figure(
      'scale',
      check.scale,
      (scale) => `${scale.toFixed(2)} of the wall clock (1 is right)`,
    ),
    ...figure(
      'growth',
      check.growth,
      (growth) => `${growth.toFixed(2)} of the wall clock's, with more work (1 is right)`,
    ),
    ...figure(
      'attribution',
      check.attribution,
      (share) => `${percent(share)} for the scope that did 75% of the work`,
    ),
    ...figure('empty', check.emptyShare, (share) => `${percent(share)} for scopes that did none`),
    ...figure('resolution', check.resolutionNs, (ns) => `${ns} ns`),
    ...figure('a switch', check.switchCostNs, (ns) => `${(ns / 1000).toFixed(1)} µs of GPU time`),
    ...figure('idle time', check.countsIdle, (isCounted) =>
      isCounted ? 'counted' : 'not counted',
    ),
    ...figure('rounds', check.rounds || null, String),
    line('Sync timer', '') +
      paint(check.syncVerdict, check.syncVerdict === 'reliable' ? 'green' : 'red'),
    ...figure(
      'waits for',
      check.syncWaitShare,
      (share) => `${percent(share)} of the work on another target`,
    ),
    ...describeWebGPU(webgpu, options),
    line('Use', `timer: '${use}'`),
    '',
    ...check.reasons.map(printable),
    ...(webgpu?.reasons ?? []),
  ]
}

function describeWithoutWebGL(
  browser: string,
  webgpu: WebGPUDiagnosis | null,
  options: Options,
): string[] {
  return [
    line('Browser', browser),
    line('WebGL', 'not available'),
    ...describeWebGPU(webgpu, options),
    '',
    ...(webgpu?.reasons ?? []),
  ]
}

function describeWebGPU(webgpu: WebGPUDiagnosis | null, options: Options): string[] {
  if (!webgpu) return [line('WebGPU', 'not available')]
  const { adapter, software, verdict, resolutionNs, growth } = webgpu
  const cause =
    process.platform === 'linux'
      ? 'no GPU was reached through Vulkan'
      : 'no hardware adapter was found'
  return [
    line('WebGPU', adapter),
    line('  software', software ? onSoftware(options, cause) : 'no'),
    line('  check', '') + paint(verdict, verdict === 'reliable' ? 'green' : 'red'),
    ...figure('resolution', resolutionNs, (ns) => `${ns} ns`),
    ...figure(
      'growth',
      growth,
      (times) => `${times.toFixed(2)} times the time, for 4 times the work`,
    ),
  ]
}

function onSoftware({ software, browserArg = [] }: Options, cause: string): string {
  const backEnd = browserArg.findLast((flag) => flag.startsWith('--use-angle='))
  const why = backEnd ? `with ${backEnd}` : `as ${software ? '--software asks' : cause}`
  return `yes, ${why}; scopes may rank differently on hardware`
}

function line(label: string, text: string): string {
  return label.padEnd(14) + printable(text)
}

function figure<Value>(
  label: string,
  value: Value | null,
  format: (value: Value) => string,
): string[] {
  return value === null ? [] : [line(`  ${label}`, format(value))]
}
