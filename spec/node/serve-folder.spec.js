// The server behind `record <file>` and `view`, asked directly over HTTP.
import { once } from 'node:events'
import fs, { symlinkSync } from 'node:fs'
import { request } from 'node:http'
import { connect } from 'node:net'
import { Readable } from 'node:stream'
import { text } from 'node:stream/consumers'
import { brotliCompressSync, gzipSync } from 'node:zlib'
import { serveFolder } from '../../lib/node/serve-folder.js'
import { until, useFolder } from '../support/cli.js'
import { fileOf } from '../support/profiles.js'

const DIGITS = '0123456789'
const folder = useFolder()
let site

beforeEach(async () => {
  folder.write('site/clip.mp4', DIGITS)
  site = await serveFolder(folder.path('site'))
})
afterEach(() => {
  site.close()
  jest.restoreAllMocks()
})

/** Sends the path as it is written, where `fetch` would tidy it. */
async function ask(path, options, origin = site.origin) {
  const [response] = await once(request(origin, { path, ...options }).end(), 'response')
  return { status: response.statusCode, headers: response.headers, body: await text(response) }
}
const statusOf = async (...args) => (await ask(...args)).status

test.each([
  'scene@2x.html',
  'a+b.html',
  'a,b;c=d&e$f.png',
  'what#now?.html',
  '100%.html',
  'a%2Cb.png',
  'a b.txt',
  'größe 場面 🌋.html',
  'two..dots.js',
  'back\\.slash',
])('a file named %s is served', async (name) => {
  folder.write(`site/${name}/${name}`, name)
  const encoded = encodeURIComponent(name)
  expect(await ask(`/${encoded}/${encoded}?v=%`)).toMatchObject({ status: 200, body: name })
})

test('signs that need no escape mean the same without one', async () => {
  folder.write('site/a+b@2x,c.png', 'plus')
  folder.write('site/a b@2x,c.png', 'space')
  expect((await ask('/a+b@2x,c.png')).body).toBe('plus')
})

test("a folder's address gives its index.html, and never a listing", async () => {
  folder.write('site/app/index.html', 'index')
  expect((await ask('/app/?a=b')).body).toBe('index')
  expect([await statusOf('/'), await statusOf('/app')]).toEqual([404, 404])
})

test.each([
  ['a.wasm', 'application/wasm'],
  ['a.mjs', 'text/javascript; charset=utf-8'],
  ['a.html', 'text/html; charset=utf-8'],
  ['a.webm', 'video/webm'],
  ['a.unheard-of', 'application/octet-stream'],
])('%s has the type %s, and is not cached', async (name, type) => {
  folder.write(`site/${name}`, 'text')
  expect((await ask(`/${name}`)).headers).toMatchObject({
    'content-type': type,
    'cache-control': 'no-store',
  })
})

test.each([
  ['game.wasm.gz', gzipSync],
  ['game.wasm.br', brotliCompressSync],
])('%s reaches the page unpacked, as WebAssembly', async (name, compress) => {
  folder.write(`site/${name}`, compress(DIGITS))
  const response = await fetch(`${site.origin}/${name}`)
  expect(response.headers.get('content-type')).toBe('application/wasm')
  expect(await response.text()).toBe(DIGITS)
})

test.each([
  ['bytes=2-5', 206, '2345', 'bytes 2-5/10'],
  ['bytes=0-0', 206, '0', 'bytes 0-0/10'],
  ['bytes=7-', 206, '789', 'bytes 7-9/10'],
  ['bytes=-3', 206, '789', 'bytes 7-9/10'],
  ['bytes=8-99', 206, '89', 'bytes 8-9/10'],
  ['bytes=5-2', 416, '', 'bytes */10'],
  ['bytes=10-', 416, '', 'bytes */10'],
  ['lines=1-2', 200, DIGITS, undefined],
])('Range: %s gives %d', async (range, status, body, contentRange) => {
  const response = await ask('/clip.mp4', { headers: { range } })
  expect(response).toMatchObject({ status, body })
  expect(response.headers['content-range']).toBe(contentRange)
})

test('HEAD gives the length, and offers ranges', async () => {
  expect(await ask('/clip.mp4', { method: 'HEAD' })).toMatchObject({
    status: 200,
    body: '',
    headers: { 'content-length': '10', 'accept-ranges': 'bytes', 'content-type': 'video/mp4' },
  })
})

