// An experiment either works or is discarded, and leaves the page as it was.
import { useLibraryPages } from '../support/libraries.js'

const recordPage = useLibraryPages('spec/why')
/** Shader and textures are withheld if noise makes the stand-ins read slower. A discard has a note. */
const PARTS = expect.arrayContaining(['fragments', 'geometry', 'overdraw'])

async function experimentOn(name, options) {
  const why = { top: 2, limitMs: 30_000, opensCopies: false }
  const { report, tab, warnings } = await recordPage(`awkward?${name}`, { why, ...options })
  expect(warnings).toEqual([])
  await tab.waitForFunction('picture === firstPicture', { timeout: 10_000 })
  expect(await tab.evaluate('firstPicture')).toMatch(/[1-9]/)
  const subject = report.scopes.find(({ path }) => path.at(-1).startsWith('Subject'))
  const notes = report.why.notes.filter((note) => note.startsWith('For '))
  return { ...subject.why, parts: Object.keys(subject.why.parts).sort(), notes }
}

test.each([
  ['samplers', 256, 1],
  ['outputs', 4096, 1],
  ['depth', 4096, 1],
  ['discard', 256, 1],
  ['uniforms', 256, 1],
  ['feedback', 4096, 1],
  ['instances', 100, 7],
  ['instances-1', 256, 7],
  ['front-to-back', 256, 1],
  ['own-error', 256, 1],
  ['own-wrapper', 4096, 1],
])('%s: every experiment runs, and it covers %i pixels %i times', async (name, pixels, layers) => {
  expect(await experimentOn(name)).toMatchObject({ parts: PARTS, notes: [], pixels, layers })
})

test('transform feedback is left out and scissored, and its program is not changed', async () => {
  const { parts, notes, pixels } = await experimentOn('transform-feedback')
  expect([parts, pixels]).toEqual([['fragments', 'geometry', 'textures'], null])
  expect(notes.join()).toMatch(/skipping its fragment shader was discarded, as a program can't be/)
})

test('a texture that may move the geometry is kept, and its cost is unknown', async () => {
  const { parts, notes } = await experimentOn('shared-texture')
  expect(parts).toEqual(['fragments', 'geometry', 'overdraw'])
  expect(notes.join()).toContain('its vertex shader samples the same texture')
})

test("a shader that doesn't compile once altered is no saving", async () => {
  const { parts, notes } = await experimentOn('name-clash')
  expect(parts).toEqual(['fragments', 'geometry', 'textures'])
  expect(notes.join()).toMatch(
    /discarded, as the altered shader didn't compile \(ERROR.*webglProfiler/,
  )
})

test('nor is a draw that the driver refuses, and the page never sees that error', async () => {
  // Stand-ins are the only textures here that are sampled with no sampler object.
  function refuseStandIns() {
    const { drawArrays, enable, getParameter } = WebGL2RenderingContext.prototype
    WebGL2RenderingContext.prototype.drawArrays = function (...args) {
      if (getParameter.call(this, this.SAMPLER_BINDING)) drawArrays.apply(this, args)
      else enable.call(this, 0)
    }
  }
  const prepare = (tab) => tab.evaluateOnNewDocument(refuseStandIns)
  const { parts, notes } = await experimentOn('samplers', { prepare })
  expect(parts).toEqual(['fragments', 'geometry', 'overdraw'])
  expect(notes).toEqual([
    'For "canvas > Subject", shrinking its textures was discarded, as the draw failed with INVALID_ENUM.',
  ])
})
