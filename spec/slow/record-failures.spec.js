import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { createServer } from 'node:net'
import { buildSync } from 'esbuild'

import { midRecording } from '../support/mid-recording.js'
import { LOOP, useRecorder } from '../support/record.js'

const folder = useRecorder()

const { later, expectBrowserGone } = midRecording(folder)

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
  const limit = message.includes('hangs') ? ['--frames', '9999', '--timeout', '5'] : []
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

test("a context that fails beside a sound one is named, and so is the line of the page's error", async () => {
  folder.write(
    'game.ts',
    `const [kept, lost, still, splash] = ['kept', 'lost', 'still', 'splash'].map((id) => {
      const view = createWorkload('webgl2', 4)
      return (view.canvas.id = id), view
    })
    function moveShip(ship: { position: { x: number } }) {
      return ship.position.x
    }
    inFrames(Infinity, (frame: number) => {
      kept.draw()
      if (frame < 2) lost.draw(), splash.draw()
      if (frame === 1) loseUnasked(lost.gl), losing(splash.gl).loseContext()
      if (frame === 2) setTimeout(() => console.log(moveShip({})))
    })
    function losing(gl) {
      return gl.getExtension('WEBGL_lose_context')
    }
    // Through another realm's method, it looks like the browser's doing.
    function loseUnasked(gl) {
      const { contentDocument } = document.body.appendChild(document.createElement('iframe'))
      losing(contentDocument.createElement('canvas').getContext('webgl')).loseContext.call(losing(gl))
    }`,
  )
  const { outputFiles } = buildSync({
    absWorkingDir: folder.root,
    entryPoints: ['game.ts'],
    bundle: true,
    minify: true,
    sourcemap: 'inline',
    write: false,
  })
  const page = folder.page(outputFiles[0].text)
  const { status, stderr } = await folder.record(page, '--frames', '10', '--html', 'out.html')
  expect(stderr).toContain('error: the canvas #lost could not be recorded')
  expect(stderr).toMatch(/the page threw an error: .* \(at game.ts:6\)/)
  expect(status).toBe(2)
  const [report, ...others] = folder.reports()
  expect([report.frames, others]).toEqual([10, []])
  expect(report.errors).toMatchObject([
    { stack: [{ file: 'game.ts', line: 6, function: 'moveShip' }, { line: 12 }] },
    { message: 'The canvas #lost could not be recorded. Its GPU context was lost.' },
  ])
  expect(report.notes).toContainEqual(expect.stringContaining('canvas #still is left out'))
  expect(report.notes).toContain('The canvas #splash is left out: the page released it.')
  expect(folder.read('out.html')).toMatch(/at moveShip \(game.ts:6:\d+\)[^]*canvas #lost/)
})

test("a worker's syntax error is given with its place", async () => {
  folder.write('thread.js', 'let a = 1\nlet b = = 2')
  const { status, stderr } = await folder.record(
    folder.page("new Worker('thread.js')"),
    '--timeout',
    '3',
  )
  expect(stderr).toContain(
    "error: the page threw an error: Unexpected token '='\n  at thread.js:2:9",
  )
  expect(status).toBe(2)
})

test('Ctrl-C while it saves loses nothing, and the last default file is kept', async () => {
  folder.write('gpu.speedscope.json', 'the last')
  folder.write('gpu.old.speedscope.json', 'the one before')
  // The file's text is parsed once, after the browser has closed and before anything is written.
  const setup = folder.write(
    'interrupt.mjs',
    `const { parse } = JSON
    JSON.parse = (text) => {
      if (text.startsWith('{"$schema"')) process.kill(process.pid, 'SIGINT')
      return parse(text)
    }
    export default () => {}`,
  )
  const args = ['--software', '--timer', 'query', '--frames', '5', '--setup', setup]
  const { status, stderr } = await folder.start(['record', folder.page(LOOP), ...args]).finished
  expect(stderr).toContain('Wrote gpu.speedscope.json. It holds pictures and shader source')
  expect(status).toBe(130)
  expect(folder.readJson('gpu.speedscope.json').profiles[0].webglProfiler.roots).toHaveLength(5)
  expect(folder.read('gpu.old.speedscope.json')).toBe('the last')
})

test("a file that can't be written costs only the file", async () => {
  const script = later("(await import('node:fs')).mkdirSync('out.json')", 5)
  const { status, stdout, stderr } = await folder.record(folder.page(LOOP), '--script', script)
  expect(stdout).toMatch(/^frame +1 +1 /m)
  expect(stderr).toContain("error: can't write out.json")
  expect([status, stderr.includes('Wrote')]).toEqual([2, false])
})

test.each([
  [1, 'uses no WebGL', '', []],
  [
    1,
    'has a context, but drew nothing',
    "document.createElement('canvas').getContext('webgl2')",
    [],
  ],
  [1, 'drew nothing while it was being recorded', 'createWorkload()', ['--script', 'idle.mjs']],
  [2, 'nothing matched --wait-for', LOOP, ['--wait-for', '#never']],
  [2, 'the --setup module failed: no login', LOOP, ['--setup', 'bad.mjs']],
])('exit %d: %s', async (expected, message, script, args) => {
  folder.write('bad.mjs', 'export default () => { throw new Error("no login") }')
  folder.write('idle.mjs', 'export default () => {}')
  const { status, stderr } = await folder.record(folder.page(script), '--timeout', '3', ...args)
  expect(stderr).toContain(message)
  expect([status, existsSync(folder.path('out.json'))]).toEqual([expected, false])
})

test('--connect gives up on a port that never answers', async () => {
  const server = createServer((socket) => socket.resume().on('error', () => {})).listen(
    0,
    '127.0.0.1',
  )
  await once(server, 'listening')
  const result = await folder.record(
    folder.page(LOOP),
    '--connect',
    String(server.address().port),
    '--timeout',
    '1',
  )
  server.close()
  expect(result).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("didn't answer within 1 s"),
  })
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
  [['page.html', '-o', '-', '--view'], '--view needs a file'],
  [['page.html', '--viewport', 'wide'], '1280x720'],
])('%j is refused before a browser starts', async (args, cause) => {
  folder.page(LOOP)
  folder.write('plain.mjs', 'export const other = 1')
  expect(await folder.record(...args)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(cause),
  })
})
