// The `record` command itself, as a process of its own, on a browser that the benchmark shares.
/* global createWorkload, inFrames */
import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { ROOT } from '../scripts/set-up.mjs'
import { buildEnginePages, ENGINE_FOLDER } from '../spec/support/engine-pages.mjs'
import { assertSawScene, measureOverhead, prepareScene, SCENES } from './overhead.mjs'
import { withBrowser } from './support.mjs'

const BIN = `${ROOT}bin/webgl-profiler.js`
const pathOf = ({ name }) => `/${ENGINE_FOLDER}/${name}.html`
const MINUTE_MS = 60_000

/** Starts `record` on a page that waits to be told to draw. `stop` is Ctrl-C, and gives the report. */
async function startRecord(browser, origin, path) {
  const folder = mkdtempSync(join(tmpdir(), 'webgl-profiler-'))
  const output = join(folder, 'out.speedscope.json')
  const url = `${origin}${path}?recorded`
  const options = ['--connect', browser.wsEndpoint(), '--seconds', '900', '--timeout', '900']
  const child = spawn(process.execPath, [BIN, 'record', url, '-o', output, ...options], {
    stdio: 'ignore',
  })
  // A process that is being held would outlive a benchmark that fails.
  const kill = () => child.kill('SIGKILL')
  process.once('exit', kill)
  const exited = once(child, 'exit')
  const page = await (await browser.waitForTarget((target) => target.url() === url)).page()
  async function stop() {
    child.kill('SIGCONT')
    child.kill('SIGINT')
    await exited
    process.off('exit', kill)
    const json = execFileSync(process.execPath, [BIN, 'report', output, '--json'])
    rmSync(folder, { recursive: true })
    return JSON.parse(json).recordings[0]
  }
  return { page, child, stop }
}

async function openRecorded(browser, origin, scene) {
  const { page, child, stop } = await startRecord(browser, origin, pathOf(scene))
  await prepareScene(page)
  return {
    page,
    // Its process is held between turns, so that it takes nothing from the other pages.
    async turn(work) {
      child.kill('SIGCONT')
      return work().finally(() => child.kill('SIGSTOP'))
    },
    close: async (frames) => assertSawScene(await stop(), scene, frames),
  }
}

/** The main thread's longest task, other than the page's own frames, by its CPU time and by the clock. */
async function longestOtherTask(page, ms) {
  await page.tracing.start({ categories: ['-*', 'toplevel', 'devtools.timeline'] })
  await sleep(ms)
  const { traceEvents } = JSON.parse(new TextDecoder().decode(await page.tracing.stop()))
  const frames = traceEvents.filter(({ name }) => name === 'FireAnimationFrame')
  const { pid, tid } = frames[0]
  const holdsFrame = (task) => frames.some(({ ts }) => ts >= task.ts && ts <= task.ts + task.dur)
  const tasks = traceEvents.filter(
    (event) =>
      event.pid === pid && event.tid === tid && /RunTask$/.test(event.name) && event.tdur > 200,
  )
  const others = tasks.filter((task) => !holdsFrame(task))
  const longestMs = (usOf) => others.reduce((most, task) => Math.max(most, usOf(task)), 0) / 1000
  // A virtual machine's CPU clock can jump, but no task used more of it than the time that passed.
  const cpuMs = longestMs(({ tdur, dur }) => Math.min(tdur, dur))
  return { cpuMs, wallMs: longestMs(({ dur }) => dur) }
}

function drawManyScopes() {
  const { gl, setUp, draw } = createWorkload('webgl2', 4)
  const programs = ['a', 'b'].map((name) => {
    setUp()
    return Object.assign(gl.getParameter(gl.CURRENT_PROGRAM), { __SPECTOR_Metadata: { name } })
  })
  inFrames(Infinity, () => {
    for (let scope = 0; scope < 100; scope++) {
      gl.useProgram(programs[scope % 2])
      draw()
    }
  })
}

async function measureTasks(browser, origin, result) {
  for (const [what, begin] of [
    ['2,000 draws', () => void inFrames(Infinity, window.render)],
    ['100 scopes a frame', drawManyScopes],
  ]) {
    const { page, stop } = await startRecord(browser, origin, pathOf(SCENES[0]))
    await (await prepareScene(page)).evaluate(begin)
    // Past the warm-up.
    await sleep(3000)
    const { cpuMs, wallMs } = await longestOtherTask(page, MINUTE_MS)
    const { frames } = await stop()
    result(`longest task of ours in a minute of record, ${what}`, cpuMs, {
      unit: ' ms',
      atMost: 10,
      detail: `of CPU time; ${wallMs.toFixed(1)} ms by the clock; ${frames} frames`,
    })
  }
}

export default function (result) {
  buildEnginePages(
    ROOT,
    SCENES.map(({ name }) => name),
  )
  const use = async (open, browser, origin) => {
    for (const scene of SCENES) {
      const openPlain = async () => {
        const page = await prepareScene(await open(pathOf(scene)))
        return { page, close: () => page.close() }
      }
      const openProfiled = () => openRecorded(browser, origin, scene)
      const targets = { wall: 1.05, cpu: 1.16 }
      await measureOverhead(
        { openPlain, openProfiled, what: `record, ${scene.what}`, targets },
        result,
      )
    }
    await measureTasks(browser, origin, result)
  }
  return withBrowser(use, {}, { pipe: false })
}
