import { readFileSync } from 'node:fs'
import { useBrowser } from '../support/browser.js'
import { ROOT } from '../support/cli.js'
import { useRecorder } from '../support/record.js'
import { sandwichText, viewerOpens } from '../support/viewer.js'

const PAGE = `${ROOT}/spec/pages/unnamed.html`
const session = useBrowser()
const folder = useRecorder()
const lineOf = (text) =>
  readFileSync(PAGE, 'utf8')
    .split('\n')
    .findIndex((line) => line.includes(text)) + 1

test('a page that names nothing leads to its code', async () => {
  const { status, stdout } = await folder.record(PAGE, '--frames', '5')
  expect(status).toBe(0)
  expect(stdout).toContain('Canvas    32×32 pixels, pixel ratio 2')
  // On a busy machine any row may be the slowest.
  expect(stdout).toMatch(
    new RegExp(`Slowest.*drawn at unnamed.html:${lineOf('gl.drawArrays')};`, 's'),
  )

  const details = folder.run(['report', 'out.json', '--scope', 'uTime']).stdout
  expect(details).toContain(`unnamed.html:${lineOf('const RIPPLE')}:`)
  expect(details).toContain(`unnamed.html:${lineOf('blit(ripple')}:`)
  expect(details).toMatch(/Target +32×32 RGBA8.*i < 400/s)

  expect(folder.run(['validate', '--strict', 'out.json']).status).toBe(0)
  const { page, opens } = await viewerOpens(session, folder.path('out.json'))
  expect(opens).toBe(true)
  expect(await sandwichText(page)).toContain('uTime')
})
