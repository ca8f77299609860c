/* global createWorkload */
// Does `diff` tell a slower scope from the machine's noise? Every run is a fresh browser launch.
// Comparison n has launches 3n to 3n+2 as its base and the next three as its head, so no launch is
// on both sides, but neighbouring comparisons share three launches.
import { spawnSync } from 'node:child_process'
import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { launchForTiming, serveFolder } from '../.cache/capture.mjs'
import { ROOT } from '../scripts/set-up.mjs'
import { median } from './support.mjs'

const COMPARISONS = 20
const RUNS = 3
const FOLDER = `${ROOT}.cache/diff-bench`
/** Each scope's own draws. Multiples of four can be made exactly 25% more. */
const DRAWS = {
  'frame>shadows': 4,
  'frame>scene': 4,
  'frame>scene>opaque': 8,
  'frame>scene>foliage': 4,
  'frame>post': 0,
  'frame>post>bloom': 4,
  'frame>post>tone map': 1,
  'frame>interface': 1,
}
const TARGETS = Object.keys(DRAWS).filter((path) => DRAWS[path] >= 4)
const targetOf = (group) => TARGETS[group % TARGETS.length]

async function record(draws) {
  const { gl, draw, drain } = (window.workload ??= createWorkload('webgl2', 64))
  const profiler = new WebGLProfiler(gl, { warmupFrames: 4 })
  const drawInside = (parent) => {
    for (const [path, count] of Object.entries(draws)) {
      const cut = path.lastIndexOf('>')
      if (path.slice(0, cut) !== parent) continue
      profiler.withContext(path.slice(cut + 1), () => (draw(count), drawInside(path)))
    }
  }
  profiler.start()
  for (let frame = 0; frame < 4 + 30; frame++) {
    await new Promise(requestAnimationFrame)
    profiler.beginFrame()
    drawInside('frame')
    profiler.endFrame()
    drain()
  }
  profiler.stop()
  const text = await profiler.exportSpeedscopeProfile()
  profiler.dispose()
  return text
}

/** Each launch records the workload as it is, and with its group's target made slower. */
async function captureAll() {
  rmSync(FOLDER, { recursive: true, force: true })
  const site = await serveFolder(ROOT)
  let start = async () => {
    const { browser, isFallback } = await launchForTiming({})
    start = async () => (await launchForTiming({ software: isFallback })).browser
    return browser
  }
  try {
    for (let index = 0; index < (COMPARISONS + 1) * RUNS; index++) {
      const group = Math.floor(index / RUNS)
      const target = targetOf(group)
      const variants = [
        ['same', DRAWS],
        ['slower', { ...DRAWS, [target]: DRAWS[target] * 1.25 }],
      ]
      const browser = await start()
      try {
        const [page] = await browser.pages()
        await page.goto(`${site.origin}/spec/pages/blank.html`)
        for (const [name, draws] of index % 2 ? variants.reverse() : variants) {
          const folder = `${FOLDER}/${name}-${group}`
          mkdirSync(folder, { recursive: true })
          writeFileSync(`${folder}/${index}.speedscope.json`, await page.evaluate(record, draws))
        }
      } finally {
        await browser.close()
      }
    }
  } finally {
    site.close()
  }
}

function diff(base, head) {
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    [`${ROOT}bin/webgl-profiler.js`, 'diff', base, head, '--json'],
    { cwd: FOLDER, encoding: 'utf8' },
  )
  if (status > 1) throw new Error(stderr)
  const { scopes, verdict } = JSON.parse(stdout)
  const byPath = new Map(scopes.map((scope) => [scope.path.join('>'), scope]))
  const blamed = [...byPath.keys()].filter((path) => byPath.get(path).verdict === 'slower')
  return { status, verdict, byPath, blamed }
}

export default async function (result) {
  await captureAll()
  const groups = Array.from({ length: COMPARISONS }, (_, index) => index + 1)
  const same = groups.map((group) => diff(`same-${group - 1}`, `same-${group}`))
  const slower = groups.map((group) => ({
    ...diff(`same-${group - 1}`, `slower-${group}`),
    target: targetOf(group),
  }))
  const count = (what, comparisons, isCounted, options) =>
    result(what, comparisons.filter(isCounted).length, { unit: ` of ${COMPARISONS}`, ...options })

  const shadowsMs = same.map(({ byPath }) => byPath.get('frame>shadows').headMs)
  count('false alarms, same workload', same, ({ status }) => status === 1, {
    atMost: 1,
    detail: `one scope read ${Math.min(...shadowsMs).toFixed(2)} to ${Math.max(...shadowsMs).toFixed(2)} ms`,
  })
  count('inconclusive, same workload', same, ({ verdict }) => verdict === 'inconclusive')
  const change = median(slower.map(({ byPath, target }) => byPath.get(target).change))
  count(
    'caught, and only that scope blamed, with 25% more draws in one',
    slower,
    ({ status, blamed, target }) => status === 1 && blamed.join() === target,
    { atLeast: 18, detail: `median change found: ${(change * 100).toFixed(1)}%` },
  )
}
