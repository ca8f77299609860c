// Every variant of the planted shaders compiles, and draws exactly what the page does.
import { runToEnd } from '../../lib/model/job.js'
import { FrozenPage } from '../../lib/session/replay/frozen-page.js'
import { ShaderStudy } from '../../lib/session/shaders/shader-study.js'
import { counting } from '../../lib/shaders/counting.js'
import { doubled } from '../../lib/shaders/doubling.js'
import { readShader } from '../../lib/shaders/read.js'
import { useBrowser } from '../support/browser.js'
import { recordingOf } from '../support/record-tab.js'
import { nameOf } from '../support/shaders.js'

const session = useBrowser()

/** Gives what `use` does with the study of the planted shader. */
async function withStudy(query, stage, use) {
  const tab = await session.open()
  const url = `${session.site.origin}/spec/shaders/page.html?${query}&stage=${stage}`
  const { recording, settings } = recordingOf(tab, url, { frames: 2, sampling: false })
  let using
  await recording.run(settings, async (results) => {
    const page = new FrozenPage(results, recording.session, {
      timeoutMs: 60_000,
      isExperiment: true,
    })
    const [{ frame }] = page.contexts
    const shaders = await frame.shaders((await frame.freeze()).map(({ key }) => key))
    const shader = shaders.find((each) => each.stage === stage)
    const program = runToEnd(readShader(shader))
    using = use(new ShaderStudy(shader, program, shader.keys, frame, (work) => work), frame)
    await using.catch(() => {}).then(() => page.thaw())
  })
  expect(tab.logs.filter((text) => /error/i.test(text))).toEqual([])
  return using
}

test.each([
  ['glsl1', 'awkward', 'fragment'],
  ['glsl3', 'awkward', 'fragment'],
  ['wgsl', 'awkward', 'fragment'],
  ['glsl1', 'nested', 'vertex'],
  ['wgsl', 'nested', 'vertex'],
  ['wgsl', 'nested', 'compute'],
])('%s, %s, %s: each site runs twice, and no pixel changes', async (language, plant, stage) => {
  const verdicts = await withStudy(
    `language=${language}&plant=${plant}`,
    stage,
    async (study, frame) => {
      const sites = study.model.nodes.flatMap(({ site, statements }) => [
        site,
        ...statements.slice(-1).map((each) => each.site),
      ])
      const found = []
      for (const site of sites) {
        const { text } = doubled(study.program, site)
        const { picture } = await frame.tryFix({ steps: [study.timer.swapTo(text)] })
        found.push(`${nameOf(site)}: ${picture.verdict}`)
      }
      return found
    },
  )
  expect(verdicts.length).toBeGreaterThan(8)
  expect(verdicts.filter((verdict) => !verdict.endsWith(': same'))).toEqual([])
})

test.each(['glsl1', 'glsl3', 'wgsl'])(
  '%s: counts are exact, and each has a map',
  async (language) => {
    const runs = await withStudy(
      `language=${language}&plant=breaking`,
      'fragment',
      (study, frame) => {
        const { program, model } = study
        const loops = ['haze', 'water'].map(
          (name) => model.nodes.find(({ site }) => nameOf(site) === `loop in ${name}`).site,
        )
        const swap = study.timer.swapTo(counting(program, loops))
        return frame.countRuns({ swap, counters: program.language.countersPerPixel }, true)
      },
    )
    const exactly = (count) => ({
      mean: count,
      least: count,
      most: count,
      map: { image: { width: 320 } },
    })
    expect(runs.slice(0, 2)).toMatchObject([exactly(60), exactly(30)])
  },
)
