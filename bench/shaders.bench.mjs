// Whether `why` finds the planted shares inside shaders, and the planted features of engines' own.
// `SHADERS` takes a regex of the cases to run.
import { launch } from '../.cache/capture.mjs'
import { ROOT } from '../scripts/set-up.mjs'
import { PLANTS } from '../spec/shaders/plants.mjs'
import { buildEnginePages } from '../spec/support/engine-pages.mjs'
import { LLVMPIPE_FLAGS, LLVMPIPE_OPTIONS } from '../spec/support/other-browsers.mjs'
import { why } from './why-support.mjs'

const FOLDER = 'spec/shaders'
const SETTINGS = [
  ['glsl1', 'SwiftShader'],
  ['glsl3', 'SwiftShader'],
  ['wgsl', 'SwiftShader'],
  ['glsl3', 'llvmpipe'],
]
const FEATURES = [
  ['three.html?plant=lights', 'spot lights', 'SpotLights'],
  ['three.html?plant=transmission', 'transmission', 'transmission = 0'],
  ['babylon.html?plant=shadows', 'soft shadow filtering', 'useContactHardeningShadow'],
  ['babylon.html?plant=lights', 'point and spot lights', 'maxSimultaneousLights'],
  ['playcanvas.html?plant=shadows', 'soft shadow filtering', 'shadowSamples'],
  ['playcanvas.html?plant=lights', 'omni and spot lights', 'range'],
  ['playcanvas.html?plant=shadows&webgpu', 'soft shadow filtering', 'shadowSamples'],
]
const MOST_POINTS = 8

const isWanted = (name) => new RegExp(process.env.SHADERS ?? '').test(name)
const points = (share) => Math.round(share * 100)

async function whyOn(renderer, page) {
  if (renderer === 'SwiftShader') return why(page, ['--software', '--no-copies'])
  const browser = await launch(LLVMPIPE_FLAGS, {
    executablePath: process.env.CHROME_PATH,
    pipe: false,
    ...LLVMPIPE_OPTIONS,
  })
  return why(page, ['--connect', new URL(browser.wsEndpoint()).host, '--no-copies']).finally(() =>
    browser.close(),
  )
}

/** The planted shares are of the shader. The rest of its scope is the time of one that does nothing. */
async function plantedShares(result) {
  const outcomes = []
  for (const [language, renderer] of SETTINGS) {
    const whyOf = async (plant) =>
      (await whyOn(renderer, `${FOLDER}/page.html?language=${language}&plant=${plant}`)).slowest.why
    let flat
    for (const [plant, { shares }] of Object.entries(PLANTS)) {
      const name = `${plant}, in ${language} on ${renderer}`
      if (!shares || !isWanted(name)) continue
      flat ??= await whyOf('flat')
      const { functions, shader, savedMs } = await whyOf(plant)
      const ofScope = 1 - flat.savedMs / savedMs
      const found = Object.entries(shares).map(([each, share]) => ({
        each,
        truth: share * ofScope,
        share: functions?.find((other) => other.name === each)?.share ?? 0,
      }))
      const [planted, measured] = ['truth', 'share'].map(
        (key) => found.toSorted((a, b) => b[key] - a[key])[0],
      )
      const error = Math.max(...found.map(({ truth, share }) => Math.abs(truth - share))) * 100
      outcomes.push({ isRight: planted === measured, error })
      const detail = found
        .map(({ each, truth, share }) => `${each} ${points(share)} for ${points(truth)}`)
        .join(', ')
      result(`${name}: the largest error`, error, {
        unit: ' points',
        detail: `${detail}; all ${points(shader?.share)} of ${savedMs.toFixed(0)} ms`,
      })
    }
  }
  const count = (test) => outcomes.filter(test).length
  const bar = { unit: '', atLeast: Math.floor(outcomes.length * 0.95) }
  result(
    `the slowest function is right, of ${outcomes.length}`,
    count(({ isRight }) => isRight),
    bar,
  )
  result(
    `all shares are within ${MOST_POINTS} points`,
    count(({ error }) => error <= MOST_POINTS),
    { ...bar, atLeast: outcomes.length },
  )
}

async function plantedFeatures(result) {
  const wanted = FEATURES.filter(([page]) => isWanted(page))
  if (wanted.length > 0) buildEnginePages(ROOT, ['three', 'babylon', 'playcanvas'], FOLDER)
  for (const [page, feature, setting] of wanted) {
    const { reports } = await whyOn('SwiftShader', `${FOLDER}/build/${page}`)
    const split = reports[0].scopes
      .filter(({ why }) => why?.shader)
      .sort((a, b) => b.why.savedMs - a.why.savedMs)
    const { shader, advice } = split[0]?.why ?? {}
    const isNamed = shader?.features[0]?.name === feature && advice.includes(setting)
    const detail = shader?.features.map(({ name, share }) => `${name} ${points(share)}`).join(', ')
    result(`${page} is named, with its setting`, Number(isNamed), { unit: '', atLeast: 1, detail })
  }
}

export default async function (result) {
  await plantedShares(result)
  await plantedFeatures(result)
  if (!isWanted('long')) return
  const { reports, slowest, seconds } = await why(`${FOLDER}/page.html?language=glsl3&plant=long`)
  const detail = `a frame of ${reports[0].why.frameMs.toFixed(0)} ms; ${slowest.why.message}`
  result('the whole command, on a shader of 500 lines', seconds, { unit: ' s', atMost: 30, detail })
}
