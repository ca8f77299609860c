// Whether `record` puts first a fault that was planted in script, in the heap or in the page around the
// canvas, and finds nothing on a healthy page, even beside a busy core. `FAULTS=regex` picks cases.
import { execFile, spawn } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { ROOT } from '../scripts/set-up.mjs'
import {
  faultOf,
  FRAME_FOLDER,
  FRAME_PAGES,
  HEALTHY_PAGES,
  plantedFaults,
} from '../spec/frame/cases.mjs'
import { buildEnginePages } from '../spec/support/engine-pages.mjs'

const HEALTHY_RUNS = 20
const wanted = new RegExp(process.env.FAULTS ?? '')

async function record(folder, page, options) {
  const args = [
    `${ROOT}bin/webgl-profiler.js`,
    'record',
    `${ROOT}${FRAME_FOLDER}/build/${page}`,
    '--root',
    ROOT,
  ]
  const common = ['--json', '--no-fixes', '--viewport', '640x360']
  const { stdout } = await promisify(execFile)(process.execPath, [...args, ...common, ...options], {
    cwd: folder,
    maxBuffer: 1e8,
  })
  const {
    page: { findings },
    recordings: [{ pace }],
  } = JSON.parse(stdout)
  // On a machine with no GPU, that would be the first finding of every page.
  return { pace, findings: findings.filter(({ subject }) => subject !== 'software rendering') }
}

/** The saving that is given, over that of making the change. */
async function batchingRatio(folder) {
  const before = await record(folder, 'three.html?unbatched', ['--frames', '40'])
  const after = await record(folder, 'three.html?batched', ['--frames', '40'])
  const [beforeMs, afterMs] = [before, after].map(({ pace }) => Math.max(pace.gpuMs, pace.cpuMs))
  const givenMs = before.findings.find(({ kind }) => kind === 'unbatched')?.ms ?? 0
  return [
    givenMs / (beforeMs - afterMs),
    `${givenMs.toFixed(0)} ms given; ${beforeMs.toFixed(0)} to ${afterMs.toFixed(0)} ms`,
  ]
}

export default async function (result) {
  buildEnginePages(ROOT, FRAME_PAGES, FRAME_FOLDER)
  const folder = mkdtempSync(join(tmpdir(), 'webgl-profiler-'))
  const faults = plantedFaults(ROOT).filter(({ page, query }) => wanted.test(`${page} ${query}`))
  let right = 0
  for (const fault of faults) {
    const { findings } = await record(folder, `${fault.page}.html?${fault.query}`, fault.options)
    const wrong = faultOf(findings, fault)
    if (!wrong) right++
    result(`${fault.page}: ${fault.query}`, findings.length, {
      unit: ' found',
      detail: wrong ? `WRONG: ${wrong}` : '',
    })
  }
  result(`planted faults that come first and are right, of ${faults.length}`, right, {
    unit: '',
    atLeast: Math.ceil((faults.length * 19) / 20),
  })

  if (wanted.test('unbatched')) {
    const [ratio, detail] = await batchingRatio(folder)
    result('what batching 8,000 meshes is said to save, over what it saves', ratio, {
      atLeast: 0.67,
      atMost: 1.5,
      detail,
    })
  }

  const alarms = []
  for (let run = 0; run < (wanted.test('healthy') ? HEALTHY_RUNS : 0); run++) {
    const page = HEALTHY_PAGES[run % HEALTHY_PAGES.length]
    const busy = run % 2 === 1 && spawn(process.execPath, ['-e', 'for (;;);'])
    try {
      const { findings } = await record(folder, `${page}.html`, ['--frames', '240'])
      alarms.push(...findings.map(({ message }) => `${page}${busy ? ', busy' : ''}: ${message}`))
    } finally {
      if (busy) busy.kill()
    }
  }
  if (wanted.test('healthy'))
    result(
      `findings in ${HEALTHY_RUNS} runs of healthy pages, half beside a busy core`,
      alarms.length,
      { unit: '', atMost: 1, detail: alarms.join('; ') },
    )
  rmSync(folder, { recursive: true })
}
