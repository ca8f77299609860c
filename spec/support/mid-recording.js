import { until } from './cli.js'
import { isGroupAlive } from './processes.js'

/** For tests in which something goes wrong while `record` runs in `folder`. */
export function midRecording(folder) {
  /** Lets some frames be captured before it acts. */
  const later = (action, frames = 50) =>
    folder.write(
      'later.mjs',
      `import { writeFileSync } from 'node:fs'
    export default async (page) => {
      writeFileSync('browser.pid', String(page.browser().process().pid))
      await page.evaluate('inFrames(${frames}, () => {})');
      ${action}
    }`,
    )
  const expectBrowserGone = () => until(() => !isGroupAlive(folder.read('browser.pid')))

  return { later, expectBrowserGone }
}
