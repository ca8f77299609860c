/* global app, startApp, waits */
// What `data-auto` must do in any browser that gives it no GPU timer.
import { validate } from '../../lib/files/speedscope/validate.js'
import { until } from './cli.js'
import { overlayOf } from './overlay-app.js'

export const AUTO_PAGE = '/spec/pages/auto.html'

/** Counts, beneath our wrappers, the calls that can wait for the GPU. Keeps what Save would download. */
export function watchPage(page) {
  return page.evaluateOnNewDocument(() => {
    window.waits = new Map()
    for (const { prototype } of [WebGLRenderingContext, WebGL2RenderingContext]) {
      for (const name of [
        'readPixels',
        'finish',
        'clientWaitSync',
        'getError',
        'getBufferSubData',
      ]) {
        const native = prototype[name]
        if (!native) continue
        prototype[name] = function (...args) {
          waits.set(this.canvas.id, (waits.get(this.canvas.id) ?? 0) + 1)
          return native.apply(this, args)
        }
      }
    }
    const { createObjectURL } = URL
    URL.createObjectURL = (blob) => ((window.saved = blob), createObjectURL(blob))
    HTMLAnchorElement.prototype.click = () => {}
  })
}

/** Presses Save, and checks that the file is valid. */
export async function saveFile(page, press) {
  await page.evaluate(() => (window.saved = null))
  await press('Save')
  const file = JSON.parse(await until(() => page.evaluate(() => window.saved?.text())))
  expect(validate(file)).toEqual([])
  return file
}

export async function expectCpuTimesThenGpuOnRequest(page, folder, click) {
  const { text, shows } = overlayOf(page)
  const press = async (label, times = 1) => {
    const root = await page.evaluateHandle(
      () => document.querySelector('webgl-profiler-overlay').shadowRoot,
    )
    const find = (root, label) =>
      [...root.querySelectorAll('button, summary')].find((one) => one.textContent.includes(label))
    await click(await root.evaluateHandle(find, label), times)
  }
  await page.evaluate(() => void (window.app = startApp('game')))
  await shows(/^CPU times only/)
  if (!/Pause/.test(await text())) await press('CPU times only')
  await shows(/GPU time unknown\s+this browser has no GPU timer[^]*2 draws[^]*gameDot\s+2\s/)
  expect(await text()).toMatch(/memory [\d.]+ KB/)
  expect(await text()).not.toMatch(/\nGPU\s+[\d<]|GPU ms|bound/)

  await until(() => page.evaluate(() => app.frames > 20))
  await page.evaluate(() => void Object.assign(app, { leaked: [], stallMs: 600 }))
  await shows(/frames slow[^]*16×16[^]*upload/)
  // A new finding may move it from under the press.
  await until(
    async () => (await press('upload'), /at spec\/pages\/auto-app.js:\d+/.test(await text())),
  )

  const cpuFile = await saveFile(page, press)
  expect(cpuFile.profiles.map(({ webglProfiler: key }) => [key.track, key.timer])).toEqual([
    ['cpu', 'none'],
  ])
  const name = folder.write('cpu.speedscope.json', cpuFile)
  const { status, stdout } = folder.run(['report', name])
  expect(status).toBe(0)
  expect(stdout).toMatch(/slow[^]*upload[^]*leak[^]*gameDot[^]*Memory[^]*CPU times only[^]*2 draws/)
  expect(stdout).toMatch(/GPU times are unknown: this browser has no GPU timer/)
  const json = JSON.parse(folder.run(['report', name, '--json']).stdout)
  const [{ scopes, findings, pace }] = json.recordings
  expect(scopes.map(({ gpuMs, average }) => gpuMs ?? average.gpuMs)).toEqual(scopes.map(() => null))
  const frame = scopes.find(({ path }) => path[0] === 'frame')
  expect([frame.cpuMs.max > 500, pace]).toEqual([true, null])
  expect(findings.map(({ kind }) => kind)).not.toContain('gpu-spike')
  expect(findings.map(({ message }) => message).join()).not.toMatch(/webgl-profiler|onclick/)
  expect(await page.evaluate(() => [...waits])).toEqual([])

  // The second press lands on Back to live, which would throw the recording away.
  await press('Measure GPU', 2)
  await shows(/^GPU sample[^]*Wall ms[^]*gameDot/)
  const { profiles } = await saveFile(page, press)
  expect(profiles.map(({ webglProfiler: key }) => key.timer)).toEqual(['sync', 'sync', 'none'])
  expect(profiles[0].webglProfiler.syncVerdict).toMatch(/reliable/)
  const waitCount = await page.evaluate(() => waits.get('game'))
  expect(waitCount).toBeGreaterThan(0)

  // Too soon after the last press, it would count as a part of that.
  await until(async () => (await press('Back to live'), /Measure GPU/.test(await text())))
  await shows(/^CPU times only[^]*gameDot/)
  expect(await page.evaluate(() => [waits.get('game'), app.gl.getError()])).toEqual([waitCount, 0])
}

/** Spares a test the self-check. */
export const hideTimer = (page) =>
  page.evaluateOnNewDocument(() => {
    for (const { prototype } of [WebGLRenderingContext, WebGL2RenderingContext]) {
      const { getExtension } = prototype
      prototype.getExtension = function (name) {
        return /timer_query/.test(name) ? null : getExtension.call(this, name)
      }
    }
  })
