// `compare --at`, and its check of the picture, in a browser.
import { gunzipSync } from 'node:zlib'
import { PNG } from 'pngjs'
import { useComparer } from '../support/compare.js'

const { folder, compare } = useComparer()

/** From 20 s on, the head is red and six times as expensive. Widgets that differ lie over the canvas. */
const SCENE = `const canvas = document.body.appendChild(document.createElement('canvas'))
  const gl = canvas.getContext('webgl2'), { draw } = createWorkload('webgl2', 32)
  const meter = document.body.appendChild(document.createElement('canvas'))
  const label = document.body.appendChild(document.createElement('div'))
  meter.style = 'position: fixed; left: 20px; top: 20px; width: 80px'
  label.style = 'position: fixed; left: 20px; top: 90px; color: lime; background: lime'
  label.textContent = isHead ? 'the head' : 'base'
  const dial = meter.getContext('2d')
  dial.fillStyle = 'lime'
  dial.fillRect(0, 0, isHead ? 200 : 50, 150)
  document.body.style.background = 'lime'
  gl.enable(gl.SCISSOR_TEST)
  requestAnimationFrame(function tick(timeMs) {
    const isBad = isHead && timeMs > 20000
    gl.scissor(0, 0, 150, 150)
    gl.clearColor(Number(isBad), 0, timeMs / 40000, 1)
    gl.clear(gl.COLOR_BUFFER_BIT)
    draw(isBad ? 12 : 2)
    requestAnimationFrame(tick)
  })`

/** Every PNG in the page's view. */
function imagesIn(html) {
  const blocks = [...html.matchAll(/type="text\/plain" id="[\w-]+">([^<]*)/g)]
  const text = blocks.map(([, base64]) => gunzipSync(Buffer.from(base64, 'base64'))).join()
  return (text.match(/iVBORw0KGgo[\w+/=]+/g) ?? []).map((png) =>
    PNG.sync.read(Buffer.from(png, 'base64')),
  )
}

test('what is slower and looks different only later is caught there, and widgets are no change', async () => {
  const { status, report, stdout } = await compare(
    SCENE,
    ...['--at', '30,0', '--seconds', '12', '--json', '--html', 'at.html'],
  )
  const [start, later] = report.live.moments
  expect([status, report.verdict, later.verdict]).toEqual([1, 'slower', 'slower'])
  expect([start.picture.verdict, later.picture.verdict]).toEqual(['same', 'changed'])
  expect(report.live.picture).toEqual({ ...later.picture, atSeconds: 30 })
  expect(start.seenSeconds[1]).toBeLessThan(20)
  expect(later.seenSeconds.map((seconds) => seconds >= 30 && seconds < 40)).toEqual([true, true])
  expect(report.counts.length).toBeGreaterThan(0)
  expect(later.contexts).toEqual(
    expect.arrayContaining(report.counts.map(({ context }) => context)),
  )
  expect(stdout).not.toContain('base64')

  const images = imagesIn(folder.read('at.html'))
  expect(images).toHaveLength(3)
  for (const { data } of images)
    expect(data.toString('hex').match(/.{8}/g)).not.toContain('00ff00ff')
})

test('--redact keeps the verdict on the picture, and no image', async () => {
  const { stdout } = await compare(
    SCENE,
    ...['--at', '30', '--seconds', '1', '--markdown', '--redact', '--html', 'bare.html'],
  )
  expect(stdout).toMatch(/^### .*\n\n\*\*The picture changed at 30 s.*\n\nIt saw 30\.\d to /)
  expect(folder.read('bare.html')).toContain('The picture changed at 30 s')
  expect(imagesIn(folder.read('bare.html'))).toEqual([])
})

test('--at needs the same scene', async () => {
  expect(await compare(SCENE, '--at', '5', '--no-same-scene')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("can't be used with --no-same-scene"),
  })
})
