// Stacks and shaders' lines under `record`, for each way in which code reaches a page.
import { pathToFileURL } from 'node:url'
import { transformSync } from 'esbuild'
import { minify } from 'terser'
import { readPageCode } from '../../lib/session/sources/page-code.js'
import { MAX_FILE_BYTES } from '../../lib/session/sources/resources.js'
import { driveOwnPage } from '../../lib/node/puppeteer-connection.js'
import { attachTo, recordFrames } from '../support/attach.js'
import { useBrowser } from '../support/browser.js'
import { useFolder } from '../support/cli.js'
import { appStack, appWith, FRAGMENT, GL_SETUP, lineIn, useSite } from '../support/code-site.js'

const session = useBrowser()
const site = useSite()
const folder = useFolder()

const APP = appWith()
const STACK = appStack('src/ocean.ts', APP)
const PAGE = '<!doctype html><script src="assets/app.js?token=hunter2"></script>'
const options = { minify: true, format: 'iife', sourcemap: true, sourcefile: '../src/ocean.ts' }
const { code, map } = transformSync(APP, options)
const naming = (url, script = code) => `${script}\n//# sourceMappingURL=${url}`
const inline = (json) => `data:application/json;base64,${Buffer.from(json).toString('base64')}`
const MAPPED = { 'assets/app.js': naming('app.js.map'), 'assets/app.js.map': map }

async function record(files, url = `${site.origin}/`) {
  site.files = { 'index.html': PAGE, ...files }
  let attachment
  const page = await session.open(url, async (tab) => (attachment = await attachTo(tab)))
  await recordFrames(attachment, 1, 1)
  attachment.abandon()
  const { scene, notes } = attachment.contexts[0].toRecording().facts
  const { stack } = scene.places.find(({ shaders }) => shaders)
  const aboutCode = notes.filter((note) => /source map/.test(note))
  return { page, stack, writtenAt: scene.shaders[0].writtenAt, notes: aboutCode }
}

const withCookie = (request, response) =>
  response.writeHead(request.headers.cookie?.includes('user=me') ? 200 : 403).end(map)
const indexMap = {
  version: 3,
  sections: [{ offset: { line: 2, column: 0 }, map: JSON.parse(map) }],
}
const fromRoot = map.replace('../src', 'src')
const evaluated = `${naming(inline(map.replace('../src', 'webpack://shop/./src')))}\n//# sourceURL=webpack-internal:///./src/ocean.ts`

test.each([
  ['a file of its own', MAPPED],
  ['the script', { 'assets/app.js': naming(inline(map)) }],
  [
    'a header',
    { ...MAPPED, 'assets/app.js': { body: code, headers: { SourceMap: 'app.js.map' } } },
  ],
  [
    'an index map',
    {
      'assets/app.js': naming('app.js.map', `\n\n${code}`),
      'assets/app.js.map': JSON.stringify(indexMap),
    },
  ],
  [
    'a file that needs a cookie',
    {
      ...MAPPED,
      'index.html': { body: PAGE, headers: { 'set-cookie': 'user=me; HttpOnly' } },
      'assets/app.js.map': withCookie,
    },
  ],
  [
    "a file that the page's policy forbids",
    {
      ...MAPPED,
      'index.html': { body: PAGE, headers: { 'content-security-policy': "connect-src 'none'" } },
    },
  ],
  [
    'the second of two inline scripts',
    { 'index.html': `<script>let a</script>\n\n<p><script>${naming(inline(fromRoot))}</script>` },
  ],
  ['an evaluated module', { 'assets/app.js': `eval(${JSON.stringify(evaluated)})` }],
  [
    'an iframe',
    { ...MAPPED, 'index.html': '<iframe src="inner.html"></iframe>', 'inner.html': PAGE },
  ],
  ['a worker', { ...MAPPED, 'index.html': '<script>new Worker("assets/app.js")</script>' }],
  [
    'a worker made from a blob',
    {
      'assets/app.js': `new Worker(URL.createObjectURL(new Blob([${JSON.stringify(naming(inline(map)))}])))`,
    },
  ],
])('a map in %s', async (_, files) => {
  const writtenAt = { file: 'src/ocean.ts', line: lineIn(APP, FRAGMENT) }
  expect(await record(files)).toMatchObject({ stack: STACK, writtenAt, notes: [] })
})

