// The options of `compare`, and the pages that it refuses.
import { CHANCY_SCENE, FRAME, useComparer } from '../support/compare.js'

const { folder, compare } = useComparer()

test("the scene is left to itself under --no-same-scene, and a file that can't be saved costs no verdict", async () => {
  // By then the outputs have been checked.
  const setup = folder.write(
    'block.mjs',
    `import { mkdirSync } from 'node:fs'
      export default () => mkdirSync('saved/base.speedscope.json', { recursive: true })`,
  )
  const args = ['--json', '--no-same-scene', '--setup', setup, '-o', 'saved']
  const { report, status, stderr } = await compare(CHANCY_SCENE, ...args)
  expect(stderr).toContain("error: can't write saved/base.speedscope.json")
  expect([status, report.failed.includes('cpu')]).toEqual([2, true])
  expect(report.live.picture.verdict).toMatch(/changed|unsteady/)
  expect(report.live.moments[0].seenSeconds).toBeNull()
})

test.each([
  ['below the fold', 'top: 2000px', 'same', true],
  ['in an iframe there', 'top: 2000px', 'same', true],
  ['parked as a helper', 'left: -9999px', 'same', false],
  ['in sight', 'top: 100px', 'changed', false],
])('a second canvas %s is compared, or said not to be', async (name, place, verdict, isSaid) => {
  const { report } = await compare(
    `${FRAME}
    const added = document.body.appendChild(document.createElement('${name.includes('iframe') ? 'iframe' : 'canvas'}'))
    added.style = 'position: absolute; ${place}'
    const inner = added.contentDocument
    const other = (inner?.body.appendChild(inner.createElement('canvas')) ?? added).getContext('webgl2')
    other.clearColor(Number(isHead), 1, 0, 1)
    other.clear(other.COLOR_BUFFER_BIT)
    inFrames(Infinity, frame)`,
    ...['--json', '--seconds', '8'],
  )
  expect(report.live.picture.verdict).toBe(verdict)
  expect(/out of sight.*--viewport/.test(report.warnings.join())).toBe(isSaid)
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
      /^Head is slower on the GPU[^]*draws 2 to 12[^]*The picture is the same/,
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
