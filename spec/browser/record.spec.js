import { execFileSync } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, symlinkSync } from 'node:fs'
import { createServer } from 'node:net'
import { serveFolder } from '../../lib/capture/index.js'
import { launchChromium } from '../support/browser.js'
import { until } from '../support/cli.js'
import { LLVMPIPE_FLAGS, LLVMPIPE_OPTIONS, NO_TIMER_FLAGS } from '../support/other-browsers.mjs'
import { LOOP, useRecorder } from '../support/record.js'

const folder = useRecorder()
const pathsOf = ({ scopes }) => scopes.map(({ path }) => path.join(' > '))

test('iframes and workers are recordings of their own, with the same names in every run', async () => {
  folder.page(LOOP, { name: 'inner.html' })
  folder.write('thread.js', `importScripts('workload.js'); ${LOOP}`)
  const page = folder.page(`
    document.createElement('canvas').getContext('webgl')
    ${LOOP}; gl.canvas.id = 'main'
    new Worker('thread.js')
    // Another site, and so another process.
    document.body.appendChild(document.createElement('iframe')).src = location.href.replace('127.0.0.1', 'localhost').replace('page', 'inner')`)
  const { status, stderr } = await folder.record(page, '--frames', '20', '--runs', '2')
  expect(stderr).toMatch(/software renderer.*rank differently/)
  expect(status).toBe(0)
  const reports = folder.reports()
  const names = ['canvas #main', 'iframe inner.html canvas 1', 'worker thread.js canvas 1']
  expect(reports.map(({ name }) => name).sort()).toEqual(
    names.flatMap((name) => [`GPU ${name} (run 1)`, `GPU ${name} (run 2)`]),
  )
  for (const report of reports) {
    expect(report).toMatchObject({ frames: 20, verdict: 'reliable', timer: 'query' })
    expect(report.warmupFrames).toBeGreaterThanOrEqual(3)
    expect(pathsOf(report)).toEqual(pathsOf(reports[0]))
  }
  expect(folder.run(['validate', '--strict', 'out.json']).status).toBe(0)
})

test("a page's own scopes are kept under a strict policy, and its own profiler keeps working", async () => {
  const head = `<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'self'; require-trusted-types-for 'script'"><script src="library.js"></script>`
  const page = folder.page(
    `const { gl, draw } = createWorkload('webgl2', 32)
    const profiler = new WebGLProfiler(gl)
    profiler.onFrame(({ gpuMs }) => (window.ownFrames += gpuMs > 0))
    profiler.start()
    inFrames(Infinity, () => (profiler.beginFrame(), profiler.withContext('my pass', draw), profiler.endFrame()))`,
    { head },
  )
  folder.write(
    'watch.mjs',
    'export default async (page) => { await page.evaluate("ownFrames = 0"); while ((await page.evaluate("ownFrames")) < 20); }',
  )
  expect((await folder.record(page, '--script', 'watch.mjs')).status).toBe(0)
  const [report] = folder.reports()
  expect(pathsOf(report).slice(0, 3)).toEqual([
    'frame',
    'frame > my pass',
    'frame > my pass > canvas',
  ])
  expect(Object.values(report.dropped)).toEqual([0, 0, 0, 0])
})

test('--setup, --wait-for, --viewport, --seconds and --detail draw do as they say', async () => {
  const page = folder.page(
    `onclick = () => setTimeout(() => { if (innerWidth === 300) { ${LOOP} } }, 300)`,
  )
  folder.write('click.mjs', 'export default (page) => page.mouse.click(5, 5)')
  const { status, stdout } = await folder.record(
    page,
    ...'--setup click.mjs --wait-for canvas --viewport 300x200 --seconds 1 --warmup 10 --detail draw'.split(
      ' ',
    ),
  )
  expect(stdout).toMatch(/drawArrays.*Overhead of --detail draw: a frame took [\d.]+ ms, against/s)
  expect(status).toBe(0)
})

test('a page with no animation frames is recorded burst by burst', async () => {
  const page = folder.page("setInterval(createWorkload('webgl2', 32).draw, 30)")
  expect((await folder.record(page, '--frames', '5')).status).toBe(0)
  expect(folder.reports()[0].scopes[0]).toMatchObject({ path: ['outside frames'], draws: 1 })
})

test.each([
  ['has no usable timer', NO_TIMER_FLAGS, {}],
  ...(process.platform === 'linux'
    ? [['failed the self-check', LLVMPIPE_FLAGS, LLVMPIPE_OPTIONS]]
    : []),
])(
  '--connect to a browser that %s uses the sync timer, and leaves it running',
  async (reason, flags, options) => {
    const browser = await launchChromium(flags, options)
    try {
      const { status, stderr } = await folder.record(
        folder.page(LOOP),
        '--frames',
        '5',
        '--connect',
        new URL(browser.wsEndpoint()).host,
      )
      expect(stderr).toMatch(new RegExp(`using the sync timer.*${reason}`))
      expect(status).toBe(0)
      expect(folder.reports()).toMatchObject([{ timer: 'sync', frames: 5 }])
      expect(await browser.pages()).toHaveLength(1)
    } finally {
      await browser.close()
    }
  },
)

