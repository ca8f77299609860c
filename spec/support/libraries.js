// Records the pages of spec/libraries, or of a folder like it, as `record` does.
/* global worker */
import { readFileSync } from 'node:fs'
import { reportOnSaved } from '../../lib/analysis/report-file.js'
import { runToEnd } from '../../lib/model/job.js'
import { toRecording } from '../../lib/process/to-recording.js'
import { useBrowser } from './browser.js'
import { ROOT } from './cli.js'
import { buildEnginePages } from './engine-pages.mjs'
import { recordTab } from './record-tab.js'
import { loadCapture, saveCapture } from './saved-captures.js'

const FOLDER = 'spec/libraries'

/** Gives a function that builds a scene, and returns a blank tab and its address. `page` may have a query. */
export function useScenes(folder = FOLDER, start = undefined) {
  const session = useBrowser(start)
  const outside = []
  afterEach(() => expect(outside.splice(0)).toEqual([]))
  return async (page, prepare) => {
    const [name, query = ''] = page.split('?')
    const { origin } = session.site
    buildEnginePages(ROOT, [name], folder)
    const tab = await session.open(undefined, prepare)
    tab.on('request', (request) => {
      if (/^http/.test(request.url()) && !request.url().startsWith(origin))
        outside.push(request.url())
    })
    return { tab, url: `${origin}/${folder}/build/${name}.html?${query}` }
  }
}

/** Gives a function that records a scene, and returns its first context's results. */
export function useLibraryPages(folder, start) {
  const openScene = useScenes(folder, start)
  return async (page, options) => {
    const { tab, url } = await openScene(page)
    const { recording, context } = await recordTab(tab, url, options)
    return { ...resultsOf(recording), context }
  }
}

/**
 * For spec/names, whose tests run twice: in Node on saved raw captures, and in a browser on the pages
 * themselves. With SAVE_CAPTURES set, the second saves them for the first.
 */
export function useLibraryCaptures() {
  if (typeof worker === 'undefined') {
    return async (page) => {
      const { raw, code } = loadCapture(page)
      return resultsOf(runToEnd(toRecording(raw, { code, loading: loadingOf(raw) })).recording)
    }
  }
  const record = useLibraryPages()
  return async (page, options) => {
    const results = await record(page, { warmup: 2, sampling: false, ...options })
    if (process.env.SAVE_CAPTURES)
      saveCapture(page, results.context.capture(), results.context.code)
    return results
  }
}

/** A page that draws once has only its loading frame. */
function loadingOf({ session }) {
  return session.counts.drawnFrames === 1 ? { warmupFrames: 0, frameLimit: null } : undefined
}

function resultsOf(recording) {
  const report = reportOnSaved(recording)
  // In so few frames on a busy machine, one stall would decide a mean.
  const usualMs = ({ selfShare, gpuSelfMs, presence }) =>
    selfShare ? gpuSelfMs.median * presence : 0
  const top = report.scopes.reduce((a, b) => (usualMs(b) > usualMs(a) ? b : a))
  const { scene, engines = [] } = recording.facts
  return { report, top, scene, engines }
}

/** The number of the first line of a scene's file that holds `text`. */
export function lineOf(file, text) {
  const lines = readFileSync(`${ROOT}/${FOLDER}/${file}`, 'utf8').split('\n')
  expect(lines.some((line) => line.includes(text))).toBe(true)
  return lines.findIndex((line) => line.includes(text)) + 1
}

/** The text of the first two lines that made a scope. */
export function madeTexts({ madeAt }) {
  const textOf = ({ file, line }) => readFileSync(`${ROOT}/${file}`, 'utf8').split('\n')[line - 1]
  return (madeAt ?? []).slice(0, 2).map(textOf).join('\n')
}
