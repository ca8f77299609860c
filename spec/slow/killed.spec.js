// SIGKILL gives a command no chance to tidy up, so its browser has to leave by itself.
import { existsSync } from 'node:fs'
import { findBrowser } from '../../lib/node/browser/find-browser.js'
import { until, useFolder } from '../support/cli.js'
import { isGroupAlive } from '../support/processes.js'

const folder = useFolder()

/** Runs a command until `marker` exists, kills it, and waits for its browser to go. */
async function expectNoBrowserAfterKill(args, marker) {
  const script = `#!/bin/sh\necho $$ > pid.new && mv pid.new pid\nexec "${await findBrowser()}" "$@"`
  const browser = folder.writeProgram('browser', script)
  // The browser's profile then goes with the test's folder.
  const env = { ...process.env, TMPDIR: folder.path() }
  const { child } = folder.start([...args, '--software', '--browser', browser], { env })
  await until(() => existsSync(folder.path(marker)))
  const pid = Number(folder.read('pid'))
  expect(isGroupAlive(pid)).toBe(true)
  child.kill('SIGKILL')
  try {
    await until(() => !isGroupAlive(pid))
  } finally {
    if (isGroupAlive(pid)) process.kill(-pid, 'SIGKILL')
  }
}

test('doctor, killed while its browser starts, leaves none', () =>
  expectNoBrowserAfterKill(['doctor'], 'pid'))

test('record, killed while its page hangs, leaves no browser', () => {
  folder.write('page.html', '<!doctype html><body>')
  folder.write(
    'hang.mjs',
    `import { writeFileSync } from 'node:fs'
    export default (page) => {
      page.once('console', () => writeFileSync('hanging', ''))
      return page.evaluate('onbeforeunload = () => "stay"; console.log("now"); for (;;);')
    }`,
  )
  return expectNoBrowserAfterKill(['record', 'page.html', '--setup', 'hang.mjs'], 'hanging')
})
