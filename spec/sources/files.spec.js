import { SourceMap } from '../../lib/session/sources/source-map.js'
import { parseStack } from '../../lib/page/hooks/stack-sites.js'
import { fileName, isLibraryAddress } from '../../lib/model/code-files.js'
import { writtenName } from '../../lib/model/stack.js'

test.each([
  ['http://me:hunter2@localhost:51234/src/ocean.ts?token=abc&t=1#x', 'src/ocean.ts'],
  ['https://example.com/', 'index.html'],
  ['https://example.com/demo/?key=1', 'demo/index.html'],
  ['https://example.com/app.js;jsessionid=abc', 'app.js'],
  ['https://example.com/home/app.js', 'home/app.js'],
  ['https://example.com/my%20scene/caf%C3%A9.js', 'my scene/café.js'],
  ['https://example.com/100%.js', '100%.js'],
  ['http://localhost:5173/@fs/home/me/shop/lib/sky.ts', 'sky.ts'],
  ['http://localhost:5173/@fs/C:/Users/me/shop/src/gl/sky.ts', 'src/gl/sky.ts'],
  [
    'http://localhost:5173/@fs/home/me/node_modules/.pnpm/a@1/node_modules/a/b.js',
    'node_modules/a/b.js',
  ],
  [
    'https://unpkg.com/three@0.160.0/build/three.module.js',
    'unpkg.com/three@0.160.0/build/three.module.js',
  ],
  ['file:///home/me/demo/index.html', 'index.html'],
  ['file:///usr/src/app/main.js', 'main.js'],
  ['file:///home/me/src/shop/src/main.js', 'src/main.js'],
  ['webpack://shop/./src/ocean.js?', 'src/ocean.js'],
  ['webpack://shop/./home/page.js', 'home/page.js'],
  ['webpack:///C:/Users/me/shop/ocean.js', 'ocean.js'],
  ['webpack:///../../../home/me/shop/ocean.js', 'ocean.js'],
  ['webpack-internal:///(app-pages-browser)/./app/scene.tsx', 'app/scene.tsx'],
  ['turbopack:///[project]/app/scene.tsx', 'app/scene.tsx'],
  ['C:\\Users\\me\\shop\\src\\a.js', 'src/a.js'],
  ['\\\\server\\me\\shop\\a.js', 'a.js'],
  ['webpack://app/../../../ann/client/a.js', 'a.js'],
  ['webpack://app/./../client/a.js', 'a.js'],
  ['webpack:///data/ann/client/a.js', 'a.js'],
  ['webpack:///src/gl/App.vue', 'src/gl/App.vue'],
  ['/home/me/src/client/app/a.js', 'a.js'],
  ['/home/me/src/client/a.js', 'a.js'],
  ['D:\\src\\client\\a.js', 'a.js'],
  ['http://localhost:5173/@fs/data/me/work/src/client/app/a.js', 'a.js'],
  ['https://example.com/share/9f8e7d6c5b4a39281706f5e4/', 'share/…/index.html'],
  ['https://example.com/js/main.9f8e7d6c5b4a39281706.js', 'js/main.9f8e7d6c5b4a39281706.js'],
  ['blob:http://localhost:51234/0b9c', '(blob)'],
  ['data:text/javascript,secret()', '(data)'],
  ['wasm://wasm/0a1b2c3d', '(wasm)'],
  ['', '(eval)'],
])('%s is shown as %s', (address, name) => {
  expect(fileName(address)).toBe(name)
})

test.each([
  ['http://localhost/node_modules/.vite/deps/chunk-AB12.js?v=1', true],
  ['https://cdn.jsdelivr.net/npm/ogl/src/core/Mesh.js', true],
  ['https://example.com/vendor/gl.js', true],
  ['https://example.com/assets/vendor-9f8e.js', true],
  ['https://example.com/js/anything.min.js', true],
  ['https://example.com/js/three.module.js', true],
  ['https://example.com/examples/jsm/objects/Water.js', true],
  ['https://example.com/src/three.js', false],
  ['https://example.com/js/three-scene.js', false],
  ['https://example.com/main.js?from=node_modules/', false],
  ['https://unpkg.com.example.com/main.js', false],
])('whether %s is a library: %s', (address, isLibrary) => {
  expect(isLibraryAddress(address)).toBe(isLibrary)
})

