// Planted waste and its look-alikes. The benchmark has them all, and checks the savings.
import { findingFor, fixesIn, PLANTED } from '../fixes/cases.mjs'
import { useBrowser } from '../support/browser.js'
import { ROOT } from '../support/cli.js'
import { buildEnginePages } from '../support/engine-pages.mjs'
import { useFixPages } from '../support/fixes.js'
import { openReport } from '../support/report-page.js'

const session = useBrowser()
const { folder, run } = useFixPages()
const caseOf = (name) => ({ page: name.split('?')[0], query: name.split('?')[1] })

// Each takes much of its frame, or needs no timing, so that a busy machine can't hide it.
test.each([
  ['raw?draw-order', 'opposite order'],
  ['raw?idle-redraw', 'only when something has changed'],
  ['webgpu?oversized-texture', 'Make it'],
  ['babylon?unchanged-upload', 'update()'],
  ['pixi?unused-resource', 'once it is needed'],
])('%s is found', async (name, advice) => {
  const planted = PLANTED.find(({ page, query }) => `${page}?${query}` === name)
  const { report } = await run('record', planted)
  expect(findingFor(planted, report)?.advice).toContain(advice)
})

test.each([
  'raw?picking&feedback&turns&moving-caster&blinking',
  'raw?measured&blitted',
  'webgpu?picking&feedback&turns',
  'webgpu?measured',
])('%s has no waste', async (name) => {
  const { report } = await run('record', caseOf(name))
  expect([report.search.frames > 2, fixesIn(report)]).toEqual([true, []])
})

test.each([
  ['raw?back-faces', 'gl.enable(gl.CULL_FACE)'],
  ['webgpu?back-faces', "cullMode: 'back'"],
])('why finds %s', async (name, advice) => {
  const { report } = await run('why', caseOf(name), '--top', '1')
  expect(findingFor({ kind: 'back-faces', subject: 'Hull' }, report)).toMatchObject({
    advice: expect.stringContaining(advice),
    picture: { verdict: 'same' },
  })
})

test('back faces that show are left alone', async () => {
  const { report } = await run('why', caseOf('raw?back-faces&open'), '--top', '1')
  expect(report.search.notes).toEqual([])
  expect(report.findings.map(({ kind }) => kind)).not.toContain('back-faces')
})

test('in a still scene, a cube map is called unchanged', async () => {
  const { report } = await run('record', caseOf('three?idle-redraw&probe'))
  expect(findingFor({ kind: 'unchanged-pass', subject: 'cube camera' }, report)?.advice).toContain(
    "CubeCamera's update() only when",
  )
})

test.each([
  ['probe', true],
  ['layers', false],
])('so are six layers on WebGPU, if they are viewed as a cube: %s', async (query, isCube) => {
  const { report } = await run('record', caseOf(`webgpu?idle-redraw&${query}`))
  expect(findingFor({ kind: 'idle-redraw' }, report)).toBeDefined()
  expect(findingFor({ kind: 'unchanged-pass', subject: 'six' }, report) !== undefined).toBe(isCube)
})

test('a trade shows its pictures in the HTML, beside the overdraw maps', async () => {
  await run('record', caseOf('raw?resolution&draw-order'), '--html', 'out.html')
  const page = await openReport(session, folder.path('out.html'))
  expect(await page.texts('#fixes .message')).toContainEqual(
    'The canvas has a pixel ratio of 2, where the screen has only 1',
  )
  expect(await page.pictureWidths('#fixes')).toHaveLength(3)
  expect((await page.pictureWidths('#overdraw')).length).toBeGreaterThan(0)
})

test("compare counts a pass's pixels for a budget", async () => {
  buildEnginePages(ROOT, ['raw'], 'spec/fixes')
  const page = `${ROOT}/spec/fixes/build/raw.html`
  const { status, stdout } = await folder.start([
    ...['compare', page, page, '--software', '--timer', 'query', '--seconds', '5'],
    ...['--budget', 'frame>canvas:shadedPixels=1000'],
  ]).finished
  expect([status, stdout]).toEqual([1, expect.stringContaining('129,600 of 1,000 shaded pixels')])
})
