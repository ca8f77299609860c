import { readdirSync, readFileSync } from 'node:fs'
import { validate } from '../../lib/files/speedscope/validate.js'
import { useFolder } from '../support/cli.js'
import { browsersIn, copyLayers, heavy, useServer } from '../support/mcp.js'

const folder = useFolder()
const start = useServer(folder)

test('an agent profiles a page, tries a change on its frozen frame, and closes it', async () => {
  const { ask, refused } = await start('-o', 'out')
  const progress = []
  const onprogress = ({ message }) => progress.push(message)
  const profile = await ask(
    'profile_page',
    { page: copyLayers(folder, 'app', heavy) },
    { onprogress },
  )
  expect(progress.length).toBeGreaterThan(0)
  expect(profile.slowest[0]).toMatchObject({
    scope: 'canvas > Clouds',
    file: 'layers.js',
    line: 33,
  })
  expect(profile.images).toHaveLength(1)
  expect(profile.text.length).toBeLessThan(4000)
  expect(validate(JSON.parse(readFileSync(profile.files.profile, 'utf8')))).toEqual([])

  // Neither of these costs the frozen frame.
  await refused('profile_page', { page: 'mistyped.html' })
  expect((await refused('try_change', { fixes: [1] })).error).toMatch(/find_fixes first/)
  const hidden = await ask('try_change', { leaveOut: 'Clouds' })
  expect([hidden.picture, hidden.images]).toEqual(['same', []])
  expect([hidden.savedMs, ...hidden.interval]).toEqual(Array(3).fill(expect.any(Number)))
  const replace = [{ from: '.5, 1)', to: '0., 1)' }]
  const edited = await ask('try_change', { scope: 'canvas > Wall', replace })
  expect([edited.picture, edited.images.length]).toEqual(['changed', 3])
  expect((await refused('try_change', { leaveOut: 'Sky' })).error).toMatch(/no scope 'Sky'.*Clouds/)

  expect(browsersIn(folder.path('tmp'))).toBeGreaterThan(0)
  expect((await ask('close_page')).summary).toBe('No page is open now.')
  expect((await refused('find_fixes')).error).toBe('close_page closed the page')
  expect(readdirSync(folder.root).sort()).toEqual(['app', 'out', 'tmp'])
  expect(readdirSync(folder.path('tmp'))).toEqual([])
})
