import { once } from 'node:events'
import { mkdirSync, symlinkSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { LOOP, useRecorder } from '../support/record.js'

const folder = useRecorder()
const PIXEL = '<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>'

function writeNestedPage() {
  folder.page(LOOP)
  mkdirSync(join(folder.path(''), 'demos #1'))
  const scripts = '<script src="../workload.js"></script><script src="/page.html.js"></script>'
  folder.write('demos #1/index.html', `<!doctype html><body>${scripts}`)
}

test("--root serves the scripts that lie above the page, and report's options apply", async () => {
  writeNestedPage()
  const options = ['--root', '.', '--frames', '3', '--json', '--depth', '1']
  const { status, stdout } = await folder.record('demos #1', ...options)
  expect(status).toBe(0)
  expect(JSON.parse(stdout).recordings).toMatchObject([
    { frames: 3, scopes: [{ path: ['frame'] }] },
  ])
})

test.each([
  [['page.html', '--root', 'demos #1'], 'is not inside that folder'],
  [['page.html', '--root', 'nowhere'], '--root nowhere: no such folder'],
  [['page.html', '--root', 'workload.js'], 'it is not a folder'],
  [['page.html', '--root', ''], 'must name a folder'],
  [['http://localhost:1/', '--root', '.'], '--root is for a local file'],
  [['page.html', '--json', '-o', '-'], '--json needs a file'],
  [['localhost:1', '--root', '.'], '--root is for a local file'],
  [['.cache/page.html', '--root', '.'], "the page's path has .cache"],
  [['demos #1/link.html', '--root', 'demos #1'], 'a link to a file outside'],
  [['index.html', '--root', 'demos #1'], 'not from --root: demos #1/index.html'],
])('record %j is refused', (args, message) => {
  writeNestedPage()
  mkdirSync(folder.path('.cache'))
  folder.write('.cache/page.html', '')
  symlinkSync(folder.path('page.html'), folder.path('demos #1/link.html'))
  const { status, stderr } = folder.run(['record', ...args])
  expect([status, stderr]).toEqual([2, expect.stringContaining(message)])
})

test('a page shares WebAssembly memory with its worker, and still loads from a plain CDN', async () => {
  const files = {
    '/library.js': ['text/javascript', 'window.hasLibrary = true'],
    '/picture.svg': ['image/svg+xml', PIXEL],
    '/widget.html': ['text/html', '<script>parent.postMessage("widget", "*")</script>'],
  }
  const cdn = createServer(({ url }, response) => {
    const [type, text] = files[url] ?? ['text/plain', '']
    response.writeHead(200, { 'content-type': type }).end(text)
  })
  await once(cdn.listen(0, '127.0.0.1'), 'listening')
  const origin = `http://localhost:${cdn.address().port}`
  folder.write(
    'thread.js',
    `onmessage = ({ data }) => {
      Atomics.store(new Int32Array(data.buffer), 0, 7)
      postMessage(crossOriginIsolated && new SharedArrayBuffer(4))
    }`,
  )
  folder.write('inner.html', '<script>window.isReachable = true</script>')
  folder.page(
    `const add = (tag, src) => document.body.appendChild(Object.assign(document.createElement(tag), { src }))
    const loaded = (element) => new Promise((onload, onerror) => Object.assign(element, { onload, onerror }))
    const heard = (target) => new Promise((resolve) => (target.onmessage = ({ data }) => resolve(data)))
    const memory = new WebAssembly.Memory({ initial: 1, maximum: 1, shared: true })
    const worker = new Worker('thread.js')
    worker.postMessage(memory)
    add('iframe', '${origin}/widget.html')
    const inner = add('iframe', 'inner.html')
    Promise.all([heard(worker), heard(window), loaded(inner), loaded(add('img', '${origin}/picture.svg'))]).then(([buffer]) => {
      const isShared = buffer instanceof SharedArrayBuffer && new Int32Array(memory.buffer)[0] === 7
      if (!isShared || !hasLibrary || !inner.contentWindow.isReachable) throw new Error('not as it should be')
      ${LOOP}
    })`,
    { head: `<script src="${origin}/library.js"></script>` },
  )
  const { status, stderr } = await folder.record('page.html', '--frames', '3')
  cdn.close()
  cdn.closeAllConnections()
  expect({ status, stderr }).toMatchObject({ status: 0 })
  expect(folder.reports()[0].frames).toBe(3)
})
