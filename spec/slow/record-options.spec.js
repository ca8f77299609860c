import { createServer } from 'node:http'
import { once } from 'node:events'
import { LOOP, useRecorder } from '../support/record.js'

const folder = useRecorder()

test('--setup, --wait-for, --viewport and --detail draw do as they say', async () => {
  // Until the click, and for a while after it, it draws a splash screen. The scene draws three times.
  const page = folder.page(`const { canvas, draw } = createWorkload('webgl2', 4)
    let draws = 1
    inFrames(Infinity, () => draw(draws))
    onclick = () => setTimeout(() => {
      Object.assign(canvas, { width: innerWidth / 10, height: innerHeight / 10, id: 'scene' })
      draws = 3
    }, 3000)`)
  folder.write('click.mjs', 'export default (page) => page.mouse.click(5, 5)')
  const options = '--setup click.mjs --wait-for #scene --viewport 300x200 --frames 3 --detail draw'
  expect((await folder.record(page, ...options.split(' '))).status).toBe(0)
  const [{ canvas, scopes }] = folder.reports()
  expect(canvas).toMatchObject({ width: 30, height: 20 })
  expect(scopes.filter(({ path }) => path.at(-1) === 'drawArrays')).toMatchObject([
    { calls: 3, presence: 1 },
  ])
})

test('--seconds records for that long, however many frames that is', async () => {
  expect((await folder.record(folder.page(LOOP), '--seconds', '4')).status).toBe(0)
  const [{ events }] = folder.readJson('out.json').profiles
  expect((events.at(-1).at - events[0].at) / 1e9).toBeGreaterThan(2.5)
})

test('a page with no animation frames has a frame for each turn of its timer', async () => {
  const page = folder.page("setInterval(createWorkload('webgl2', 32).draw, 30)")
  expect((await folder.record(page, '--frames', '5')).status).toBe(0)
  expect(folder.reports()[0].scopes[0]).toMatchObject({ path: ['frame'], draws: 1 })
})

test('neither the file nor the messages hold a password, or where the page lies on disk', async () => {
  const page = folder.page(LOOP, { name: 'scene@2x.html' })
  expect((await folder.record(folder.path(page), '--frames', '2')).status).toBe(0)
  expect(folder.readJson('out.json').name).toBe('scene@2x.html')
  expect(folder.read('out.json')).not.toContain(folder.root)

  const server = createServer((request, response) => {
    const isKnown = request.headers.authorization === `Basic ${btoa('ann:hunter2')}`
    if (!isKnown) return response.writeHead(401, { 'www-authenticate': 'Basic' }).end()
    const scripts = [folder.read('workload.js'), LOOP].join(';')
    response.writeHead(200, { 'content-type': 'text/html' })
    response.end(`<body><script>${scripts}</script>`)
  }).listen(0, '127.0.0.1')
  await once(server, 'listening')
  const host = `127.0.0.1:${server.address().port}`
  const { status, stdout, stderr } = await folder
    .record(`http://ann:hunter2@${host}/?level=2&token=hunter2`, '--frames', '2')
    .finally(() => server.close())
  expect(status).toBe(0)
  expect(folder.readJson('out.json').name).toBe(`http://${host}/?level=…&token=…`)
  expect(folder.read('out.json') + stdout + stderr).not.toContain('hunter2')
})
