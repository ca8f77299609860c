// The search for waste, in one page that has several kinds. spec/slow/fixes has each by itself.
import { fixesIn } from '../fixes/cases.mjs'
import { useFixPages } from '../support/fixes.js'

const { run } = useFixPages()

test("record names waste, and counts each pass's pixels and bytes", async () => {
  const query = 'unchanged-upload&oversized-texture&unused-resource'
  const { report, text } = await run('record', { page: 'raw', query })
  expect(
    fixesIn(report)
      .map(({ kind, subject }) => `${kind} ${subject}`)
      .sort(),
  ).toEqual(['oversized-texture badge', 'unchanged-pass poster', 'unused-resource spare atlas'])
  expect(text).toMatch(/^GPU Verdict .* What to change.*"badge" is 2048×2048.*from this view/)
  const canvas = report.scopes.find(({ path }) => path.join() === 'frame,canvas')
  expect(canvas.traffic).toEqual({
    shadedPixels: 480 * 270,
    loadedBytes: 0,
    storedBytes: 480 * 270 * 4,
  })
})
