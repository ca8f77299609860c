// The picture check of `compare`, on made-up screenshots.
import { PNG } from 'pngjs'
import { canvasesChange, cutOutCanvases } from '../../lib/node/compare/canvas-pixels.js'
import { pansOver } from '../../lib/node/compare/canvas-tiles.js'
import { comparedImages } from '../../lib/node/compare/compared-images.js'
import { doubtsAboutMoments } from '../../lib/node/compare/moment-doubts.js'
import { Pictures } from '../../lib/node/compare/pictures.js'

const box = (left, top, width, height) => ({ left, top, right: left + width, bottom: top + height })
const CANVAS = box(10, 10, 64, 32)
const [BLACK, WHITE, PAGE] = [
  [0, 0, 0],
  [255, 255, 255],
  [255, 0, 255],
]

/** A page at pixel ratio 2, whose canvases are black but for `patches` of [box, colour]. */
function shotOf(patches = [], { boxes = [CANVAS], width = 200, ...rest } = {}) {
  const png = new PNG({ width: width * 2, height: 120 })
  const all = [[box(0, 0, width, 60), PAGE], ...boxes.map((each) => [each, BLACK]), ...patches]
  for (const [{ left, top, right, bottom }, colour] of all) {
    for (let y = Math.ceil(top * 2); y < Math.floor(bottom * 2); y++)
      for (let x = Math.ceil(left * 2); x < Math.floor(right * 2); x++)
        png.data.set([...colour, 255], (y * png.width + x) * 4)
  }
  return {
    png: PNG.sync.write(png).toString('base64'),
    pannedPngs: [],
    boxes: boxes.map((each, id) => ({ id, whole: each, ...each })),
    width,
    which: 'gpu',
    wasHidden: true,
    ...rest,
  }
}
const canvasesOf = (...args) => cutOutCanvases(shotOf(...args))
const coloursIn = ({ base64 }) =>
  new Set(PNG.sync.read(Buffer.from(base64, 'base64')).data.toString('hex').match(/.{8}/g))
const SPOT = [box(20, 20, 8, 8), WHITE]

test('what lies beside a canvas, and where the canvas lies, is no change', () => {
  const head = canvasesOf([[box(0, 0, 9, 9), WHITE]], { boxes: [box(90, 20, 64, 32)] })
  expect(canvasesChange(canvasesOf(), head)).toEqual({ verdict: 'same', changedShare: 0, error: 0 })
})

test("the share is of the canvases' pixels, and the error is the worst canvas's", () => {
  const boxes = [box(120, 10, 64, 32), CANVAS]
  const change = canvasesChange(canvasesOf([], { boxes }), canvasesOf([SPOT], { boxes }))
  expect(change).toEqual({ verdict: 'changed', changedShare: 1 / 64, error: expect.closeTo(0.25) })
  const faint = canvasesChange(
    canvasesOf([], { boxes }),
    canvasesOf([[CANVAS, [1, 1, 1]]], { boxes }),
  )
  expect(faint).toEqual({ verdict: 'close', changedShare: 0.5, error: 0 })
})

test('where the scene is a 2D canvas, a small one over it is a widget', () => {
  const head = canvasesOf([SPOT], { which: 'any', boxes: [CANVAS, SPOT[0]] })
  expect(canvasesChange(canvasesOf([], { which: 'any' }), head).verdict).toBe('same')
})

const cut = (height) => ({ boxes: [{ ...box(10, 20, 64, height), whole: box(10, -5, 64, 100) }] })

test('a canvas is panned over what is out of sight', () => {
  expect(pansOver(shotOf())).toEqual([])
  expect(pansOver(shotOf([], cut(40)))).toEqual([
    [{ id: 0, xShare: 0, yShare: 0.4 }],
    [{ id: 0, xShare: 0, yShare: -0.4 }],
  ])
})

