// Records a page of a shared browser through the agent, without the command line's start-up.
import { reportOnSaved } from '../../lib/analysis/report-file.js'
import { attach, puppeteerDriver } from '../../lib/node/index.js'
import { until } from './cli.js'
import { workRows } from './rows.js'

export function attachTo(page, settings) {
  const defaults = { detail: 'material', timer: 'query', checked: null }
  return attach(puppeteerDriver(page), { ...defaults, ...settings })
}

/** A report for each context that was recorded, once the first has this many frames. */
export async function recordFrames(attachment, frameLimit, warmupFrames = 2) {
  await attachment.start({ warmupFrames, frameLimit })
  await until(() => attachment.contexts.some(({ status }) => status.state === 'finished'))
  await attachment.stop()
  const recordings = attachment.contexts.map((context) => context.toRecording())
  return recordings.filter(Boolean).map((recording) => reportOnSaved(recording))
}

/** Each row as its path and its draws. */
export function drawsOf(report) {
  return workRows(report).map(({ path, draws }) => `${path.join(' > ')} ${draws}`)
}
