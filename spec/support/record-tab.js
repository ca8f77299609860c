// Records a tab as `record` does, but in this process: with no start of Node or a browser, no
// self-check and no pictures, which take most of the time of a short recording.
import { reportOnSaved } from '../../lib/analysis/report-file.js'
import { PageRecording } from '../../lib/node/record/record-page.js'

const NEVER = new AbortController().signal

/** `options` are those of a run, with the agent's `detail` and `timer`. */
export function recordingOf(tab, url, { detail = 'material', timer = 'query', ...options } = {}) {
  const usual = { frames: 5, seconds: null, warmup: 3, viewport: null, timeoutMs: 60_000 }
  const warnings = []
  const recording = new PageRecording(
    tab,
    { url, ...usual, checksDistortion: false, ...options },
    { progress() {}, warn: (message) => warnings.push(message) },
    { stop: NEVER, hurry: NEVER },
  )
  return { recording, settings: { detail, timer, checked: null }, warnings }
}

/** Throws what went wrong. Gives all its contexts, and the first one's results. */
export async function recordTab(tab, url, options) {
  const { recording, settings, warnings } = recordingOf(tab, url, options)
  const { contexts, error } = await recording.run(settings)
  if (error) throw error
  return { ...contexts[0], report: reportOnSaved(contexts[0].recording), contexts, warnings }
}