test.each([
  ['nonsense', 400],
  ['GET /clip.mp4 HTTP/1.0', 403],
  ['GET /% HTTP/1.0\r\nHost: localhost:1', 404],
  ['GET /%ff HTTP/1.0\r\nHost: localhost:1', 404],
  ['GET /clip.mp4%00 HTTP/1.0\r\nHost: localhost:1', 404],
  ['GET /clip.mp4/below HTTP/1.0\r\nHost: localhost:1', 404],
  [`GET /${'long'.repeat(70)} HTTP/1.0\r\nHost: localhost:1`, 404],
  ['OPTIONS * HTTP/1.0\r\nHost: localhost:1', 404],
])('the request %j gives %d, and the next is served', async (head, status) => {
  const socket = connect(new URL(site.origin).port, '127.0.0.1')
  socket.write(`${head}\r\n\r\n`)
  expect((await text(socket)).split(' ')[1]).toBe(String(status))
  expect((await ask('/clip.mp4')).body).toBe(DIGITS)
})

describe('a file that fails once it has been found', () => {
  // Simulated, since root can read anything and a real disk can't be made to fail on cue.
  const failAfter = (chunks, code) =>
    jest.spyOn(fs, 'createReadStream').mockImplementationOnce(() =>
      Readable.from(
        (async function* () {
          yield* chunks
          await new Promise(setImmediate)
          throw Object.assign(new Error(code), { code })
        })(),
      ),
    )

  test.each([
    ['ENOENT', 404],
    ['EACCES', 500],
  ])('%s on opening gives %d', async (code, status) => {
    failAfter([], code)
    expect(await ask('/clip.mp4')).toMatchObject({ status, body: '' })
    expect((await ask('/clip.mp4')).body).toBe(DIGITS)
  })

  test('an error part way breaks off that response only', async () => {
    failAfter(['012'], 'EIO')
    await expect(ask('/clip.mp4')).rejects.toMatchObject({ code: 'ECONNRESET' })
    expect((await ask('/clip.mp4')).body).toBe(DIGITS)
  })
})

test('the served folder gives away nothing outside it', async () => {
  for (const name of ['secret.txt', 'site-private/secret.txt', 'site/.env', 'site/.git/config'])
    folder.write(name, 'text')
  symlinkSync(folder.path('secret.txt'), folder.path('site/link.txt'))
  symlinkSync(folder.path('site-private'), folder.path('site/linked'))
  symlinkSync(folder.path('site/loop'), folder.path('site/loop'))
  const paths = [
    '/../secret.txt',
    '/..%2fsecret.txt',
    '/%2e%2e%2fsite-private/secret.txt',
    '/link.txt',
    '/linked/secret.txt',
    '/loop',
    '/.env',
    '/%2eenv',
    '/.git%2fconfig',
  ]
  for (const path of paths) expect([path, await statusOf(path)]).toEqual([path, 404])
})

test('links that stay inside are followed, as pnpm lays them out', async () => {
  folder.write('site/node_modules/.pnpm/three/index.js', 'three')
  symlinkSync('.pnpm/three', folder.path('site/node_modules/three'))
  expect((await ask('/node_modules/three/index.js')).body).toBe('three')
})

test('the folder itself may lie under a dot-folder, and extras are served beside it', async () => {
  folder.write('.cache/site/a.txt', 'text')
  const { origin, close } = await serveFolder(folder.path('.cache/site'), { '/b c.json': '{}' })
  const answers = await Promise.all(
    ['/a.txt', '/b%20c.json'].map((path) => ask(path, {}, origin)),
  ).finally(close)
  expect(answers.map(({ body }) => body)).toEqual(['text', '{}'])
})

test('only the names of this machine are answered', async () => {
  const statusFor = (host) => statusOf('/clip.mp4', { headers: { host } })
  const hosts = ['localhost:1', '127.0.0.1:1', 'other.test:80', 'localhost.other.test:80']
  expect(await Promise.all(hosts.map(statusFor))).toEqual([200, 200, 403, 403])
})

test('view outlives a backward range', async () => {
  const { output } = folder.start(['view', folder.write('a.json', fileOf()), '--no-open'])
  const { origin } = new URL(await until(() => /^http:\S+(?=\n)/.exec(output.stdout)?.[0]))
  expect(await statusOf('/', { headers: { range: 'bytes=5-2' } }, origin)).toBe(416)
  expect((await ask('/', {}, origin)).body).toContain('speedscope')
})
