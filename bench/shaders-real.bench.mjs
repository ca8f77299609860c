// Whether every shader of the library pages can be split: it is parsed, our copy of it draws the same,
// and so do its two slowest parts when they run twice. `SHADER_APPS` adds the addresses of other apps.
import { readdirSync } from 'node:fs'
import {
  doubled,
  FrozenPage,
  launch,
  PageRecording,
  readShader,
  runToEnd,
  serveFolder,
  ShaderStudy,
} from '../.cache/capture.mjs'
import { ROOT } from '../scripts/set-up.mjs'
import { buildEnginePages } from '../spec/support/engine-pages.mjs'
import { WEBGPU_FLAGS } from '../spec/support/flags.mjs'

const LIBRARIES = 'spec/libraries'
const NEVER = new AbortController().signal
const RUN = {
  frames: 2,
  seconds: null,
  warmup: 2,
  viewport: { width: 320, height: 180, deviceScaleFactor: 1 },
  timeoutMs: 60_000,
  sampling: false,
  checksDistortion: false,
}
const TRIED_SITES = 2

/** Why it can't be split, if so. */
async function faultOf(shader, frame) {
  const program = runToEnd(readShader(shader))
  const study = new ShaderStudy(shader, program, shader.keys, frame, (work) => work)
  if (!(await study.timer.drawsTheSame(program.text))) return 'our copy differs'
  const slowest = study.model.nodes.toSorted((a, b) => b.total - a.total)
  const variants = slowest.flatMap(({ site }) => doubled(program, site) ?? []).slice(0, TRIED_SITES)
  if (variants.length === 0) return 'no part can run twice'
  for (const { text } of variants)
    if (!(await study.timer.drawsTheSame(text))) return 'a part that runs twice differs'
}

/** Adds to `seen` what is wrong with each shader that is new, and to `harms` what the page suffered. */
async function tryShaders(browser, url, { seen, harms, refusals }) {
  const tab = await browser.newPage()
  const listener = { progress() {}, warn() {} }
  const recording = new PageRecording(tab, { url, ...RUN }, listener, { stop: NEVER, hurry: NEVER })
  await recording.run({ detail: 'material', timer: 'query', checked: null }, async (results) => {
    const page = new FrozenPage(results, recording.session, {
      timeoutMs: RUN.timeoutMs,
      isExperiment: true,
    })
    tab.on('pageerror', ({ message }) => harms.push(`${url}: ${message}`))
    try {
      for (const { frame } of page.contexts) {
        const keys = (await frame.freeze()).map(({ key }) => key)
        for (const shader of await frame.shaders(keys)) {
          const id = shader.stage + shader.entryPoint + shader.source
          if (seen.has(id)) continue
          const fault = await faultOf(shader, frame).catch(({ message }) => message)
          seen.set(
            id,
            fault && `${url.split('/').at(-1)}, ${shader.stage} of ${shader.keys[0]}: ${fault}`,
          )
        }
        const [isUnchanged] = await frame.keepsPicture([[]])
        if (!isUnchanged) harms.push(`${url}: its frame changed`)
      }
    } catch ({ message }) {
      refusals.push(`${url.split('/').at(-1)}: ${message}`)
    } finally {
      await page.thaw()
    }
  })
  await tab.close()
}

export default async function (result) {
  const names = readdirSync(ROOT + LIBRARIES).flatMap(
    (file) => /^(.*)\.jsx?$/.exec(file)?.[1] ?? [],
  )
  const pages = names.filter((name) => new RegExp(process.env.SHADERS ?? '').test(name))
  buildEnginePages(ROOT, pages, LIBRARIES)
  const site = await serveFolder(ROOT)
  const browser = await launch(WEBGPU_FLAGS, { executablePath: process.env.CHROME_PATH })
  const groups = {
    'library pages': pages.map((page) => `${site.origin}/${LIBRARIES}/build/${page}.html?animate`),
    'other apps': process.env.SHADER_APPS?.split(' ') ?? [],
  }
  for (const [name, urls] of Object.entries(groups).filter(([, urls]) => urls.length > 0)) {
    const found = { seen: new Map(), harms: [], refusals: [] }
    for (const url of urls) await tryShaders(browser, url, found)
    const [count, faults] = [found.seen.size, [...found.seen.values()].filter(Boolean)]
    const detail = [...faults, ...found.refusals].join('; ')
    result(`shaders of ${name} that can be split, of ${count}`, count - faults.length, {
      unit: '',
      atLeast: Math.ceil(count * 0.95),
      detail,
    })
    result('errors or changed frames in those pages', found.harms.length, {
      unit: '',
      atMost: 0,
      detail: found.harms.join('; '),
    })
  }
  await browser.close()
  site.close()
}
