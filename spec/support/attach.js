// Records a page of a shared browser through the agent, without the command line's start-up.
import { reportOnSaved } from '../../lib/analysis/report-file.js'
import { driveOwnPage } from '../../lib/node/puppeteer-connection.js'
import { openSession } from '../../lib/session/page-session.js'
import { until } from './cli.js'
import { workRows } from './rows.js'

export async function attachTo(page, settings) {
  const defaults = { detail: 'material', timer: 'query', checked: null }
  return openSession(await driveOwnPage(page), { ...defaults, ...settings })
}

/** As `record --script` does: lets a context warm up, and then records so many frames of it. */
export async function warmAndRecord(attachment, frameLimit, warmupFrames = 2) {
  await attachment.start({ warmupFrames, frameLimit })
  await until(() => attachment.contexts.some(({ stage }) => !stage.isSettling))
  await attachment.start({ warmupFrames: 0, frameLimit })
  await until(() => attachment.contexts.some(({ status }) => status.state === 'finished'))
  await attachment.stop()
}

/** A report for each context that was recorded, once the first has this many frames. */
export async function recordFrames(attachment, frameLimit, warmupFrames) {
  await warmAndRecord(attachment, frameLimit, warmupFrames)
  const recordings = attachment.contexts.map((context) => context.toRecording())
  return recordings.filter(Boolean).map((recording) => reportOnSaved(recording))
}

/** Each row as its path and its draws. */
export function drawsOf(report) {
  return workRows(report).map(({ path, draws }) => `${path.join(' > ')} ${draws}`)
}
