import { get } from 'node:http'
import { SOFTWARE_FLAGS } from '../../lib/node/index.js'
import { launchChromium, useBrowser } from '../support/browser.js'
import { ROOT, until, useFolder } from '../support/cli.js'
import { fileOf, scopesOf } from '../support/profiles.js'
import { CASES } from '../support/validation-cases.js'
import { catchDownload, sandwichText, viewerOpens } from '../support/viewer.js'

// These tests open many pages, and SwiftShader is slow to composite each of them.
const session = useBrowser(() => launchChromium([...SOFTWARE_FLAGS, '--disable-gpu-compositing']))
const folder = useFolder()

test('the minimal page, opened from disk, downloads a file that speedscope opens', async () => {
  const page = await session.open(`file://${ROOT}/examples/minimal.html`)
  const downloaded = await catchDownload(page, folder.path())
  await page.click('button')
  const name = await downloaded()
  expect(name).toMatch(/\.speedscope\.json$/)
  const scopes = scopesOf(folder.readJson(name))
  expect(scopes.map(({ depth, name }) => [depth, name])).toEqual([
    [0, 'profile'],
    [1, 'a'],
    [2, 'b'],
    [2, 'c'],
  ])
  expect(folder.run(['validate', '--strict', name]).status).toBe(0)
  const viewer = await viewerOpens(session, folder.path(name))
  expect(viewer.opens).toBe(true)
  expect(await sandwichText(viewer.page)).toMatch(/ms \S+ b\b/)
})

test.each(
  CASES.filter(([, , verdict]) => verdict !== 'wrong').map(([title, file, verdict, , name]) => ({
    title,
    file,
    verdict,
    name,
  })),
)(
  'speedscope agrees that $title is $verdict',
  async ({ file, verdict, name = 'a.speedscope.json' }) => {
    const { opens } = await viewerOpens(session, folder.path(folder.write(name, file)))
    expect(opens).toBe(verdict !== 'error')
  },
)

test('speedscope sums concatenated profiles', async () => {
  folder.write('a.json', fileOf())
  folder.run(['merge', 'a.json', 'a.json', '--concat', '-o', 'sum.json'])
  const { page } = await viewerOpens(session, folder.path('sum.json'))
  expect(await sandwichText(page)).toMatch(/18\.00ms.*outer/)
})

test('view serves the viewer on 127.0.0.1, to that host name only', async () => {
  folder.write('a b&c-recording.json', fileOf())
  const { output } = folder.start(['view', 'a b&c-recording.json', '--no-open'])
  const address = await until(() => /^http:\/\/127\.0\.0\.1:\S+(?=\n)/.exec(output.stdout)?.[0])
  const page = await session.open(address)
  await page.waitForFunction(() => document.title !== 'speedscope')
  expect(await sandwichText(page)).toMatch(/3\.00ms.*inner/)
  const response = await new Promise((resolve) =>
    get(address, { headers: { host: 'other.test:80' } }, resolve),
  )
  expect(response.resume().statusCode).toBe(403)
})
