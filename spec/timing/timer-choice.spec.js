// The self-check chooses the timer. spec/slow-timing/lying-timer.spec.js has a timer that fails it.
import { SOFTWARE_FLAGS } from '../../lib/node/index.js'
import { useBrowser } from '../support/browser.js'
import { NO_TIMER_FLAGS } from '../support/flags.mjs'
import { useRecorder } from '../support/record.js'
import { overlayAfterCheck, recordIn } from '../support/timer-choice.js'

const folder = useRecorder()
const session = useBrowser()

test('record uses an honest timer, and saves its verdict', async () => {
  await recordIn(folder, SOFTWARE_FLAGS)
  expect(folder.reports()).toMatchObject([{ timer: 'query', verdict: 'reliable', frames: 5 }])
  // A headless browser has no display, and runs at 60 Hz.
  expect(folder.reports()[0].pace.refreshMs).toBeCloseTo(16.7, 0)
})

test('with no timer, record uses the sync timer', async () => {
  const stderr = await recordIn(folder, NO_TIMER_FLAGS)
  expect(stderr).toMatch(/using the sync timer.*has no usable timer/)
  expect(folder.reports()).toMatchObject([{ timer: 'sync', syncVerdict: 'reliable', frames: 5 }])
})

test('data-auto shows the GPU times of an honest timer', async () => {
  expect(await overlayAfterCheck(session)).toMatch(/GPU\s+[\d.]+ ms[^]*GPU ms/)
})
