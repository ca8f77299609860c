import { bufferUpload, textureUpload } from '../../lib/page/stalls/upload-sizes.js'
import { Variants } from '../../lib/page/webgl/variants.js'

function differencesOfLast(...sources) {
  const variants = new Variants()
  return sources.map((source) => variants.add([{ stage: 'fragment', source }])).at(-1)
}
const shader = (head, body = 'color = vec4(0);') => `${head}\nvoid main() { ${body} }`
const three = (name, lights) =>
  shader(
    `#define SHADER_TYPE MeshStandardMaterial\n#define SHADER_NAME ${name}\nuniform PointLight pointLights[ ${lights} ];`,
  )

test.each([
  [
    'a value',
    [shader('#define STEPS 4'), shader('#define STEPS 8')],
    [{ name: 'STEPS', from: '4', to: '8' }],
  ],
  ['a new define', [shader(''), shader('#define FOG')], [{ name: 'FOG', from: null, to: '' }]],
  [
    "three.js's lights",
    [three('Boss', 2), three('Boss', 3)],
    [{ name: 'NUM_POINT_LIGHTS', from: '2', to: '3' }],
  ],
  [
    'the nearest of several',
    [shader('#define A 1\n#define B 1'), shader('#define C 1'), shader('#define A 1\n#define B 2')],
    [{ name: 'B', from: '1', to: '2' }],
  ],
  ['nothing, for the same text', [shader(''), shader('')], []],
  ['no answer, for another material', [three('Boss', 2), three('Wall', 3)], undefined],
  [
    'no answer, for another body',
    [shader('#define A 1'), shader('#define A 2', 'discard;')],
    undefined,
  ],
])('a variant differs in %s', (_, sources, expected) => {
  expect(differencesOfLast(...sources)).toEqual(expected)
})

const [RGBA, RGB, UNSIGNED_BYTE, FLOAT, SHORT_565] = [0x1908, 0x1907, 0x1401, 0x1406, 0x8363]
const data = new Float32Array(100)
const image = {
  naturalWidth: 8,
  naturalHeight: 4,
  currentSrc: 'https://a.test/maps/sea.png?key=secret',
}

test.each([
  ['texImage2D', [0, 0, RGBA, 8, 4, 0, RGBA, FLOAT, data], { bytes: 512, width: 8, height: 4 }],
  ['texImage2D', [0, 0, RGBA, 8, 4, 0, RGBA, FLOAT, null], { bytes: 0 }],
  [
    'texImage2D',
    [0, 0, RGBA, RGBA, UNSIGNED_BYTE, image],
    { bytes: 128, source: 'image', file: 'sea.png' },
  ],
  ['texSubImage2D', [0, 0, 1, 1, RGB, SHORT_565, image], { bytes: 64 }],
  ['texSubImage3D', [0, 0, 0, 0, 0, 2, 2, 3, RGB, UNSIGNED_BYTE, data], { bytes: 36 }],
  ['compressedTexImage2D', [0, 0, 0, 8, 4, 0, data], { bytes: 400 }],
  ['bufferData', [0, 4096, 0], { bytes: 0 }],
  ['bufferSubData', [0, 0, data, 10], { bytes: 360 }],
  ['writeBuffer', [{}, 0, data.buffer, 16, 32], { bytes: 32 }],
])('the size of an upload, %s %#', (call, args, expected) => {
  expect((/buffer/i.test(call) ? bufferUpload : textureUpload)(call, args)).toMatchObject(expected)
})