test('a sliver of a canvas is left out', () => {
  expect(pansOver(shotOf([], cut(1)))).toEqual([])
  expect(canvasesOf([], cut(1))).toBeNull()
  expect(canvasesOf([], { boxes: [CANVAS, ...cut(1).boxes] })).toHaveLength(1)
})

test.each([
  [true, 'unknown'],
  [false, 'changed'],
])(
  'a page that lacks a canvas, with one out of sight: %s, is %s',
  async (hasCanvasOutOfSight, verdict) => {
    const pictures = new Pictures()
    await pictures.take(
      { pixels: async () => canvasesOf([], { boxes: [CANVAS, box(120, 10, 64, 32)] }) },
      { pixels: async () => canvasesOf(), hasCanvasOutOfSight },
    )
    expect(pictures.result.verdict).toBe(verdict)
  },
)

test('a shot that may hold HTML is not used', () => {
  expect(canvasesOf([], { wasHidden: false })).toBeNull()
})

test('the images hold nothing from between or around the canvases', () => {
  const boxes = [box(10.3, 10.3, 64, 32), box(120, 20, 30, 30)]
  const images = comparedImages(canvasesOf([], { boxes }), canvasesOf([SPOT], { boxes }))
  expect(coloursIn(images.head)).toEqual(new Set(['000000ff', 'ffffffff', '808080ff']))
  expect(coloursIn(images.difference)).toContain('ff0000ff')
})

test('a difference of one pixel survives shrinking', () => {
  const wide = { boxes: [box(0, 0, 1000, 40)], width: 1000 }
  const head = canvasesOf([[box(20, 20, 0.5, 0.5), WHITE]], wide)
  const { difference } = comparedImages(canvasesOf([], wide), head)
  expect([difference.width, coloursIn(difference).has('ff0000ff')]).toEqual([667, true])
})

/** Each load is what base and head show at frame 9. */
async function picturesOf(...loads) {
  const pictures = new Pictures()
  for (const sides of loads)
    await pictures.take(...sides.map((canvases) => ({ frames: 9, pixels: async () => canvases })))
  return pictures
}

test.each([
  ['is as before', [], 'changed'],
  ['differs as much', [[box(40, 20, 8, 8), WHITE]], 'unsteady'],
  ['is dithered all over', [[CANVAS, [1, 1, 1]]], 'changed'],
])('if the base %s in another load, a change is judged by that', async (_, patches, verdict) => {
  const head = canvasesOf([SPOT])
  const { result, awaitedFrame } = await picturesOf(
    [canvasesOf(), head],
    [canvasesOf(patches), head],
  )
  expect([result.verdict, awaitedFrame]).toEqual([verdict, null])
})

test('with no canvas in sight, the picture is unknown', async () => {
  const { result } = await picturesOf([canvasesOf(), null])
  expect(result).toEqual({ verdict: 'unknown', changedShare: null, error: null })
})

test('a moment that was missed, late, resized or not moved by the jump is named', async () => {
  const moment = async (atSeconds, fromMs, ...sides) => ({
    atSeconds,
    loads: sides.length > 0 ? [{ seenMs: [fromMs, fromMs + 1000] }] : [],
    pictures: await picturesOf(...(sides.length > 0 ? [sides] : [])),
  })
  const small = canvasesOf([], { boxes: [box(0, 0, 20, 20)] })
  expect(comparedImages(canvasesOf(), small).difference).toBeNull()
  expect(
    doubtsAboutMoments([
      await moment(0, 5000, canvasesOf(), canvasesOf()),
      await moment(30, 30_100, canvasesOf([SPOT]), small),
      await moment(60, 60_100, canvasesOf(), canvasesOf()),
      await moment(90),
    ]),
  ).toEqual([
    'at 0 s, the pages were not ready, and were measured from 5.0 s',
    expect.stringMatching(/^at 30 s, .*base shows 128×64 pixels of canvas and head 40×40/),
    expect.stringMatching(/^at 60 s, base shows the very picture that it shows at 0 s/),
    'at 90 s, the pages were not compared',
  ])
})
