// One of each fault of spec/frame. `npm run bench` has them in every engine.
import { faultOf, FRAME_FOLDER, FRAME_PAGES, plantedFaults } from '../frame/cases.mjs'
import { ROOT } from '../support/cli.js'
import { useComparer } from '../support/compare.js'
import { buildEnginePages } from '../support/engine-pages.mjs'
import { LOOP } from '../support/record.js'

const { folder, compare } = useComparer()
const CHOSEN =
  /^(raw (function|wasm|small-stall|objects|buffers|wasm-memory|layout|painting)|three (abandoned|invalidated)|pixi appended|fiber)/

beforeAll(() => buildEnginePages(ROOT, FRAME_PAGES, FRAME_FOLDER))

const chosen = plantedFaults(ROOT).filter(({ page, query }) => CHOSEN.test(`${page} ${query}`))
test.each(chosen)('$page: $query is found, at its line', async (fault) => {
  const page = `${ROOT}/${FRAME_FOLDER}/build/${fault.page}.html?${fault.query}`
  const { stdout } = await folder.record(
    page,
    '--root',
    ROOT,
    '--viewport',
    '640x360',
    '--json',
    ...fault.options,
  )
  // A busy machine may add a stall of its own ahead of it.
  const faults = JSON.parse(stdout).page.findings.map((finding) => faultOf([finding], fault))
  expect(faults).toContain(null)
})

test('a browser that fell back to software says so first', async () => {
  const { stdout } = await folder.start([
    'record',
    folder.page(LOOP),
    '--frames',
    '5',
    '--brief',
    '--no-fixes',
    '--browser-arg=--disable-gpu',
  ]).finished
  expect(stdout).toMatch(
    /^Change this first.\n +the browser draws in software[^]*hardware acceleration/,
  )
})

test('compare counts the script between frames', async () => {
  const { report } = await compare(
    `const { draw } = createWorkload('webgl2', 4)
    const think = () => { for (let step = isHead ? 2e7 : 0; step > 0; step--) window.sum = Math.sqrt(step) }
    const { port1, port2 } = new MessageChannel()
    port1.onmessage = think
    inFrames(Infinity, () => (draw(), port2.postMessage(0)))`,
    '--json',
    '--seconds',
    '15',
  )
  expect(report.cpu[0].headMs - report.cpu[0].baseMs).toBeGreaterThan(5)
  expect(report.cpu[0].verdict).toBe('slower')
})
