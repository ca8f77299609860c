import { SOFTWARE_FLAGS } from '../../lib/node/index.js'
import { launchChromium } from '../support/browser.js'
import { needs } from '../support/needs.js'
import { LLVMPIPE_FLAGS, LLVMPIPE_OPTIONS, NO_TIMER_FLAGS } from '../support/other-browsers.mjs'
import { LOOP, useRecorder } from '../support/record.js'

const folder = useRecorder()

/** Records through --connect, which must leave the browser as it found it. */
async function recordIn(flags, options) {
  const browser = await launchChromium(flags, { ...options, pipe: false })
  try {
    const connect = ['--connect', new URL(browser.wsEndpoint()).host]
    const result = await folder.record(
      folder.page(LOOP),
      '--frames',
      '5',
      '--timer',
      'auto',
      ...connect,
    )
    expect(result.status).toBe(0)
    expect(await browser.pages()).toHaveLength(1)
    return result.stderr
  } finally {
    await browser.close()
  }
}

test('an honest timer is used, and its verdict is saved', async () => {
  await recordIn(SOFTWARE_FLAGS)
  expect(folder.reports()).toMatchObject([{ timer: 'query', verdict: 'reliable', frames: 5 }])
  // A headless browser has no display, and runs at 60 Hz.
  expect(folder.reports()[0].pace.refreshMs).toBeCloseTo(16.7, 0)
})

test('with no timer, the sync timer is used', async () => {
  expect(await recordIn(NO_TIMER_FLAGS)).toMatch(/using the sync timer.*has no usable timer/)
  expect(folder.reports()).toMatchObject([{ timer: 'sync', syncVerdict: 'reliable', frames: 5 }])
})

needs('llvmpipe').test('so it is with a timer that lies', async () => {
  const stderr = await recordIn(LLVMPIPE_FLAGS, LLVMPIPE_OPTIONS)
  expect(stderr).toMatch(/using the sync timer.*failed the self-check/)
  expect(folder.reports()).toMatchObject([{ timer: 'sync', frames: 5 }])
})
