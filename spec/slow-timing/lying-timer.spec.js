// llvmpipe's timer answers, but not with the time that the work took.
import { launchChromium, useBrowser } from '../support/browser.js'
import { needs } from '../support/needs.js'
import { LLVMPIPE_FLAGS, LLVMPIPE_OPTIONS } from '../support/other-browsers.mjs'
import { useRecorder } from '../support/record.js'
import { overlayAfterCheck, recordIn } from '../support/timer-choice.js'

const folder = useRecorder()

needs('llvmpipe').test('record uses the sync timer', async () => {
  const stderr = await recordIn(folder, LLVMPIPE_FLAGS, LLVMPIPE_OPTIONS)
  expect(stderr).toMatch(/using the sync timer.*failed the self-check/)
  expect(folder.reports()).toMatchObject([{ timer: 'sync', frames: 5 }])
})

needs('llvmpipe').describe('data-auto', () => {
  const session = useBrowser(() => launchChromium(LLVMPIPE_FLAGS, LLVMPIPE_OPTIONS))

  test('never shows its times', async () => {
    expect(await overlayAfterCheck(session)).toMatch(/^CPU times only[^]*timer failed its check/)
  })
})
