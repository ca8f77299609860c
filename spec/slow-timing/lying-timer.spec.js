// llvmpipe's timer answers, but not with the time that the work took.
import { KNOWN_PAGE } from '../../lib/node/known-answers/page.js'
import { launchChromium, useBrowser } from '../support/browser.js'
import { needs } from '../support/needs.js'
import { LLVMPIPE_FLAGS, UNTHREADED_LLVMPIPE_OPTIONS } from '../support/other-browsers.mjs'
import { useRecorder } from '../support/record.js'
import { overlayAfterCheck, recordIn } from '../support/timer-choice.js'

const folder = useRecorder()

needs('llvmpipe').test('record uses the sync timer', async () => {
  const stderr = await recordIn(folder, LLVMPIPE_FLAGS, UNTHREADED_LLVMPIPE_OPTIONS)
  expect(stderr).toMatch(/using the sync timer.*failed the self-check/)
  expect(folder.reports()).toMatchObject([{ timer: 'sync', split: 'replay', frames: 5 }])
})

needs('llvmpipe').test('made to use that timer, it takes the split from replays', async () => {
  const browser = await launchChromium(LLVMPIPE_FLAGS, {
    ...UNTHREADED_LLVMPIPE_OPTIONS,
    pipe: false,
  })
  try {
    const page = folder.write('page.html', KNOWN_PAGE)
    const query = 'layers=1&triangles=1&taps=0&waves=60&heavyTimes=4'
    const connect = ['--connect', new URL(browser.wsEndpoint()).host]
    await folder.record(`${page}?${query}`, '--frames', '10', ...connect)
    const [{ timer, verdict, split, scopes }] = folder.reports()
    const shareOf = (name) => scopes.find(({ path }) => path.at(-1) === name).share
    expect([timer, verdict, split]).toEqual(['query', 'unreliable', 'replay'])
    expect(shareOf('Heavy')).toBeGreaterThan(0.55)
    expect(shareOf('Light')).toBeGreaterThan(0.08)
  } finally {
    await browser.close()
  }
})

needs('llvmpipe').describe('data-auto', () => {
  const session = useBrowser(() => launchChromium(LLVMPIPE_FLAGS, UNTHREADED_LLVMPIPE_OPTIONS))

  test('never shows its times', async () => {
    expect(await overlayAfterCheck(session)).toMatch(/^CPU times only[^]*timer failed its check/)
  })
})
