import { useLibraryRows } from '../support/library-rows.js'

const record = useLibraryRows()

describe.each(['pixi-7', 'pixi-8.1', 'pixi-8'])('%s', (page) => {
  test('a batch is named for what covers the most, and each filter has a row', async () => {
    const { engine, top, made, rows } = await record(`${page}?labels`)
    expect(made).toMatch(/new PIXI.Sprite.*\n.*add\(smoke, size\)/)
    expect(engine).toBe('PixiJS')
    expect(top).toBe('canvas > Sprite (smoke.png) and others')
    expect(rows.filter((row) => / > (?!clear)/.test(row)).sort()).toEqual([
      'canvas > Mesh (uTide)',
      'canvas > Sprite (smoke.png) and others',
      'canvas > hud',
      'filter input > Sprite (coin.png)',
      'filter input > Sprite (smoke.png)',
      'filters > Filter (uHeat)',
      'filters > blur filter on Sprite (coin.png)',
      'filters > blur filter on Sprite (coin.png) #2',
      'filters > color matrix filter on Sprite (smoke.png)',
    ])
  })

  test.each([
    [
      'blur',
      'filters > blur filter on Sprite (coin.png) #2',
      /^.*new PIXI.BlurFilter.*\n.*'blur' \? 32/,
    ],
    ['mesh', 'canvas > Mesh (uTide)', /^.*new PIXI.Mesh/],
  ])('an expensive %s comes first', async (slow, top, made) => {
    expect(await record(`${page}?slow=${slow}`)).toMatchObject({
      top,
      made: expect.stringMatching(made),
    })
  })
})

test("an expensive filter of the user's comes first, and a label names its batch", async () => {
  const { top, rows } = await record('pixi-8?slow=filter&labels')
  expect(top).toBe('filters > Filter (uHeat)')
  expect(rows).toEqual(
    expect.arrayContaining(['canvas > Sprite (smoke.png) and others', 'canvas > hud']),
  )
})

test('a thousand small draws that take turns do not switch the timer a thousand times', async () => {
  // Each frame takes SwiftShader seconds, and the page answers only between them.
  const options = { frames: 3, timeoutMs: 240_000 }
  const { scopeOf } = await record('pixi-8?slow=none&many=1000', options)
  expect(scopeOf('canvas > Sprite (coin.png)').calls).toBeLessThan(140)
  expect(scopeOf('canvas > other batches').draws).toBeGreaterThan(700)
  expect(scopeOf('canvas > other batches').calls).toBeLessThan(50)
}, 480_000)
