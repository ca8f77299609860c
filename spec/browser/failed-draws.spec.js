// Draws that the browser rejects, through attach(), in pages, workers and iframes.
/* global createPasses, drawWithFaults, gl, inFrames */
import { readFileSync } from 'node:fs'
import { attach } from '../../dist/node.cjs'
import { useBrowser } from '../support/browser.js'
import { ROOT } from '../support/cli.js'

const session = useBrowser()
const SCRIPT = '/spec/pages/failing-draws.js'
const lineOf = (text) =>
  readFileSync(ROOT + SCRIPT, 'utf8')
    .split('\n')
    .findIndex((line) => line.includes(text)) + 1
const failedIn = ({ findings }) => findings.filter(({ kind }) => kind === 'failed-draws')
let warnings
beforeEach(() => (warnings = jest.spyOn(console, 'warn').mockImplementation(() => {})))
afterEach(() => warnings.mockRestore())

async function openAttached() {
  let profiler
  const page = await session.open(undefined, async (blank) => {
    profiler = await attach(blank, { timer: 'query', redact: true })
  })
  await page.addScriptTag({ url: SCRIPT })
  async function record(act = () => {}) {
    await profiler.start()
    await act()
    await page.evaluate('inFrames(12, () => {})')
    return (await profiler.stop()).reports
  }
  return { page, record }
}

test("each gets its scope, count, line and reason, and the page's getError() is as ever", async () => {
  const { page, record } = await openAttached()
  await page.evaluate(
    "drawWithFaults(['feedbackNowAndThen', 'noAttachment', 'badMode', 'badState'])",
  )
  const [report] = await record()
  const found = Object.fromEntries(failedIn(report).map((each) => [each.subject, each]))
  expect(Object.keys(found).sort()).toEqual(['blur', 'ribbon', 'shadow'])
  expect(found.shadow.message).toMatch(
    /rejects 2 draws of ".*shadow" in every frame: .*No attachments/,
  )
  expect(found.shadow.stack[0].line).toBe(lineOf('// no attachment'))
  expect(found.blur).toMatchObject({
    when: 'some frames',
    message: expect.stringMatching(/Feedback loop/),
  })
  expect(found.blur.stack[0].line).toBe(lineOf('// feedback'))
  expect(found.ribbon.message).toMatch(/Invalid draw mode \(INVALID_ENUM\)/i)
  const errors = await page.evaluate('[1, 2, 3, 4, 5].map(() => gl.getError()).sort()')
  expect(errors).toEqual([0, 0x500, 0x501, 0x502, 0x506])
})

test('a worker on WebGL1 gets a reason though its console is full, and one with only bad state gets no finding', async () => {
  const { page, record } = await openAttached()
  await page.evaluate((script) => {
    drawWithFaults(['badState'])
    const source = `importScripts('${origin}/spec/pages/workload.js', '${origin}${script}')
      drawWithFaults(['noAttachment'], 'webgl')
      for (let error = 0; error < 300; error++) gl.enable(0)
      inFrames(3, () => {}).then(() => postMessage(0))`
    window.worker = new Worker(URL.createObjectURL(new Blob([source])))
    return new Promise((resolve) => (window.worker.onmessage = () => resolve()))
  }, SCRIPT)
  const messages = (await record()).map((report) => failedIn(report).map(({ message }) => message))
  expect(messages.sort()).toEqual([
    [],
    [expect.stringMatching(/shadow.*INCOMPLETE_MISSING_ATTACHMENT/)],
  ])
})

test('a draw that fails once is told of by the console, in its own recording only', async () => {
  const { page, record } = await openAttached()
  await page.evaluate('drawWithFaults([])')
  const failOnce = () =>
    inFrames(4, (frame) => frame === 2 && gl.drawElements(4, 3, gl.UNSIGNED_SHORT, 0))
  const [first] = await record(() => page.evaluate(failOnce))
  expect(failedIn(first)).toMatchObject([
    { message: expect.stringMatching(/at least 1 drawElements call.*element array buffer/) },
  ])
  expect(failedIn((await record())[0])).toEqual([])
})

test('WebGPU: a rejected pass is named, as the reason for having no frame too, and the page still hears of it', async () => {
  const { page, record } = await openAttached()
  await page.addScriptTag({ url: '/spec/pages/webgpu-workload.js' })
  await page.evaluate(async () => {
    const { run, pass, createTarget, errors } = await createPasses(4)
    const gone = createTarget('gone')
    const wrong = {
      colorAttachments: [0, 1].map(() => ({
        view: gone.createView(),
        loadOp: 'load',
        storeOp: 'store',
      })),
    }
    Object.assign(window, { errors, period: 4 })
    inFrames(Infinity, (frame) =>
      run((encoder) => {
        if (frame % window.period === 0) pass(encoder, 1, { ...wrong, label: 'shadow' })
        pass(encoder, 1, { label: 'scene' })
      }),
    )
  })
  const [report] = await record()
  expect(failedIn(report)).toMatchObject([{ subject: 'shadow', when: 'some frames' }])
  const [, count, frames] = /(\d+) submissions in (\d+) frames/.exec(failedIn(report)[0].message)
  expect(Math.abs(count - frames / 4)).toBeLessThanOrEqual(1)
  await page.evaluate('period = 1')
  await expect(record()).rejects.toThrow(/no frame could be timed. WebGPU rejected/)
  expect(await page.evaluate('errors.length')).toBeGreaterThan(10)
})
