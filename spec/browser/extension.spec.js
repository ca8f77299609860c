// The extension, from the click on its button.
import { existsSync, readFileSync } from 'node:fs'
import { validate } from '../../lib/files/speedscope/validate.js'
import { ROOT, until, useFolder } from '../support/cli.js'
import { openReport } from '../support/report-page.js'
import {
  expectLetGo,
  LAYERS,
  recordSomeFrames,
  savedRecordings,
  useExtension,
} from '../support/use-extension.js'
import { catchDownload } from '../support/viewer.js'

const session = useExtension()
const folder = useFolder()

test('the command names its folder, and it asks for no site and may connect to none', () => {
  const [path] = folder.run(['extension']).stdout.split('\n')
  expect(path).toBe(`${ROOT}/dist/extension`)
  const manifest = JSON.parse(readFileSync(`${path}/manifest.json`, 'utf8'))
  expect(manifest.permissions).toEqual(['debugger', 'offscreen', 'sidePanel'])
  expect(Object.keys(manifest).join()).not.toMatch(
    /host_permissions|content_scripts|web_accessible/,
  )
  expect(manifest.content_security_policy.extension_pages).toContain("connect-src 'none'")
})

test('it records an open tab with its worker and iframe, and saves both kinds of file', async () => {
  const { page, panel } = await session.openWithPanel(`${LAYERS}?more&token=secret`)
  await expectLetGo(page)
  await page.evaluate('window.isSameDocument = true')
  await recordSomeFrames(panel)
  await panel.press('Stop')
  await panel.shows(/Open the report/)
  const sampled = (await savedRecordings(panel)).map(({ facts }) => facts.isSampled)
  expect(sampled).toEqual([true, true, true])
  await panel.press('Let go of the tab')
  await expectLetGo(page)
  expect(await page.evaluate('window.isSameDocument')).toBe(true)

  await panel.press('Open the report')
  const report = await (
    await session.browser.waitForTarget((each) => each.url().includes('report.html'))
  ).page()
  await report.waitForSelector('#scopes')
  const names = await report.$$eval('option', (all) => all.map(({ text }) => text))
  expect(names.sort().join()).toMatch(/canvas #main.*iframe.*worker/)
  const downloaded = await catchDownload(report, folder.path())
  await report.locator('button::-p-text(Save speedscope file)').click()
  const name = await downloaded()
  expect([validate(folder.readJson(name)), /secret/.test(folder.read(name))]).toEqual([[], false])
  await report.locator('button::-p-text(Save HTML)').click()
  const html = name.replace('speedscope.json', 'html')
  await until(() => existsSync(folder.path(html)))
  const saved = await openReport(session, folder.path(html))
  expect(await saved.texts('h1')).toEqual([await report.$eval('h1', ({ innerText }) => innerText)])
  expect([await saved.texts('#scopes .name'), saved.logs]).toEqual([
    expect.arrayContaining(['Clouds']),
    [],
  ])
  await report.close()
})