test("a map without its sources' text still names functions", async () => {
  const bare = JSON.stringify({ ...JSON.parse(map), sourcesContent: undefined })
  const { stack } = await record({ ...MAPPED, 'assets/app.js.map': bare })
  expect(stack).toMatchObject([{ ...STACK[0], function: 'draw' }, STACK[1], STACK[2]])
})

test('a function keeps its name when a minifier moves its body into its caller', async () => {
  const built = await minify(
    { '../src/ocean.ts': APP },
    { toplevel: true, sourceMap: { includeSources: true } },
  )
  const { stack } = await record({ 'assets/app.js': naming(inline(built.map), built.code) })
  expect(stack).toMatchObject(STACK.slice(0, 2))
})

test('with no build, lines are those of the document, and a shader is found in its tag', async () => {
  const html = `<!doctype html>\n<script id="fs" type="x-shader/x-fragment">\n${FRAGMENT}</script>
    <script>${appWith('fs.text')}</script>`
  expect(await record({ 'index.html': html })).toMatchObject({
    stack: appStack('index.html', html),
    writtenAt: { file: 'index.html', line: 2 },
    notes: [],
  })
})

test('a shader is found in a file that the page fetched, and in a module that never draws', async () => {
  const page = (app) => `<script type="module">${app}</script>`
  const fetched = await record({
    'index.html': page(appWith('await (await fetch("shaders/sea.frag?v=2")).text()')),
    'shaders/sea.frag': `// The sea.\n${FRAGMENT}`,
  })
  expect(fetched.writtenAt).toEqual({ file: 'shaders/sea.frag', line: 2, column: 1 })
  const imported = await record({
    'index.html': page(`import sea from './sea.js'\n${appWith('sea')}`),
    'sea.js': `\n\nexport default '${FRAGMENT}'`,
  })
  expect(imported.writtenAt).toEqual({ file: 'sea.js', line: 3, column: 16 })
})

test("webpack's eval mode gives the module's lines, less those that webpack put above them", async () => {
  const header = '{__webpack_require__.r({});\n/* harmony import */ var a = 1;\n'
  const module = `${header}${APP}\n//# sourceURL=webpack://shop/./src/ocean.ts?\n}`
  const script = `const __webpack_require__ = { r() {} }; eval(${JSON.stringify(module)})`
  expect(await record({ 'assets/app.js': script })).toMatchObject({
    stack: STACK,
    writtenAt: { line: lineIn(APP, FRAGMENT) },
    notes: [expect.stringContaining('eval-source-map')],
  })
})

test('a frame in WebAssembly has its name, and its line if there is a map', async () => {
  const text = (words) => [words.length, ...Buffer.from(words)]
  const section = (id, ...bytes) => [id, bytes.length, ...bytes]
  // It exports `paint`, which calls the imported `gl.draw`.
  const wasm = [
    ...[0, 97, 115, 109, 1, 0, 0, 0],
    ...section(1, 1, 0x60, 0, 0),
    ...section(2, 1, ...text('gl'), ...text('draw'), 0, 0),
    ...section(3, 1, 0),
    ...section(7, 1, ...text('paint'), 0, 1),
    ...section(10, 1, 4, 0, 0x10, 0, 0x0b),
    ...section(0, ...text('name'), ...section(1, 1, 1, ...text('paint_sky'))),
    ...section(0, ...text('sourceMappingURL'), ...text('sky.wasm.map')),
  ]
  const files = {
    'sky.wasm': Buffer.from(wasm),
    'assets/app.js': `${GL_SETUP}gl.useProgram(link('${FRAGMENT}'))
      const draw = gl.drawArrays.bind(gl, gl.TRIANGLES, 0, 3)
      WebAssembly.instantiateStreaming(fetch('sky.wasm'), { gl: { draw } }).then(({ instance }) => {
        requestAnimationFrame(function tick() { instance.exports.paint(); requestAnimationFrame(tick) })
      })`,
  }
  expect((await record(files)).stack[0]).toMatchObject({ file: 'sky.wasm', function: 'paint_sky' })
  const wasmMap = JSON.stringify({ version: 3, sources: ['sky.c'], names: [], mappings: 'AAIA' })
  const { stack } = await record({ ...files, 'sky.wasm.map': wasmMap })
  expect(stack[0]).toEqual({ file: 'sky.c', line: 5, column: 1, function: 'paint_sky' })
})

