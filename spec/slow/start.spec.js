// The examples, as a new user first meets them.
import { spawnSync } from 'node:child_process'
import { cpSync, readFileSync } from 'node:fs'
import { pathToFileURL } from 'node:url'
import { validate } from '../../lib/files/speedscope/validate.js'
import { shrinkCanvases, useBrowser } from '../support/browser.js'
import { ROOT, until, useFolder } from '../support/cli.js'
import { scopesOf } from '../support/profiles.js'
import { openReport } from '../support/report-page.js'
import { catchDownload } from '../support/viewer.js'

const session = useBrowser()
const folder = useFolder()

function expectExampleProfile(path) {
  const file = JSON.parse(readFileSync(path, 'utf8'))
  expect(validate(file)).toEqual([])
  const passes = scopesOf(file)
    .filter(({ depth }) => depth === 1)
    .slice(0, 5)
  expect(passes.map(({ name }) => name)).toEqual([
    'shadows',
    'geometry',
    'lighting',
    'bloom',
    'tone map',
  ])
  expect(passes.some(({ width }) => width > 0)).toBe(true)
}

test('npm start, with no terminal, prints a plan, and names a report whose flamechart is a click away', async () => {
  const { status, stdout } = spawnSync(process.execPath, ['scripts/start.mjs'], {
    cwd: ROOT,
    encoding: 'utf8',
  })
  expect(status).toBe(0)
  expect(stdout).toMatch(/takes? the frame from [\d.]+ to [\d.]+ ms/)
  expect(validate(JSON.parse(readFileSync(`${ROOT}/example.speedscope.json`, 'utf8')))).toEqual([])
  const page = await openReport(session, /^The report, .* is (.*)$/m.exec(stdout)[1])
  expect(await page.pictureWidths('#summary')).toEqual([496])
  expect(await page.texts('#fixes .message')).not.toEqual([])
  expect((await page.pictureWidths('#passes')).length).toBeGreaterThanOrEqual(3)
  await page.click('nav ::-p-text(Flamechart)')
  expect(await (await page.$('.timeline')).isIntersectingViewport()).toBe(true)
  expect(await page.texts('.box')).toContainEqual(expect.stringMatching(/^reflection /))
  expect(page.logs).toEqual([])
}, 300_000)

test('npm start says what to do with no sandbox, and passes on the flag that it names', () => {
  const script = `#!/bin/sh\necho "$@" > "${folder.path('flags')}"\necho "No usable sandbox!" >&2`
  const env = { ...process.env, CHROME_PATH: folder.writeProgram('browser', script) }
  const args = ['scripts/start.mjs', '--browser-arg=--lang=fr']
  const { status, stderr } = spawnSync(process.execPath, args, { cwd: ROOT, env, encoding: 'utf8' })
  expect([status, stderr]).toEqual([2, expect.stringContaining('npm start -- --browser-arg=')])
  expect(folder.read('flags')).toContain('--lang=fr')
})

test("the example's record button downloads a profile", async () => {
  const page = await session.open('/examples/renderer/', shrinkCanvases)
  const downloaded = await catchDownload(page, folder.path())
  await page.click('p > button')
  expectExampleProfile(folder.path(await downloaded()))
})

describe('opened from the disk', () => {
  async function open(path, prepare = () => {}) {
    const page = await session.browser.newPage()
    await page.evaluateOnNewDocument(() => {
      for (const name of ['drawArrays', 'drawArraysInstanced', 'drawElements']) {
        const draw = WebGL2RenderingContext.prototype[name]
        WebGL2RenderingContext.prototype[name] = function (...args) {
          window.hasDrawn = true
          return draw.apply(this, args)
        }
      }
    })
    await page.evaluateOnNewDocument(prepare)
    await page.goto(pathToFileURL(path).href)
    return page
  }
  const says = (page, words) =>
    until(async () => words.test(await page.evaluate('document.body.innerText')))

  test.each(['auto.html', 'slow/index.html', 'stutter/index.html', 'three/index.html'])(
    '%s draws',
    async (name) => {
      const page = await open(`${ROOT}/examples/${name}`)
      expect(await until(() => page.evaluate('window.hasDrawn'))).toBe(true)
      await page.close()
    },
  )

  test('one that needs a server, a build or WebGPU says what to do', async () => {
    cpSync(`${ROOT}/examples/three/index.html`, folder.path('unbuilt.html'))
    for (const [path, words] of [
      [`${ROOT}/examples/courtyard/index.html`, /need a server. Run "npm start"/],
      [folder.path('unbuilt.html'), /Run "npm install"/],
      [`${ROOT}/examples/webgpu.html`, /no WebGPU. Try a current Chrome/],
    ]) {
      const page = await open(path, () => delete Navigator.prototype.gpu)
      expect(await says(page, words)).toBe(true)
      await page.close()
    }
  })
})
