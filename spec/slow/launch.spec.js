// The options that say which browser is started, and how.
import { spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { createServer as createSecureServer } from 'node:https'
import { launchForTiming } from '../../lib/node/index.js'
import { drawsFrames, probeWebGL, probeWebGPU } from '../../lib/node/browser/probe-gpu.js'
import { launchChromium } from '../support/browser.js'
import { LOOP, useRecorder } from '../support/record.js'

const folder = useRecorder()
const BRIEFLY = ['--frames', '2']
const servers = []
afterEach(() => servers.splice(0).forEach((server) => server.close()))

/** Serves a page that draws, and gives its host and port. */
async function serve(server, onPage = () => {}) {
  folder.page(LOOP)
  servers.push(server)
  server.on('request', (request, response) => {
    if (request.url === '/favicon.ico') return response.end()
    onPage(request, response)
    response.setHeader('content-type', 'text/html')
    response.end(`<body><script>${folder.read('workload.js')};${LOOP}</script>`)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return `127.0.0.1:${server.address().port}`
}

test('the probes read a real browser, and give up on a closed one', async () => {
  const { browser } = await launchForTiming({ software: true, webgpu: true })
  const probe = async () => [
    await probeWebGL(browser),
    await probeWebGPU(browser),
    await drawsFrames(browser),
  ]
  const swiftShader = expect.stringMatching(/swiftshader/i)
  const answers = await probe().finally(() => browser.close())
  expect(answers).toEqual([{ renderer: swiftShader, hasTimer: true }, swiftShader, true])
  expect(await probe()).toEqual([null, null, false])
})

test('doctor takes flags, and reports WebGPU where there is no WebGL', () => {
  const flags = ['--browser-arg', '--disable-webgl', '--browser-arg=--enable-features=Other']
  const { status, stdout, stderr } = folder.run(['doctor', '--json', '--software', ...flags])
  expect([status, stderr]).toEqual([2, expect.stringContaining('no WebGL')])
  expect(JSON.parse(stdout)).toMatchObject({
    verdict: 'unavailable',
    webgpu: { software: true, timestamps: true, verdict: expect.stringMatching(/reliable/) },
  })
})

test("software is told by each context's own renderer, once for all runs", async () => {
  const page = folder.page(
    `const { getParameter } = WebGL2RenderingContext.prototype
    WebGL2RenderingContext.prototype.getParameter = function (name) {
      return name === 0x9246 || name === this.RENDERER ? 'Radeon' : getParameter.call(this, name)
    }
    createPasses(16).then(({ run, pass }) => {
      inFrames(Infinity, () => run((encoder) => pass(encoder, 1)))
      ${LOOP}
    })`,
    { head: '<script src="passes.js"></script>' },
  )
  const { stderr } = await folder.record(page, '--frames', '10', '--runs', '2')
  expect(folder.reports().map(({ renderer }) => renderer)).toContain('Radeon')
  expect(stderr.match(/.*software renderer/g)).toEqual([
    expect.stringMatching(/^warning: WebGPU \(device \d\) ran on/),
  ])
})

test('a profile keeps a login but not its tabs, and serves one browser at a time', async () => {
  const visits = []
  const host = await serve(createServer(), ({ url, headers }, response) => {
    visits.push([url, headers.cookie])
    if (url === '/login') response.setHeader('set-cookie', ['session=1', 'lasting=2; Max-Age=600'])
  })
  const profile = ['--user-data-dir', 'profile', ...BRIEFLY]
  expect((await folder.record(`${host}/login`, ...profile)).status).toBe(0)

  const choice = { software: true, userDataDir: folder.path('profile') }
  const { browser } = await launchForTiming(choice)
  await (await browser.newPage()).goto(`http://${host}/left-open`)
  const refused = await folder.record(host, ...profile).finally(() => browser.close())
  expect([refused.status, refused.stderr]).toEqual([2, expect.stringContaining('Close it')])

  folder.write(
    'tabs.mjs',
    'export default async (page) => console.error((await page.browser().pages()).length, "tabs")',
  )
  const { stderr } = await folder.record(`${host}/app`, ...profile, '--setup', 'tabs.mjs')
  expect(visits).toContainEqual(['/app', 'session=1; lasting=2'])
  expect(stderr).toContain('2 tabs')
})

test('a self-signed certificate needs --insecure, which --connect keeps to its own tab', async () => {
  const request = 'req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout key -out cert'
  expect(spawnSync('openssl', request.split(' '), { cwd: folder.root }).status).toBe(0)
  const credentials = { key: folder.read('key'), cert: folder.read('cert') }
  const url = `https://${await serve(createSecureServer(credentials))}/`
  const otherUrl = `https://${await serve(createSecureServer(credentials))}/`
  expect((await folder.record(url, '--insecure', ...BRIEFLY)).status).toBe(0)

  const browser = await launchChromium(undefined, { pipe: false })
  try {
    const connect = ['--connect', browser.wsEndpoint(), ...BRIEFLY]
    expect((await folder.record(url, ...connect)).stderr).toMatch(/certificate.*add --insecure/)
    folder.write(
      'other-tab.mjs',
      `export default async (page) => {
        const other = await page.browser().newPage()
        await other.goto('${otherUrl}').catch((error) => console.error(error.message))
        await other.close()
      }`,
    )
    expect(
      await folder.record(url, ...connect, '--insecure', '--setup', 'other-tab.mjs'),
    ).toMatchObject({ status: 0, stderr: expect.stringContaining('ERR_CERT') })
  } finally {
    await browser.close()
  }
})
