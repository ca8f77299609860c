import { createHash } from 'node:crypto'
import {
  cleanMessage,
  cleanName,
  cleanPageText,
  cleanShader,
  cleanText,
  cutName,
  fileOf,
  isOpaque,
} from '../../lib/model/addresses.js'
import { CleanNames } from '../../lib/model/shareable.js'

const KEY = 'q7ZxK2mVb9TfW4hLp8RcY3'

test.each([
  ['https://ann:p@ss@a.test/a?scene=2', 'https://a.test/a?scene=…'],
  ["couldn't load http://ann:p/w@host:80/: refused", "couldn't load http://host:80/: refused"],
  ['ann:hush@localhost:80/a', 'localhost:80/a'],
  ['a.html?next=%2Fcb%3Ft%3Dhush&user[pw]=hush#e.hush', 'a.html?next=…&user[pw]=…#…'],
  ['page.html?slower', 'page.html?slower'],
  ['page.html?a1B2c3&aHVzaA==', 'page.html?…&…'],
  [
    `at draw (https://a.test/s/${KEY}/a.js?t=hush:12:5)`,
    'at draw (https://a.test/s/…/a.js?t=…:12:5)',
  ],
  ['fetch for "/api/model?id=a b&t=hush" failed', 'fetch for "/api/model?id=…&t=…" failed'],
  ['https://a.test/app;jsessionid=hush', 'https://a.test/app;jsessionid=…'],
  ['https://a.test/exp=1~hmac=hush/a.ts', 'https://a.test/exp=…/a.ts'],
  ['https://a.test/via/b.test%2Fa.png%3Ft%3Dhush', 'https://a.test/via/b.test%2Fa.png…'],
  ['ws://127.0.0.1:9222/b/0f8fad5b-d9cb-469f-a165-70867728950e', 'ws://127.0.0.1:9222/b/…'],
  ['no data:image/png;base64,aHV/zaA== here', 'no data:… here'],
  ['at file:///home/ann/My%20Client/a.js:1:2', 'at a.js:1:2'],
  ['got a.png?f=a b (1).png&sig=hush twice', 'got a.png?f=…&sig=… twice'],
  ['http://host/scene@2x.html', 'http://host/scene@2x.html'],
])('the text %s becomes %s', (text, expected) => {
  expect([cleanText(text), cleanText(expected)]).toEqual([expected, expected])
})

test.each([
  ['photo.png?token=hush', 'photo.png'],
  ['photo.png?hush#hush', 'photo.png'],
  ['photo#key=hush', 'photo'],
  ['photo.png%3Fkey%3Dhush', 'photo.png…'],
  ['s/HUSH_PATH_0123456789_abcdef/a.png', 's/…/a.png'],
  ['photo.png#hush', 'photo.png'],
  ['tile?auth=Bearer hush', 'tile'],
  ['https://ann:hush@a.test:8080/maps/sea.png?sig=hush', 'maps/sea.png'],
  ['//ann:hush@a.test/sea.png', '//a.test/sea.png'],
  [`../share/${KEY}/sea.png`, '../share/…/sea.png'],
  [`${KEY}.png`, 'q7Zx….png'],
  ['sponza/5061699253647017043.png', 'sponza/5061….png'],
  [`${KEY}.png/${KEY}`, '….png/…'],
  ['a.png?f=a (1), b.png&sig=hush (RGBA8)', 'a.png (RGBA8)'],
  [`wood-${KEY}.png`, 'wood-….png'],
  ['Image (sea.png?t=hush) #2', 'Image (sea.png) #2'],
  ['Image (sea.png?t=hush) and others', 'Image (sea.png) and others'],
  ['a.png?t=hush … b.png?t=hush', 'a.png … b.png'],
  ['target of sea.png?t=hush (RGBA8)', 'target of sea.png (RGBA8)'],
  ['Texture2D_https://a.test/share/q7ZxK_256x256x1_rgba8unorm', 'Texture2D_share/…'],
  ['data:https://a.test/m.glb?t=hush#image0', 'data:m.glb'],
  ['data:image/svg+xml,<svg><text>hush hush</text></svg>', 'data:…'],
  ['blob:https://a.test/0f8fad5b-d9cb-469f-a165-70867728950e', 'blob:…'],
  ['C:\\Users\\Ann Lee\\Client\\wood.png', 'wood.png'],
  ['/Users/ann/client/wood.png', 'wood.png'],
  ['http://localhost:5173/@fs/data/ann/wood.png', 'wood.png'],
])('the name %s becomes %s', (name, expected) => {
  expect([cleanName(name), cleanName(expected)]).toEqual([expected, expected])
})

