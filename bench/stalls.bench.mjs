// Whether `record` finds a stall that was planted, and finds nothing on a healthy page.
import { execFile } from 'node:child_process'
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { ROOT } from '../scripts/set-up.mjs'
import { buildEnginePages } from '../spec/support/engine-pages.mjs'
import {
  EXPOSE_GC,
  plantedStalls,
  STALL_FOLDER,
  STALL_PAGES,
} from '../spec/support/planted-stalls.mjs'

const HEALTHY_RUNS = 20
const LEAST_PLANTED_MS = 50
const TOLERANCE = 0.2
const PLANT_SCRIPT = `import { writeFileSync } from 'node:fs'
  export default async (page) => writeFileSync('stopwatch.json', JSON.stringify(await page.evaluate('plant()')))`

async function record(folder, page, options) {
  const args = [
    `${ROOT}bin/webgl-profiler.js`,
    'record',
    `${ROOT}${STALL_FOLDER}/build/${page}`,
    '--root',
    ROOT,
    // These scenes are still, which is waste. The fixes have a benchmark of their own.
    '--no-fixes',
  ]
  const { stdout } = await promisify(execFile)(process.execPath, [...args, '--json', ...options], {
    cwd: folder,
  })
  return JSON.parse(stdout).recordings[0]
}

/** What is wrong with the first finding, or null. */
function faultOf([first], { kind, subject, file, line }, stopwatchMs) {
  if (!first) return 'no finding'
  const at = first.stack[0]
  if (first.kind !== kind || first.subject !== subject) return `found ${first.message}`
  if (at?.file !== file || at.line !== line) return `placed at ${at?.file}:${at?.line}`
  if ((stopwatchMs ?? first.ms) < LEAST_PLANTED_MS) return 'too short a plant for this machine'
  return stopwatchMs && Math.abs(first.ms / stopwatchMs - 1) > TOLERANCE ? 'wrong time' : null
}

export default async function (result) {
  buildEnginePages(ROOT, STALL_PAGES, STALL_FOLDER)
  const folder = mkdtempSync(join(tmpdir(), 'webgl-profiler-'))
  writeFileSync(join(folder, 'plant.mjs'), PLANT_SCRIPT)
  const plants = plantedStalls(ROOT)
  let right = 0
  for (const plant of plants) {
    const options = ['--script', 'plant.mjs', `--browser-arg=${EXPOSE_GC}`]
    const { findings } = await record(folder, `${plant.page}.html?${plant.kind}`, options)
    const stopwatchMs = JSON.parse(readFileSync(join(folder, 'stopwatch.json')))
    const fault = faultOf(findings, plant, stopwatchMs)
    if (!fault) right++
    const detail = [
      stopwatchMs && `stopwatch ${stopwatchMs.toFixed(0)} ms`,
      fault && `WRONG: ${fault}`,
    ]
    result(`${plant.page}: ${plant.kind}`, findings[0]?.ms ?? 0, {
      unit: ' ms',
      detail: detail.filter(Boolean).join('; '),
    })
  }
  result(`planted stalls that come first and are right, of ${plants.length}`, right, {
    unit: '',
    atLeast: Math.ceil((plants.length * 19) / 20),
  })

  const alarms = []
  for (let run = 0; run < HEALTHY_RUNS; run++) {
    const page = STALL_PAGES[run % STALL_PAGES.length]
    const { findings } = await record(folder, `${page}.html`, ['--frames', '240'])
    alarms.push(...findings.map(({ message }) => `${page}: ${message}`))
  }
  result(`findings in ${HEALTHY_RUNS} runs of healthy pages, 240 frames each`, alarms.length, {
    unit: '',
    atMost: 1,
    detail: alarms.join('; '),
  })
  rmSync(folder, { recursive: true })
}
