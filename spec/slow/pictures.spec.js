// Pictures of every kind of target are right, and the page can't tell that they were taken.
import { afterRun } from '../../lib/node/record/after-run.js'
import { FrozenPage } from '../../lib/session/replay/frozen-page.js'
import { recordingOf } from '../support/record-tab.js'
import { attachTo, recordFrames } from '../support/attach.js'
import { useBrowser } from '../support/browser.js'
import { until } from '../support/cli.js'

const session = useBrowser()
const PAGE = '/spec/pictures/page.html'
/** Top left, top right, lower left and lower right. */
const MARKED = 'white black black black'
const MASKED = 'white none none none'

async function whileChecking(attachment, work) {
  const set = (isOn) =>
    Promise.all(attachment.realms().map((realm) => realm.evaluate(`self.isChecking = ${isOn}`)))
  await set(true)
  await work()
  await set(false)
}

async function record(query) {
  const tab = await session.open()
  const options = { frames: 2, warmup: 2, sampling: false }
  const { recording, settings } = recordingOf(
    tab,
    `${session.site.origin}${PAGE}?${query}`,
    options,
  )
  const { contexts, error } = await recording.run(settings, (...given) =>
    whileChecking(recording.session, () => afterRun(recording, settings)(...given)),
  )
  if (error) throw error
  return { tab, all: contexts.map(({ recording }) => recording.facts.pictures) }
}

/** Runs in a page. The colours of the quarters of each tile, in words, once for tiles that are alike. */
async function describeImage({ type, base64, width, height }, tiles) {
  const image = await createImageBitmap(await (await fetch(`data:${type};base64,${base64}`)).blob())
  if (image.width !== width || image.height !== height) return 'of another size'
  const context = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true })
  context.drawImage(image, 0, 0)
  const columns = Math.ceil(Math.sqrt(tiles))
  const rows = Math.ceil(tiles / columns)
  const NAMES = ['black', 'blue', 'green', 'cyan', 'red', 'magenta', 'yellow', 'white']
  const words = Array.from({ length: tiles }, (_, tile) =>
    [0, 1, 2, 3].map((quarter) => {
      const x = ((tile % columns) + 0.25 + (quarter % 2) / 2) / columns
      const y = (Math.floor(tile / columns) + 0.25 + (quarter >> 1) / 2) / rows
      const [red, green, blue, alpha] = context.getImageData(x * width, y * height, 1, 1).data
      return alpha < 128 ? 'none' : NAMES[4 * (red > 120) + 2 * (green > 120) + (blue > 120)]
    }),
  )
  return [...new Set(words.map((each) => each.join(' ')))].join(', ')
}

/** What each picture shows, and its caption, by its path inside the frame. */
async function lookAt(tab, { scopes }) {
  const seen = { looks: {}, captions: {} }
  // All at once, as a busy page answers once a frame.
  const look = async ({ path, image, caption }) => {
    const name = path.slice(1).join(' > ')
    const tiles = Number(/(\d) (outputs|faces|layers)/.exec(caption)?.[1] ?? 1)
    seen.looks[name] = await tab.evaluate(describeImage, image, tiles)
    seen.captions[name] = caption
  }
  await Promise.all(scopes.filter(({ kind }) => kind !== 'overdraw').map(look))
  return seen
}

/** Once it has drawn some more frames, and had the answers to its queries. */
async function problemsOf(realm) {
  const frames = await realm.evaluate('drawnFrames')
  await until(() => realm.evaluate(`(self.answeredFrames ?? drawnFrames) > ${frames + 1}`))
  expect(await realm.evaluate('self.checkedCalls')).not.toBe(0)
  return realm.evaluate('[...problems]')
}

const allMarked = (...names) => Object.fromEntries(names.map((name) => [name, MARKED]))
const DEPTH = expect.stringMatching(/depth, stretched from 0\.95\d* to 0\.95\d*$/)
const CANVAS = { canvas: 'red black black blue', cube: 'black black white black' }