test.each([
  ...['Mesh #2', 'a/b?', 'why? because', '#planet', 'Cube.001#2', 'blur;radius=4', 'data:points'],
  ...['shadow map (Sun) #2', 'A: left/right', '/root/arm/hand', 'tile #/#', 'vertex:default', 'C#'],
  ...['textures/Default_metalRoughness_2048x2048.jpg', 'assets/OrbitControls-B3xK9aQz.js', KEY],
  ...[
    'examples/webgl_postprocessing_3dlut.html',
    'main.9f8e7d6c5b4a39281706.js',
    'LOD/quality=high',
  ],
  ...[
    'zhuangshiwu_qiangbi_01.png',
    'sciezka_krzywa_wzgorze.png',
    'loadKTX2onWorker.js',
    'src/hover-raycast-r3f.html',
  ],
  ...['mapFormatToGlType.js', 'screenSpaceReflections2Configuration.js'],
  'gltf/MaterialsVariantsShoe2/diffuse.jpg',
  ...['Cesium3DTileset (city/tileset.json)', 'Characters/MainCharacterHairMaterial', '雾/远景?'],
])('the name %s stays', (name) => {
  expect(cleanName(name)).toBe(name)
})

test.each([
  [`401 for Bearer eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.${KEY}.`, '401 for Bearer ….'],
  [`bad key "sk_live_${KEY}"`, 'bad key "…"'],
  ['secret q7ZxK2mVb9T/fW4hLp8RcY3/Zk2Vb9Tq7Xw==', 'secret …'],
  ['panicked at /home/ann/shop/src/main.rs:3:4', 'panicked at main.rs:3:4'],
  ['at: /Users/ann/My Client/a.cpp,12,draw in 1/2', 'at: a.cpp,12,draw in 1/2'],
  ['in ../../home/ann/a.ts, ~/shop/b.ts and /ci/shop/c.h', 'in a.ts, b.ts and c.h'],
  ['no C:\\Users\\ann\\a.rs in "/home/ann"', 'no a.rs in "…"'],
  [`404 for https://a.test/home/${KEY}/a?t=hush`, '404 for https://a.test/home/…/a?t=…'],
])("the page's text %s becomes %s", (text, expected) => {
  expect([cleanPageText(text), cleanPageText(expected)]).toEqual([expected, expected])
})

test.each([
  'GL_INVALID_FRAMEBUFFER_OPERATION: glDrawElementsInstancedANGLE: MAX_COMBINED_TEXTURE_IMAGE_UNITS',
  "Failed to execute 'texImage2D' on 'WebGL2RenderingContext': see /api/models/ship",
  'TextureFormat::Depth24PlusStencil8 of this.renderer.xr.getSession is not a function',
])("the page's text %s stays", (text) => {
  expect(cleanPageText(text)).toBe(text)
})

test.each(['hex', 'base64url'])('keys of 192 bits in %s are seen to be opaque', (encoding) => {
  const keyOf = (seed) => createHash('sha256').update(`${seed}`).digest().toString(encoding, 0, 24)
  expect(
    Array.from({ length: 500 }, (_, seed) => keyOf(seed)).filter((key) => !isOpaque(key)),
  ).toEqual([])
})

test('a name is cleaned before it is cut, and a bare key is still known for a path', () => {
  expect(cutName(`share/${KEY}/a.png`, 14)).toBe('share/…/a.png')
  expect(cleanName(fileOf(`https://a.test/images/${KEY}?w=2`))).toBe('…')
})

test("a message keeps the user's own paths", () => {
  const message = `Wrote runs/${KEY}.json and C:\\out\\a.html. See chrome://flags/#enable-unsafe-webgpu`
  expect(cleanMessage(message, (path) => path.startsWith('runs/'))).toBe(message)
})

test("a shader's code stays, and its directives and comments are cleaned", () => {
  const code = 'float a = b/c?d=e:1.0/3.14159265358979323846; // Is it 1.0/3.14159265358979323846?'
  const lines = (name, file, link) =>
    `#define SHADER_NAME ${name}\n#line 1 "${file}"\n/* ${link} */${code}`
  expect(
    cleanShader(
      lines('https://a.test/sea.frag?t=hush', '/home/ann/sea.frag', 'https://a.test/?t=hush'),
    ),
  ).toBe(lines('sea.frag', 'sea.frag', 'https://a.test/?t=…'))
})

test('names that cleaning makes alike stay apart, and get the same numbers in every run', () => {
  const settled = (...all) => {
    const names = new CleanNames()
    names.settle(all)
    return all.map((name) => names.of(name))
  }
  const [one, two] = [1, 2].map((id) => (key) => `t.png?sig=${key}&id=${id}`)
  expect(settled(one(`a${KEY}`), 't.png', two(`b${KEY}`))).toEqual([
    't.png #2',
    't.png',
    't.png #3',
  ])
  expect(settled(two(`a${KEY}`), 't.png', one(`b${KEY}`))).toEqual([
    't.png #3',
    't.png',
    't.png #2',
  ])
})

test.each(['a', 'a/', 'a?', '#', 'a:', '//', 'a.b=', ' &', 'c:\\', 'data:;', ' /a', '?a=&'])(
  'a long name of %s takes no quadratic time',
  (unit) => {
    const text = `a/${unit.repeat(1e5 / unit.length)}`
    const startMs = performance.now()
    for (const clean of [cleanName, cleanText, cleanPageText, cleanShader]) clean(text)
    expect(performance.now() - startMs).toBeLessThan(5000)
  },
)
