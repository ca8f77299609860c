// How soon does a long recording's page open, and how large is a short one's?
import { execFileSync } from 'node:child_process'
import { mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { ROOT } from '../scripts/set-up.mjs'
import { buildEnginePages } from '../spec/support/engine-pages.mjs'
import { madeUpCapture } from './made-up-capture.mjs'
import { median, withBrowser } from './support.mjs'

const ROUNDS = 5
/** Those with the most shaders and passes. */
const LIBRARIES = ['three-composer', 'babylon', 'playcanvas', 'maplibre']

/** From the navigation until the table has been painted. */
async function openingMs(browser, path) {
  const page = await browser.newPage()
  await page.goto(pathToFileURL(path).href)
  await page.waitForSelector('#scopes tbody tr')
  const ms = await page.evaluate(
    () =>
      new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now())))),
  )
  await page.close()
  return ms
}

export default async function (result) {
  const cwd = mkdtempSync(join(tmpdir(), 'webgl-profiler-'))
  const path = join(cwd, 'page.html')
  const megabytesOf = (...args) => {
    const command = [`${ROOT}bin/webgl-profiler.js`, ...args, '--html', path]
    execFileSync(process.execPath, command, { cwd, stdio: 'pipe' })
    return statSync(path).size / 1e6
  }
  const ofMadeUp = (frames) => {
    writeFileSync(join(cwd, 'in.json'), madeUpCapture(frames))
    return megabytesOf('report', 'in.json')
  }
  try {
    const detail = `${ofMadeUp(3600).toFixed(1)} MB`
    await withBrowser(async (_, browser) => {
      const timesMs = []
      for (let round = 0; round < ROUNDS; round++) timesMs.push(await openingMs(browser, path))
      const target = { unit: ' s', atMost: 2, detail }
      result('opening a page of 3,600 frames of 100 scopes', median(timesMs) / 1000, target)
    })
    const target = { unit: ' MB', atMost: 1 }
    result('a page of 60 frames of 100 scopes', ofMadeUp(60), target)
    buildEnginePages(ROOT, LIBRARIES, 'spec/libraries')
    for (const name of LIBRARIES) {
      const size = megabytesOf('record', `${ROOT}spec/libraries/build/${name}.html`)
      result(`a page of 60 frames of ${name}, with pictures and shaders`, size, target)
    }
  } finally {
    rmSync(cwd, { recursive: true })
  }
}
