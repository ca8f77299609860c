// A page's own profiler reads its timestamps back between frames, which must not end a freeze.
// It does so only while frames come quickly, so nothing may run beside this.
import { attach } from '../../dist/node.cjs'
import { useBrowser } from '../support/browser.js'

const REPORT = 'document.querySelector("pre").textContent'

const session = useBrowser()

test('a WebGPU page that profiles itself stays frozen, and then goes on', async () => {
  let profiler
  const page = await session.open('/examples/webgpu.html', async (blank) => {
    profiler = await attach(blank, { timer: 'query' })
  })
  await page.evaluate(`window.ticks = 0
    requestAnimationFrame(function count() { ticks++, requestAnimationFrame(count) })`)
  await page.waitForFunction('!document.querySelector("button").disabled && ticks > 10')
  const frame = await profiler.freeze()
  const ticks = await page.evaluate('ticks')
  expect((await frame.try({ leaveOut: 'draw' })).picture.verdict).toBe('changed')
  expect(await page.evaluate('ticks')).toBe(ticks)

  await frame.resume()
  await page.waitForFunction(`ticks > ${ticks + 10}`)
  // The page writes its profiler's report each second. The first may be of frames from before the freeze.
  for (let reports = 0; reports < 2; reports++) {
    const text = await page.evaluate(REPORT)
    await page.waitForFunction(`${REPORT} !== ${JSON.stringify(text)}`)
  }
  expect(await page.evaluate(REPORT)).toContain('simulate')
})