test('WebGL2 targets of every kind', async () => {
  const { tab, all } = await record('scene=targets')
  const { looks, captions } = await lookAt(tab, all[0])
  expect(looks).toMatchObject({
    ...CANVAS,
    ...allMarked('alpha of 0', 'sRGB', 'one channel', 'float', 'half float', 'packed float'),
    ...allMarked('multisampled', 'uvec4', 'ivec4', 'outputs', 'depth texture', 'depth float'),
    ...allMarked('depth renderbuffer', 'depth multisampled', 'depth layers'),
    ...allMarked('depth with unused colours'),
  })
  expect(captions).toMatchObject({
    canvas: undefined,
    float: 'floats, stretched from 0 to 900, with gamma',
    ivec4: 'integers, stretched from -5 to 3',
    outputs: expect.stringMatching(/^2 outputs; .*2: floats, stretched from 0 to 50/),
    cube: expect.stringMatching(/^6 faces/),
    'depth texture': DEPTH,
    'depth with unused colours': DEPTH,
  })
  // Which scopes are expensive enough for a picture is up to the machine.
  const masks = Object.entries(looks).filter(([name]) => /(?<!canvas|cube) > /.test(name))
  expect(masks.length).toBeGreaterThan(12)
  expect(masks).toEqual(masks.map(([name]) => [name, MASKED]))
  expect(all[0].notes).toEqual([])
  // The page's green is left out. The grey in its place reads as white.
  expect(await tab.evaluate(describeImage, all[0].page, 1)).toMatch(/ white white white$/)
  expect(await problemsOf(tab)).toEqual([])
})

test('WebGL1 targets of every kind', async () => {
  const { tab, all } = await record('scene=targets&webgl1')
  const { looks, captions } = await lookAt(tab, all[0])
  expect(looks).toMatchObject({
    ...CANVAS,
    ...allMarked('alpha of 0', 'half float', 'outputs', 'depth texture'),
    'canvas > plain': 'red none none none',
    'canvas > other': 'none none none blue',
    'depth texture > plain': MASKED,
  })
  expect(captions).toMatchObject({ 'depth texture': DEPTH, outputs: expect.stringMatching(/^2 /) })
  expect(all[0].notes).toEqual([
    expect.stringMatching(/^No picture of "depth renderbuffer.*WebGL1 can't read a depth render/),
  ])
  expect(await problemsOf(tab)).toEqual([])
})

const CARRIED = {
  'still > plain': MASKED,
  'shadow > plain': MASKED,
  'canvas > stencil': 'green none none none',
  'canvas > through': MASKED,
  'canvas > plain': 'none none none blue',
  'thrown away > plain': MASKED,
  shadow: MARKED,
  canvas: 'white black black blue',
}

test('a worker and an iframe that carry state from frame to frame, and count their draws', async () => {
  const { tab, all } = await record('worker&iframe')
  expect(all.map(({ page }) => page !== undefined)).toEqual([true, false])
  for (const pictures of all) {
    expect((await lookAt(tab, pictures)).looks).toMatchObject(CARRIED)
    expect(pictures.notes.join()).toMatch(/"asked > hidden".*: it changed too few pixels/)
  }
  for (const realm of [tab.workers()[0], tab.frames()[1]])
    expect(await problemsOf(realm)).toEqual([])
})

test('pictures of a page that was drawing already add nothing to its recording', async () => {
  const tab = await session.open(PAGE)
  await tab.waitForFunction('self.drawnFrames > 1')
  const attachment = await attachTo(tab)
  try {
    await recordFrames(attachment, 3)
    const [context] = attachment.contexts
    const recording = context.toRecording()
    const page = new FrozenPage([{ recording, context }], attachment, { timeoutMs: 30_000 })
    await whileChecking(attachment, () => page.takePictures().finally(() => page.thaw()))
    expect((await lookAt(tab, recording.facts.pictures)).looks).toMatchObject(CARRIED)
    expect(await problemsOf(tab)).toEqual([])
    await attachment.stop()
    expect(context.toRecording().spans).toEqual(recording.spans)
  } finally {
    await attachment.detach()
  }
})

test('WebGPU targets of every kind', async () => {
  const { tab, all } = await record('scene=webgpu')
  const ofKind = (kind) => ({ scopes: all[0].scopes.filter((each) => each.kind === kind) })
  const { looks, captions } = await lookAt(tab, ofKind('pass'))
  expect(looks).toEqual({
    ...allMarked('alpha of 0', 'sRGB', 'float', 'integer', 'copied', 'multisampled', 'resolved'),
    ...allMarked('depth', 'depth multisampled', 'depth layers', 'drawn over', 'canvas'),
    ...allMarked('growing', 'closed', 'under the canvas', 'volume'),
    'drawing over': 'red black black black',
  })
  expect(captions).toMatchObject({
    float: 'floats, stretched from 0 to 900, with gamma',
    depth: 'depth, stretched from 0.9 to 0.91',
    'depth layers': expect.stringMatching(/^2 layers/),
  })
  const masks = Object.entries((await lookAt(tab, ofKind('pixels'))).looks).filter(
    ([name]) => name !== 'drawing over',
  )
  expect(masks.length).toBeGreaterThan(12)
  expect(masks).toEqual(masks.map(([name]) => [name, MASKED]))
  expect(all[0].notes).toEqual([])
  expect(await problemsOf(tab)).toEqual([])
})
