/* global createWorkload */
import { Worker } from 'node:worker_threads'
import { launch, serveFolder, SOFTWARE_FLAGS } from '../.cache/capture.mjs'
import { ROOT } from '../scripts/set-up.mjs'
import { NO_TIMER_FLAGS } from '../spec/support/flags.mjs'
import { launchFirefox, LLVMPIPE_FLAGS, LLVMPIPE_OPTIONS } from '../spec/support/other-browsers.mjs'
import { median } from './support.mjs'

const CHECKS = 20
const QUERY_FIGURES = ['rounds', 'scale', 'growth', 'attribution', 'emptyShare']
const chromium = (flags, options) => () =>
  launch(flags, { executablePath: process.env.CHROME_PATH, ...options })

async function inPage(start, use) {
  const site = await serveFolder(ROOT)
  const browser = await start()
  try {
    const page = await browser.newPage()
    await page.goto(`${site.origin}/spec/pages/blank.html`)
    await use(page)
  } finally {
    site.close()
    await browser.close()
  }
}

/** The reference waits by reading the canvas that was drawn to, which no driver can get around. */
async function syncOverReference() {
  const { gl, draw, wallMs, drawsFor } = createWorkload()
  const draws = drawsFor(20)
  const profiler = new WebGLProfiler(gl, { timer: 'sync' })
  const ratios = []
  for (let round = 0; round < 31; round++) {
    const referenceMs = wallMs(() => draw(draws)) - wallMs(() => {})
    profiler.start()
    profiler.withContext('draws', () => draw(draws))
    profiler.stop()
    ratios.push((await profiler.report()).scopes[1].gpuMs.max / referenceMs)
  }
  return ratios
}

async function timedCheck() {
  const gl = new OffscreenCanvas(1, 1).getContext('webgl2')
  const startMs = performance.now()
  const check = await WebGLProfiler.checkTimer(gl)
  gl.getExtension('WEBGL_lose_context').loseContext()
  return { ...check, ms: performance.now() - startMs }
}

export default async function (result) {
  const llvmpipe = chromium(LLVMPIPE_FLAGS, LLVMPIPE_OPTIONS)
  for (const [name, start] of [
    ['Chromium with no timer', chromium(NO_TIMER_FLAGS)],
    ['llvmpipe', llvmpipe],
    ['Firefox', launchFirefox],
  ]) {
    await inPage(start, async (page) => {
      result(
        `sync timer, 20 ms scope / reference, in ${name}`,
        median(await page.evaluate(syncOverReference)),
        { atLeast: 0.9, atMost: 1.1 },
      )
    })
  }

  const busyCore = new Worker('for (;;);', { eval: true })
  for (const [name, start, expected] of [
    ['SwiftShader', chromium(SOFTWARE_FLAGS), 'reliable'],
    ['llvmpipe', llvmpipe, 'unreliable'],
    ['Chromium with no timer', chromium(NO_TIMER_FLAGS), 'unavailable'],
  ]) {
    await inPage(start, async (page) => {
      const checks = []
      while (checks.length < CHECKS) checks.push(await page.evaluate(timedCheck))
      const range = (figure) =>
        `${figure} ${[Math.min, Math.max].map((pick) => pick(...checks.map((check) => check[figure])).toFixed(2)).join('–')}`
      const figures = expected === 'unavailable' ? [] : QUERY_FIGURES
      const medianMs = Math.round(median(checks.map(({ ms }) => ms)))
      const undecided = checks.filter(({ isConclusive }) => !isConclusive).length
      result(
        `${name} found ${expected}, of ${CHECKS} with one core busy`,
        checks.filter(({ verdict }) => verdict === expected).length,
        {
          unit: '',
          atLeast: CHECKS,
          detail: [`${medianMs} ms each`, `${undecided} undecided`, ...figures.map(range)].join(
            ', ',
          ),
        },
      )
      result(
        `${name}: sync timer found reliable, of ${CHECKS} with one core busy`,
        checks.filter(({ syncVerdict }) => syncVerdict === 'reliable').length,
        { unit: '', atLeast: CHECKS, detail: range('syncWaitShare') },
      )
    })
  }
  await busyCore.terminate()
}
