// Records the pages of spec/libraries as `record` does, on one browser for the enclosing tests.
import { readFileSync } from 'node:fs'
import { reportOnSaved } from '../../lib/analysis/report-file.js'
import { PageRecording } from '../../lib/node/record/record-page.js'
import { recordAndExperiment } from '../../lib/node/why/why.js'
import { launchChromium, useBrowser } from './browser.js'
import { ROOT } from './cli.js'
import { buildEnginePages } from './engine-pages.mjs'
import { WEBGPU_FLAGS } from './other-browsers.mjs'

const FOLDER = 'spec/libraries'

export function useLibraryPages(folder = FOLDER, flags = []) {
  const session = useBrowser(() => launchChromium([...WEBGPU_FLAGS, ...flags]))

  /** `page` is a scene's name, perhaps with a query. Gives its first context's results. */
  return async function recordLibrary(
    page,
    { frames = 5, detail = 'material', timer = 'query', ...options } = {},
  ) {
    const [name, query = ''] = page.split('?')
    buildEnginePages(ROOT, [name], folder)
    const url = `${session.site.origin}/${folder}/build/${name}.html?${query}`
    const tab = await session.open(undefined, options.prepare)
    const requests = []
    tab.on('request', (request) => requests.push(request.url()))
    const warnings = []
    const never = new AbortController().signal
    const recorded = new PageRecording(
      tab,
      { url, frames, seconds: null, warmup: 3, viewport: null, timeoutMs: 60_000, ...options },
      { progress() {}, warn: (message) => warnings.push(message) },
      { stop: never, hurry: never },
    )
    const settings = { detail, timer, checked: null }
    const { contexts, error } = await (options.why
      ? recordAndExperiment(recorded, settings)
      : recorded.run(settings))
    if (error) throw error
    const isOutside = (address) => /^http/.test(address) && !address.startsWith(session.site.origin)
    expect(requests.filter(isOutside)).toEqual([])
    const [{ recording, status }] = contexts
    const report = reportOnSaved(recording)
    // In so few frames on a busy machine, one stall would decide a mean.
    const usualMs = ({ selfShare, gpuSelfMs, presence }) =>
      selfShare ? gpuSelfMs.median * presence : 0
    const top = report.scopes.reduce((a, b) => (usualMs(b) > usualMs(a) ? b : a))
    return { report, top, scene: recording.facts.scene, status, warnings, tab }
  }
}

/** The number of the first line of a scene's file that holds `text`. */
export function lineOf(file, text) {
  const lines = readFileSync(`${ROOT}/${FOLDER}/${file}`, 'utf8').split('\n')
  expect(lines.some((line) => line.includes(text))).toBe(true)
  return lines.findIndex((line) => line.includes(text)) + 1
}
