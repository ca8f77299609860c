/* global createWorkload, app */
// A small app with an overlay, and ways to read and work that overlay.
import { until } from './cli.js'

/** Runs in the page: an overlay, and a loop that goes only as far as a test asks. */
function createApp({ names = ['scene'], options, profilerOptions }) {
  const { gl, draw, drawsFor } = createWorkload('webgl2', 32)
  const profiler = new WebGLProfiler(gl, profilerOptions)
  profiler.start()
  window.app = {
    gl,
    draw,
    drawsFor,
    profiler,
    hide: WebGLProfiler.showOverlay(profiler, options),
    async run(count, spikeAt) {
      for (let frame = 0; frame < count; frame++) {
        await new Promise(requestAnimationFrame)
        const spike = frame === spikeAt && drawsFor(1500)
        profiler.beginFrame()
        app.inFrame?.()
        for (const name of names) profiler.withContext(name, draw)
        if (spike) profiler.withContext('spike', () => draw(spike))
        profiler.endFrame()
      }
      await profiler.report().catch(() => {})
    },
  }
}

export async function openApp(session, settings = {}, path, prepare) {
  const page = await session.open(path, prepare)
  await page.evaluate(createApp, settings)
  return overlayOf(page)
}

/** Runs in the page. A name is laid out in two parts, which are joined again here. */
function readPanel() {
  const root = document.querySelector('webgl-profiler-overlay')?.shadowRoot
  let text = root?.querySelector('section').innerText ?? ''
  for (const name of root?.querySelectorAll('.name') ?? []) {
    if (name.innerText) text = text.replace(name.innerText, () => name.textContent)
  }
  return text
}

export function overlayOf(page) {
  const text = () => page.evaluate(readPanel)
  return {
    page,
    text,
    shows: (pattern) =>
      until(async () => pattern.test(await text())).catch(async () =>
        expect(await text()).toMatch(pattern),
      ),
    run: (...args) => page.evaluate((...args) => app.run(...args), ...args),
    press: (label) => page.click(`>>> button::-p-text(${label})`),
    box: async (selector = 'section') => (await page.$(`>>> ${selector}`)).boundingBox(),
    /** The colours of the GPU graph's bottom row, one for each frame. */
    bars: () =>
      page.$eval('>>> section canvas', (canvas) => {
        const { data } = canvas.getContext('2d').getImageData(0, canvas.height - 1, canvas.width, 1)
        return Array.from(new Uint32Array(data.buffer))
      }),
  }
}
