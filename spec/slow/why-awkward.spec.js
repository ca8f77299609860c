// An experiment either works or is discarded, and leaves the page as it was.
import { Experiment } from '../../lib/analysis/why/experiment.js'
import { faultOf, keysWithin, RemoteFrame } from '../../lib/session/replay/remote-frame.js'
import { useScenes } from '../support/libraries.js'
import { recordingOf } from '../support/record-tab.js'

const openScene = useScenes('spec/why')
const OF_DRAWS = ['leftOut', 'scissored', 'noShader', 'noVertexShader']
const OF_TEXTURES = ['smallTextures', 'emptyTextures']

/** Runs each variant once on the row called Subject. No time is read, so noise decides nothing. */
async function experimentOn(name, prepare) {
  const { tab, url } = await openScene(`awkward?${name}`, prepare)
  const { recording, settings, warnings } = recordingOf(tab, url, { frames: 2, sampling: false })
  const variants = [...OF_DRAWS, ...OF_TEXTURES]
  let experiment, timings
  const { error } = await recording.run(settings, async ([{ recording, context }]) => {
    const { path } = recording.facts.scene.places.find(({ path }) =>
      path.at(-1).startsWith('Subject'),
    )
    const frame = new RemoteFrame(context, { limitMs: 10_000 })
    const keys = keysWithin(await frame.freeze(), context.paths.toPage(path))
    experiment = new Experiment(keys, { timed: null, primitives: null, draws: 1 })
    experiment.addCoverage(await frame.count(keys).catch(faultOf))
    timings = await frame.time(
      variants.map((variant) => ({ variant, keys })),
      0,
    )
    experiment.add(variants, timings)
    await frame.thaw()
  })
  expect([error, warnings]).toEqual([undefined, []])
  await tab.evaluate(
    'new Promise(requestAnimationFrame).then(() => new Promise(requestAnimationFrame))',
  )
  expect(await tab.evaluate('picture')).toBe(await tab.evaluate('firstPicture'))
  expect(await tab.evaluate('firstPicture')).toMatch(/[1-9]/)

  const worked = variants.filter((_, at) => timings.outcomes[at] === true)
  return { worked, problems: experiment.problems(), coverage: experiment.coverage }
}

test.each([
  ['samplers', 256, 1, OF_TEXTURES],
  ['outputs', 4096, 1, []],
  ['depth', 4096, 1, []],
  ['discard', 256, 1, []],
  ['uniforms', 256, 1, []],
  ['feedback', 4096, 1, OF_TEXTURES],
  ['instances', 100, 7, []],
  ['instances-1', 256, 7, []],
  ['front-to-back', 256, 1, []],
  ['own-error', 256, 1, []],
  ['own-wrapper', 4096, 1, []],
  ['transform-feedback', 256, 1, []],
])(
  '%s: every experiment runs, and it covers %i pixels %i times',
  async (name, pixels, layers, more) => {
    expect(await experimentOn(name)).toEqual({
      worked: [...OF_DRAWS, ...more],
      problems: [],
      coverage: { pixels, layers },
    })
  },
)

test('a texture that may move the geometry is kept, and its cost is unknown', async () => {
  const { worked, problems } = await experimentOn('shared-texture')
  expect(worked).toEqual(OF_DRAWS)
  expect(problems.join()).toContain('its vertex shader samples the same texture')
})

test("a shader that doesn't compile once altered is no saving", async () => {
  const { worked, problems } = await experimentOn('name-clash')
  expect(worked).not.toContain('noShader')
  expect(problems.join()).toMatch(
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
  const { worked, problems } = await experimentOn('samplers', prepare)
  expect(worked).toEqual(OF_DRAWS)
  expect(problems).toEqual([
    'shrinking its textures was discarded, as the draw failed with INVALID_ENUM',
  ])
})
