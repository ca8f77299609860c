// Programs that stand in for a browser that can't start. killed.spec.js has a real one.
import { spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { launch } from '../../lib/node/browser/launch.js'
import { explainRefusedTab } from '../../lib/node/record/connect.js'
import { sandboxRemedy } from '../../lib/node/browser/start-failure.js'
import { until, useFolder } from '../support/cli.js'
import { isGroupAlive } from '../support/processes.js'

const folder = useFolder()

test.each([
  ['complains', '#!/bin/sh\necho "Out of\n  memory!" >&2; exit 1', /: Out of memory!\n$/],
  [
    'has no sandbox, and says so before a long stack trace',
    '#!/bin/sh\n{ echo "No usable sandbox!"; seq 2000; } >&2; exit 1',
    /: it has no usable sandbox.*add --browser-arg=--no-sandbox/,
  ],
  [
    'lacks a library',
    '#!/bin/sh\necho "chrome: error while loading shared libraries: libnss3.so: cannot open" >&2',
    /: the system lacks libnss3.so. Install/,
  ],
  ['says nothing', '#!/bin/sh\nexit 1', /: it gave no reason \(.+\)\n$/],
  ['lacks its interpreter', '#!/no/such/loader\n', /: spawn \S+ ENOENT\n$/],
])('a browser that %s gets one line that says so', (_, script, reason) => {
  const browser = folder.writeProgram('browser', script)
  const { status, stderr } = folder.run(['doctor', '--browser', browser])
  expect(stderr).toMatch(/^error: couldn't start \S+browser: .*\n$/)
  expect(stderr).toMatch(reason)
  expect(status).toBe(2)
})

test('a browser that never answers is given up on, and ended', async () => {
  const script = `#!/bin/sh\necho $$ > "${folder.path('pid')}"\nexec sleep 600`
  const executablePath = folder.writeProgram('browser', script)
  await expect(launch([], { executablePath, timeout: 2000, protocolTimeout: 0 })).rejects.toThrow(
    "it didn't answer within 2 s",
  )
  await until(() => !isGroupAlive(folder.read('pid')))
})

test('a browser that runs on, but refuses to be driven in its everyday profile, is understood', async () => {
  const refusal = 'DevTools remote debugging requires a non-default data directory.'
  const script = `#!/bin/sh\necho "${refusal}" >&2\nexec sleep 600`
  const executablePath = folder.writeProgram('browser', script)
  await expect(launch([], { executablePath, timeout: 3000, protocolTimeout: 0 })).rejects.toThrow(
    'Give --user-data-dir another folder',
  )
})

test("the command for AppArmor writes a profile for the browser's own path", () => {
  const command = sandboxRemedy("/home/o'neil/my cache/chrome", true).split('with: ')[1]
  const { stdout } = spawnSync('sh', ['-c', command.split(' | sudo ')[0]], { encoding: 'utf8' })
  expect(stdout).toContain(`"/home/o'neil/my cache/chrome" flags=(unconfined) { userns, }`)
})

test('a failed --connect has the remedy for its cause', async () => {
  const server = createServer((_, response) => response.writeHead(404).end()).listen(0, '127.0.0.1')
  await once(server, 'listening')
  const args = ['record', folder.write('page.html', ''), '--connect', `${server.address().port}`]
  const withoutVersion = await folder.start(args).finished
  await once(server.close(), 'close')
  expect(withoutVersion.stderr).toMatch(/chrome:\/\/inspect.*ws:.*DevToolsActivePort/)
  expect(folder.run(args).stderr).toMatch(/connection refused.*--user-data-dir.*Chrome 136/)

  const refusal = new Error('Protocol error (Target.createTarget): Not supported')
  expect(explainRefusedTab(refusal).message).toMatch(/Electron.*without --connect/)
})

test.each([
  [['--browser-arg', 'use-angle=gl'], 'It must be one flag'],
  [['--browser-arg', '--user-data-dir=x'], "Use record's own --user-data-dir"],
  [['--browser-arg', '--lang=fr', '--connect', 'ws:'], 'cannot be used with'],
  [['--user-data-dir', 'profile', '--connect', 'ws:'], 'cannot be used with'],
  [['--user-data-dir', 'page.html'], 'must be a folder'],
])('record %j is refused', (args, cause) => {
  const env = { ...process.env, CHROME_PATH: folder.writeProgram('browser', '#!/bin/sh') }
  expect(folder.run(['record', folder.write('page.html', ''), ...args], { env })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(cause),
  })
})
