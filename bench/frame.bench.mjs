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

async function findingsOf(folder, page, options) {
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
  // On a machine with no GPU, that would be the first finding of every page.
  return JSON.parse(stdout).page.findings.filter(({ subject }) => subject !== 'software rendering')
}

export default async function (result) {
  buildEnginePages(ROOT, FRAME_PAGES, FRAME_FOLDER)
  const folder = mkdtempSync(join(tmpdir(), 'webgl-profiler-'))
  const faults = plantedFaults(ROOT).filter(({ page, query }) => wanted.test(`${page} ${query}`))
  let right = 0
  for (const fault of faults) {
    const findings = await findingsOf(folder, `${fault.page}.html?${fault.query}`, fault.options)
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

  const alarms = []
  for (let run = 0; run < (wanted.test('healthy') ? HEALTHY_RUNS : 0); run++) {
    const page = HEALTHY_PAGES[run % HEALTHY_PAGES.length]
    const busy = run % 2 === 1 && spawn(process.execPath, ['-e', 'for (;;);'])
    try {
      const findings = await findingsOf(folder, `${page}.html`, ['--frames', '240'])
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
