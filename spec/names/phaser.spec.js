import { useLibraryRows } from '../support/library-rows.js'

const record = useLibraryRows()

describe.each([
  {
    page: 'phaser-4',
    input: 'filter input',
    blur: 'filters > blur filter on TileSprite (smoke)',
    shader: 'Shader (uTide)',
    others: ['filters > blur filter on Sprite (coin)', 'filters > vignette filter on camera'],
  },
  {
    page: 'phaser-3',
    input: 'FX input',
    blur: 'FX > blur FX on TileSprite (smoke)',
    shader: 'Shader (water)',
    others: [
      'FX > blur FX on Sprite (coin)',
      'FX > shine FX on Image (coin)',
      'FX > Scanlines on camera',
      'FX input > Image (coin) with Toon',
    ],
  },
])('$page', ({ page, input, blur, shader, others }) => {
  test('a batch is named for what covers the most, and each effect has a row', async () => {
    const { engine, top, made, rows } = await record(page)
    expect(made).toMatch(/add.image.*\n.*fill\('smoke'\)/)
    expect(engine).toBe('Phaser')
    expect(top).toBe(`${input} > Image (smoke) and others`)
    expect(rows).toEqual(expect.arrayContaining([`${input} > hud`, blur, ...others]))
  })

  test('an expensive blur comes first', async () => {
    expect((await record(`${page}?slow=blur`)).top).toBe(blur)
  })

  test('an expensive shader comes first', async () => {
    expect((await record(`${page}?slow=shader`)).top).toBe(`${input} > ${shader}`)
  })
})
