// What the extension finds, and what it does with a frozen frame.
import { expectDrawing, savedRecordings, useExtension } from '../support/use-extension.js'

const session = useExtension()

test('while the frame is frozen, a fix, a material and a shader can be tried', async () => {
  const { page, panel } = await session.openWithPanel()
  await panel.press('Find fixes')
  await panel.reaches('frozen')
  const frames = await page.evaluate('app.frames')
  const outcome = async (within) => {
    await panel.shows(/picture is|be tried/, `${within} .tried`)
    await panel.reaches('frozen')
    return panel.text(`${within} .tried`)
  }
  expect(await panel.text('#fixes')).toMatch(/Clouds/)
  await panel.press('Try it')
  expect(await outcome('#fixes')).toMatch(
    /^Saves [\d.]+ ms \([\d.]+ to [\d.]+\)\s+The picture is the same/,
  )

  const wall = '#parts li:has([title=Wall])'
  await panel.press('Off', wall)
  expect(await outcome(wall)).toMatch(/The picture is changed/)
  expect(await panel.$$(`${wall} img`)).toHaveLength(3)

  await panel.press('Shader', wall)
  const type = async (from, to) => {
    const editor = await panel.waitForSelector('textarea')
    await editor.evaluate((area, from) => {
      area.focus()
      area.setSelectionRange(area.value.indexOf(from), area.value.indexOf(from) + from.length)
    }, from)
    await panel.keyboard.type(to)
    await panel.press('Try this shader')
  }
  await type('.5', 'half')
  await panel.shows(/be tried[^]*half/, wall)
  await panel.reaches('frozen')
  await type('half', '.9')
  await panel.shows(/The picture is changed/, wall)
  await panel.reaches('frozen')

  expect(await page.evaluate('app.frames')).toBe(frames)
  await panel.press('Resume')
  await expectDrawing(page)
})

test('a stall in script is named, with its line', async () => {
  const { panel } = await session.openWithPanel('/examples/stutter/index.html')
  await panel.press('Reload and record')
  await panel.shows(/[1-9]\d\d frames/, '.status')
  await panel.press('Stop')
  await panel.shows(/Open the report/)
  const causes = Object.values((await savedRecordings(panel))[0].facts.causes)
  expect(causes.find(({ subject }) => subject === 'planRoutes')).toMatchObject({
    kind: 'script',
    stack: [{ file: 'examples/stutter/game.js', function: 'planRoutes' }, expect.anything()],
  })
})
