// When a warm-up and a recording end, on pages that are slow, or whose contexts come and go.
import { usePageRecorder } from '../support/page-recorder.js'
import { LOOP } from '../support/record.js'

const folder = usePageRecorder()

test('a page that replaces its canvas gets its frames in all', async () => {
  const page = folder.page(`let view = createWorkload('webgl2', 4)
    inFrames(Infinity, (frame) => {
      if (frame % 40 === 39) {
        view.canvas.remove()
        view = createWorkload('webgl2', 4)
      }
      view.draw()
    })`)
  await folder.record(page, { frames: 60 })
  const frames = folder.reports().map(({ frames }) => frames)
  expect(frames.length).toBeGreaterThan(1)
  const total = frames.reduce((sum, count) => sum + count)
  expect(total).toBeGreaterThanOrEqual(60)
  expect(total).toBeLessThan(100)
})

test('an iframe that is removed is spoken of, and its frames are kept', async () => {
  folder.page(LOOP, { name: 'inner.html' })
  const page = folder.page(
    "document.body.appendChild(document.createElement('iframe')).src = 'inner.html'",
  )
  const script = (tab) =>
    tab.evaluate("inFrames(60, () => {}).then(() => document.querySelector('iframe').remove())")
  const { report, warnings } = await folder.record(page, { script, frames: 9999, timeoutMs: 5000 })
  expect(warnings.join()).toMatch(
    /the iframe inner.html was removed or reloaded after \d+ recorded frames/,
  )
  expect(report.frames).toBeGreaterThan(5)
})

test('slow frames are not taken for a page that has stopped', async () => {
  const page = folder.page(`const { draw } = createWorkload('webgl2', 4)
    inFrames(Infinity, (frame) => {
      draw()
      // In the warm-up, and in the recording.
      const stallMs = { 1: 2000, 8: 5500 }[frame]
      if (stallMs) setTimeout(() => { for (const endMs = Date.now() + stallMs; Date.now() < endMs; ); })
    })`)
  const { report, warnings } = await folder.record(page, { warmup: 6, frames: 30 })
  expect([report.frames, warnings]).toEqual([30, []])
  expect(report.warmupFrames).toBeGreaterThanOrEqual(6)
})

test('a worker that is blocked for good, as a WebAssembly thread is, holds nothing up', async () => {
  folder.write(
    'thread.js',
    "for (;;) { const request = new XMLHttpRequest(); request.open('GET', 'thread.js', false); request.send() }",
  )
  const { report } = await folder.record(folder.page(`new Worker('thread.js'); ${LOOP}`))
  expect(report.frames).toBe(5)
})

test('a single frame that a script causes is kept, beside an iframe that is out of sight', async () => {
  folder.page(LOOP, { name: 'inner.html' })
  const page =
    folder.page(`const iframe = document.body.appendChild(document.createElement('iframe'))
    iframe.style = 'position: absolute; top: 9000px'
    iframe.src = location.href.replace('127.0.0.1', 'localhost').replace('page', 'inner')
    const { draw } = createWorkload('webgl2', 4)
    window.redraw = () => inFrames(1, () => draw())`)
  await folder.record(page, { frames: null, script: (tab) => tab.evaluate('redraw()') })
  expect(folder.reports().map(({ frames }) => frames)).toContain(1)
})