describe('with no usable map, frames stay in the bundle and a note says why', () => {
  function huge(_, response) {
    const megabyte = Buffer.alloc(1e6, ' ')
    for (let bytes = 0; bytes <= MAX_FILE_BYTES; bytes += 1e6) response.write(megabyte)
    response.end(map)
  }

  test.each([
    ['none', { 'assets/app.js': code }, 'assets/app.js is minified. Build with source maps'],
    ['missing', { 'assets/app.js': naming('app.js.map') }, 'HTTP 404'],
    ['a page', { ...MAPPED, 'assets/app.js.map': '<!doctype html>' }, 'not a source map'],
    ['other JSON', { ...MAPPED, 'assets/app.js.map': '{"sources":[]}' }, 'not a source map'],
    ['huge', { ...MAPPED, 'assets/app.js.map': huge }, /over 100 MB|took too long/],
  ])('%s', async (_, files, words) => {
    const { stack, writtenAt, notes } = await record(files)
    const built = ['draw', null, null].map((name) => ({
      file: 'assets/app.js',
      line: 1,
      function: name,
    }))
    expect(stack).toMatchObject(built)
    expect(writtenAt).toBeUndefined()
    expect(notes).toHaveLength(1)
    expect(notes[0]).toMatch(words)
  })
})

test('a map on the disk is read only for a page on the disk', async () => {
  folder.write('app.js.map', map)
  const fileUrl = (name) => pathToFileURL(folder.path(name)).href
  const script = naming(fileUrl('app.js.map'))
  const remote = await record({ 'assets/app.js': script })
  expect(remote.stack[0].file).toBe('assets/app.js')
  expect(remote.notes).toEqual([expect.stringContaining('not a web address')])
  folder.write('app.js', script)
  folder.write('index.html', '<script src="app.js"></script>')
  expect((await record({}, fileUrl('index.html'))).stack).toMatchObject(STACK)
})

test('a map that never comes is given up on, and the page is never paused', async () => {
  site.files = {
    'index.html': `${PAGE}<script>setInterval(() => { debugger; window.ticks = (window.ticks ?? 0) + 1 })</script>`,
    'assets/app.js': naming('app.js.map'),
    'assets/app.js.map': () => {},
  }
  const page = await session.open(`${site.origin}/`)
  const [realm] = (await driveOwnPage(page)).realms()
  const events = []
  for (const name of ['paused', 'scriptParsed'])
    realm.session().on(`Debugger.${name}`, () => events.push(name))
  const script = { url: `${site.origin}/assets/app.js?token=hunter2` }
  const caller = { script, line: 1, column: 400, isWasm: false, functionName: 't' }
  const lookup = await readPageCode(realm, [caller], 3000)
  expect(lookup.frameOf(caller)).toMatchObject({ file: 'assets/app.js', function: null })
  expect(lookup.notes()).toEqual([expect.stringContaining('took too long')])
  await page.evaluate('0')
  expect(new Set(events.splice(0))).toEqual(new Set(['scriptParsed']))
  // With the debugger still on, this script would be reported.
  await page.evaluate('1')
  expect(events).toEqual([])
})
