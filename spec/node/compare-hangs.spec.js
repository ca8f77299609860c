// A screenshot that hangs is asked for again, and a load that hangs is tried once more.
import { pastOneHang } from '../../lib/node/compare/load-until-settled.js'
import { Side } from '../../lib/node/compare/side.js'
import { HUNG } from '../../lib/node/record/guard.js'
import { capturePng, ScreenshotUnanswered } from '../../lib/session/pictures/capture.js'

const HANG = `head: ${HUNG} within 30 s`

/** The first loads fail with these messages. */
async function loadAfter(...failures) {
  const warnings = []
  const load = async () => {
    if (failures.length > 0) throw new Error(failures.shift())
    return 'loaded'
  }
  return [await pastOneHang(load, { warn: (text) => warnings.push(text) }), warnings]
}

test('one hang costs no load, and is told of', async () => {
  expect(await loadAfter()).toEqual(['loaded', []])
  expect(await loadAfter(HANG)).toEqual(['loaded', [expect.stringContaining(HANG)]])
})

test('a second hang in a row ends the comparison, as any other error does at once', async () => {
  await expect(loadAfter(HANG, HANG)).rejects.toThrow(HANG)
  await expect(loadAfter('base: it crashed')).rejects.toThrow('it crashed')
})

test('a slow screenshot is taken when it comes, though it was asked for again', async () => {
  let answerFirst
  const send = () =>
    new Promise((resolve) =>
      answerFirst ? answerFirst({ data: 'slow' }) : (answerFirst = resolve),
    )
  expect(await capturePng({ send }, 30_000)).toBe('slow')
})

test.each(['pixels', 'canvases'])(
  'a side goes on without %s that are refused or slow, and is loaded again if an idle browser gives none',
  async (method) => {
    const ask = (screenshot, isGpuBusy = false) => {
      const send = async (name) =>
        name === 'Page.captureScreenshot' ? screenshot() : { result: {}, node: {} }
      const realm = { kind: 'page', session: () => ({ send }), evaluate: async () => ({}) }
      const recording = {
        session: { realms: () => [realm], contexts: [] },
        guard: { wait: (work) => work, pace: { isGpuBusy: async () => isGpuBusy } },
        options: { timeoutMs: 20 },
      }
      return new Side('head', recording)[method]()
    }
    const refused = await ask(() => Promise.reject(new Error('Unable to capture screenshot')))
    expect(refused).toEqual({ pixels: null, canvases: { isBlank: false } }[method])
    const silence = () => new Promise(() => {})
    expect(await ask(silence, true)).toEqual(refused)

    const warnings = []
    const load = () => ask(silence)
    await expect(pastOneHang(load, { warn: (text) => warnings.push(text) })).rejects.toThrow(
      ScreenshotUnanswered,
    )
    expect(warnings).toEqual([
      expect.stringMatching(/^head: .*no screenshot within 0.02 s.*once more/),
    ])
  },
)