test.each([
  [{ sources: ['../../src/ocean.ts'] }, 'src/ocean.ts', false],
  [{ sources: ['../lib/ocean.ts'] }, 'lib/ocean.ts', false],
  [{ sources: ['ocean.ts'], sourceRoot: '../src' }, 'src/ocean.ts', false],
  [{ sources: ['gl/ocean.ts'], sourceRoot: '/data/me/shop/src/' }, 'src/gl/ocean.ts', false],
  [{ sources: ['../../../home/me/shop/ocean.ts'] }, 'ocean.ts', false],
  [{ sources: ['../../../../../data/me/shop/ocean.ts'] }, 'ocean.ts', false],
  [{ sources: ['../../ann/client/a.js'] }, 'a.js', false],
  [{ sources: ['../../app/gl/a.js', '../../node_modules/b/b.js'] }, 'app/gl/a.js', false],
  [{ sources: ['home/ann/client/a.js'] }, 'a.js', false],
  [{ sources: ['../../home/page.ts'] }, 'page.ts', false],
  [{ sources: ['..\\..\\src\\ocean.ts'] }, 'src/ocean.ts', false],
  [{ sources: ['C:\\Users\\me\\ocean.ts'] }, 'ocean.ts', false],
  [{ sources: ['webpack://shop/./home/page.js'] }, 'home/page.js', false],
  [{ sources: ['../../node_modules/three/src/a.js'] }, 'node_modules/three/src/a.js', true],
  [{ sources: ['../dev/core/src/scene.ts'] }, 'node_modules/@babylonjs/core/scene.ts', true],
  [{ sources: ['../../lts/core/generated/pbr.ts'] }, 'node_modules/@babylonjs/core/pbr.ts', true],
  [{ sources: ['../../../tfjs-core/src/a.ts'] }, 'node_modules/@tensorflow/tfjs-core/a.ts', true],
  [{ sources: ['../engine/a.js'], ignoreList: [0] }, 'engine/a.js', true],
  [{ sources: ['../engine/a.js'], x_google_ignoreList: [0] }, 'engine/a.js', true],
  [{ sources: ['../regl.js'], sourcesContent: ['draw()'] }, 'regl.js', false],
  [{ sources: ['../regl.js'], sourcesContent: ['draw()\n'.repeat(9000)] }, 'regl.js', true],
])('source %# of a map', (fields, name, isLibrary) => {
  const json = JSON.stringify({ version: 3, names: [], mappings: 'AAAA', ...fields })
  const map = new SourceMap(json, 'http://localhost:1234/assets/app.js.map', false)
  expect(map.originalOf({ line: 1, column: 1 }).file).toMatchObject({ name, isLibrary })
})

test.each([
  ['the library, which has other packages', 'pixi', 'earcut/index.js', 50_000, true],
  ['the library, which has small ones of its family', 'pixi', '@pixi/colord/a.js', 9000, true],
  ['an app', 'pixi', 'pixi.js/lib/a.mjs', 50_000, false],
  ['an app, with a scoped package', 'babylon', '@babylonjs/core/a.js', 50_000, false],
])('a script that is named for a library may be %s', (_, namesake, path, length, isLibrary) => {
  const sources = ['../src/scene.js', `../node_modules/${path}`]
  const sourcesContent = ['draw()', ' '.repeat(length)]
  const json = JSON.stringify({ version: 3, names: [], mappings: 'AAAA', sources, sourcesContent })
  const map = new SourceMap(json, 'http://localhost:1234/js/built.js.map', false, namesake)
  expect(map.files[0].isLibrary).toBe(isLibrary)
})

test.each([
  ['advect', true, 'advect'],
  ['Water.draw', false, 'Water.draw'],
  ['_Water.draw', false, 'Water.draw'],
  ['Xe.render', true, 'render'],
  ['t', false, null],
  ['$Ke', true, null],
  ['fog', false, 'fog'],
  ['./src/index.js', false, null],
])('the function %s, minified %s, is called %s', (functionName, isMinified, name) => {
  expect(writtenName({ functionName, isWasm: false }, isMinified)).toBe(name)
})

test.each([
  [
    'Safari',
    `draw@https://a.test/npm/gl@2/a.js:3:14
forEach@[native code]
@https://a.test/b.js:9:2
https://a.test/gl@2/c.js:10:3
module code@https://a.test/b.js:12:1`,
    ['draw a.js:3:14', 'null b.js:9:2', 'null c.js:10:3', 'null b.js:12:1'],
  ],
  [
    'Firefox',
    `Water.prototype.draw@https://a.test/a.js:3:14
paint@https://a.test/m.wasm:wasm-function[3]:0x1f
made@https://a.test/a.js line 2 > eval:1:5
start/tick@https://a.test/b.js:9:2
start/<@https://a.test/b.js:10:3
FrameRequestCallback*start@https://a.test/b.js:12:1
@https://a.test/b.js:20:1`,
    [
      'Water.draw a.js:3:14',
      'paint m.wasm:1:32',
      'made eval:1:5',
      'tick b.js:9:2',
      'null b.js:10:3',
    ],
  ],
  [
    'V8',
    `Error
    at Water.draw [as paint] (https://a.test/a.js:3:14)
    at Array.forEach (<anonymous>)
    at made (eval at start (https://a.test/a.js:2:1), <anonymous>:1:5)
    at async https://a.test/b.js:9:2`,
    ['Water.draw a.js:3:14', 'made eval:1:5', 'null b.js:9:2'],
  ],
])("%s's text of a stack", (_, text, frames) => {
  const shown = parseStack(text).map(
    ({ functionName, url, line, column }) =>
      `${functionName} ${url.split('/').pop()}:${line}:${column}`,
  )
  expect(shown).toEqual(frames)
})

test.each([
  ['http://localhost/node_modules/@pixi/core/lib/a.js.map', true, undefined, '@pixi/core/'],
  ['http://localhost/js/pixi.min.js.map', false, 'pixi', 'pixi/'],
])("a library's own map gives its package: %s", (url, isLibrary, namesake, start) => {
  const sources = ['/build/src/filters/FilterSystem.ts']
  const json = JSON.stringify({ version: 3, names: [], mappings: 'AAAA', sources })
  expect(new SourceMap(json, url, isLibrary, namesake).files).toMatchObject([
    { name: `${start}src/filters/FilterSystem.ts`, isLibrary: true },
  ])
})
