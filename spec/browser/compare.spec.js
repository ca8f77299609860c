// What `compare` gives both pages, and what it refuses.
import { FRAME, useComparer } from '../support/compare.js'

const { folder, compare } = useComparer()

describe('the scene', () => {
  /** Its colour depends on every clock and on chance. The head is slow, and draws more random numbers. */
  const SCENE = `const canvas = document.body.appendChild(document.createElement('canvas'))
    const gl = canvas.getContext('webgl2'), { draw } = createWorkload('webgl2', 4)
    const makeId = () => Math.random()
    for (let objects = isHead ? 9 : 2; objects > 0; objects--) makeId()
    const placed = Math.random()
    for (let stamps = 0; stamps < 100; stamps++) Date.now()
    const startMs = performance.now()
    Promise.reject(new Error('harmless'))
    localStorage.visits = Number(localStorage.visits ?? 0) + 1
    let tint = 0
    fetch('workload.js').then(() => (tint = localStorage.visits / 4))
    let turned = 0
    requestAnimationFrame(function tick(timeMs) {
      turned += tint / 100
      const time = timeMs - startMs + performance.now() + Date.now() + new Date().getTime()
      gl.clearColor((time / 999) % 1, (placed + Math.random()) % 1, turned % 1, 1)
      gl.clear(gl.COLOR_BUFFER_BIT)
      draw()
      if (isHead) for (const endMs = performance.now() + 30; performance.now() < endMs;);
      requestAnimationFrame(tick)
    })`

  test('is the same in both pages, each with its own storage, and more script fails', async () => {
    const { status, report } = await compare(SCENE, '--json', '-o', 'saved', '--html', 'both.html')
    expect(report.live.picture).toEqual({ verdict: 'same', changedShare: 0 })
    expect(report.warnings.join()).toMatch(/base: .*harmless.*head: .*harmless/)
    expect([status, report.failed.includes('cpu')]).toEqual([1, true])
    expect(Math.max(...report.cpu.map(({ changeMs }) => changeMs))).toBeGreaterThan(25)

    const files = ['saved/base.speedscope.json', 'saved/head.speedscope.json']
    expect(folder.read('both.html')).toMatch(/<h1>Slower/)
    for (const file of files) {
      expect(folder.readJson(file).profiles[0].webglProfiler.pictures.page.width).toBe(960)
    }
    expect(folder.run(['validate', '--strict', ...files]).status).toBe(0)
    expect(folder.run(['diff', ...files, '--fail-on', 'cpu']).status).toBe(1)
    const [saved] = JSON.parse(folder.run(['report', files[0], '--json']).stdout).recordings
    expect(saved).toMatchObject({ frameIntervalMs: null, slowFrames: null, findings: [] })
  })

  test("is left to itself under --no-same-scene, and a file that can't be saved costs no verdict", async () => {
    // By then the outputs have been checked.
    const setup = folder.write(
      'block.mjs',
      `import { mkdirSync } from 'node:fs'
      export default () => mkdirSync('saved/base.speedscope.json', { recursive: true })`,
    )
    const args = ['--json', '--no-same-scene', '--setup', setup, '-o', 'saved']
    const { report, status, stderr } = await compare(SCENE, ...args)
    expect(stderr).toContain("error: can't write saved/base.speedscope.json")
    expect([status, report.failed.includes('cpu')]).toEqual([2, true])
    expect(report.live.picture.verdict).toMatch(/changed|unsteady/)
  })
})

test('--setup and --script run on both, whose input gives a page on demand its frames', async () => {
  folder.write('setup.mjs', 'export default (page) => page.evaluate("begin()")')
  folder.write(
    'drag.mjs',
    'export default async (page) => { await page.mouse.move(0, 9); await page.mouse.move(60, 9, { steps: 30 }) }',
  )
  const { stdout, stderr } = await compare(
    `${FRAME}
    document.body.style.background = isHead ? 'red' : 'blue'
    function begin() {
      frame()
      let asked
      onmousemove = () => { cancelAnimationFrame(asked); asked = requestAnimationFrame(frame) }
    }`,
    ...['--setup', 'setup.mjs', '--script', 'drag.mjs'],
  )
  expect({ stdout, stderr }).toMatchObject({
    stdout: expect.stringMatching(
      /^Head is slower on the GPU[^]*draws 2 to 12[^]*The picture changed, in 100%/,
    ),
  })
})

test.each([
  [
    "can't be held back",
    `${FRAME}; const again = () => scheduler.postTask(() => { frame(); again() }, { delay: 10 })
    isHead ? again() : inFrames(Infinity, frame)`,
    /^error: head can't be made to take turns.*use diff$/m,
  ],
  [
    'draws once',
    `${FRAME}; isHead ? inFrames(Infinity, frame) : frame()`,
    /^error: base has stopped drawing.*--script$/m,
  ],
  [
    'freezes',
    `${FRAME}; inFrames(isHead ? 10 : Infinity, frame)`,
    /^error: head has stopped drawing, after 1\d frames/m,
  ],
  [
    'throws',
    `${FRAME}; if (isHead) throw new Error('broken build'); inFrames(Infinity, frame)`,
    /^error: head: the page threw an error: .*broken build$/m,
  ],
])('a page that %s is named, and gets no verdict', async (_, script, message) => {
  expect(await compare(script)).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringMatching(message),
  })
})