describe('when things go wrong', () => {
  /** Lets a second of frames be captured before it acts. */
  const later = (action) =>
    folder.write(
      'later.mjs',
      `import { writeFileSync } from 'node:fs'
    export default async (page) => {
      writeFileSync('browser.pid', String(page.browser().process().pid))
      await page.evaluate('inFrames(60, () => {})');
      ${action}
    }`,
    )
  const expectBrowserGone = () => {
    const group = folder.read('browser.pid')
    const isAlive = (line) => line.trim().split(/\s+/)[0] === group && !/Z/.test(line)
    return until(
      () =>
        !execFileSync('ps', ['-A', '-o', 'pgid=,stat='], { encoding: 'utf8' })
          .split('\n')
          .some(isAlive),
    )
  }

  test.each([
    [
      'the page threw an error: boom',
      `await page.evaluate('setTimeout(() => { throw new Error("boom") }); sleep(200)')`,
    ],
    [
      'the page navigated to',
      `await page.evaluate('history.pushState(0, "", "#a"); location = "workload.js"'); await new Promise(() => {})`,
    ],
    [
      'the page crashed',
      `(await page.createCDPSession()).send('Page.crash').catch(() => {}); await new Promise(() => {})`,
    ],
    ['the page hangs', `await page.evaluate('setTimeout(() => { for (;;); })')`],
    [
      'an error was not handled: stray',
      `Promise.reject(new Error('stray')); await new Promise(() => {})`,
    ],
    ['the --script module failed: mine', `throw new Error('mine')`],
  ])('%s: the frames so far are saved', async (message, action) => {
    const limit = message.includes('hangs') ? ['--frames', '9999', '--timeout', '6'] : []
    const { status, stderr } = await folder.record(
      folder.page(LOOP),
      '--script',
      later(action),
      ...limit,
    )
    expect(stderr).toContain(`error: ${message}`)
    expect(status).toBe(2)
    expect(folder.reports()[0].frames).toBeGreaterThan(5)
    await expectBrowserGone()
  })

  test('Ctrl-C saves too', async () => {
    const { child, finished } = folder.startRecording(
      folder.page(LOOP),
      '--frames',
      '9999',
      '--script',
      later("writeFileSync('now', '')"),
    )
    await until(() => existsSync(folder.path('now')))
    child.kill('SIGINT')
    expect(await finished).toMatchObject({
      status: 130,
      stderr: expect.stringContaining('interrupted'),
    })
    expect(folder.reports()[0].frames).toBeGreaterThan(5)
    await expectBrowserGone()
  })

  test.each([
    [1, 'uses no WebGL', '', []],
    [
      1,
      'has a context, but drew nothing',
      "document.createElement('canvas').getContext('webgl2')",
      [],
    ],
    [1, 'drew nothing while it was being recorded', 'createWorkload()', []],
    [2, 'nothing matched --wait-for', LOOP, ['--wait-for', '#never']],
    [2, 'the --setup module failed: no login', LOOP, ['--setup', 'bad.mjs']],
  ])('exit %d: %s', async (expected, message, script, args) => {
    folder.write('bad.mjs', 'export default () => { throw new Error("no login") }')
    const { status, stderr } = await folder.record(folder.page(script), '--timeout', '4', ...args)
    expect(stderr).toContain(message)
    expect([status, existsSync(folder.path('out.json'))]).toEqual([expected, false])
  })

  test('a refused connection is named', async () => {
    const server = createServer().listen(0, '127.0.0.1')
    await once(server, 'listening')
    const address = `127.0.0.1:${server.address().port}`
    await once(server.close(), 'close')
    for (const args of [[address], [folder.page(LOOP), '--connect', address]]) {
      expect(await folder.record(...args)).toMatchObject({
        status: 2,
        stderr: expect.stringContaining('connection refused'),
      })
    }
  })

  test.each([
    [['missing.html'], 'no such file'],
    [['page.html', '-o', 'no/folder.json'], "can't write"],
    [['page.html', '--script', 'plain.mjs'], 'default export must be a function'],
    [['page.html', '--viewport', 'wide'], '1280x720'],
  ])('%j is refused before a browser starts', async (args, cause) => {
    folder.page(LOOP)
    folder.write('plain.mjs', 'export const other = 1')
    expect(await folder.record(...args)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(cause),
    })
  })
})

test('the served folder gives away nothing outside it', async () => {
  for (const name of ['secret.txt', 'site-private/secret.txt', 'site/.env', 'site/a b.txt'])
    folder.write(name, 'text')
  symlinkSync(folder.path('secret.txt'), folder.path('site/link.txt'))
  const { origin, close } = await serveFolder(folder.path('site'))
  const paths = [
    'a%20b.txt',
    '..%2fsecret.txt',
    '%2e%2e%2fsite-private/secret.txt',
    'link.txt',
    '.env',
    '%',
    '%00',
  ]
  const statuses = await Promise.all(
    paths.map(async (path) => (await fetch(`${origin}/${path}`)).status),
  ).finally(close)
  expect(statuses).toEqual([200, 404, 404, 404, 404, 404, 404])
})
