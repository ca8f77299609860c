import { formatReport } from '../../lib/index.js'
import { createRig } from '../support/rig.js'
import { recordRun } from '../support/runs.js'
import { reportsOf, shaderOf, stackOf, withPlaces } from '../support/scenes.js'
import { useSimPage } from '../support/sim-page.js'

const sim = useSimPage()
const run = (scopes, frames = 8) => recordRun(sim.page, scopes, { frames })
const partOf = (start) => (report, options) =>
  formatReport(report, options)
    .split('\n\n')
    .find((part) => part.startsWith(start))
    ?.split('\n')
const [tableOf, slowestOf] = ['Scope', 'Slowest by'].map(partOf)
/** Each row's label and its first `count` figures. */
const rowsOf = (report, count, options) =>
  tableOf(report, options)
    .slice(1)
    .map((line) =>
      line
        .trim()
        .split(/ {2,}/)
        .slice(0, count + 1)
        .join(' | '),
    )
const many = (count, prefix, ms) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [prefix + index, ms]))

async function record(frames, issue) {
  const rig = createRig(sim.page)
  rig.profiler.start()
  for (let frame = 0; frame < frames; frame++) rig.frame(() => issue(rig.scope, frame), 500)
  await rig.stopAndSave()
  return rig.profiler.report()
}

describe('the average frame', () => {
  test('children add up, and one that is in only some frames says so', async () => {
    const [report] = reportsOf(
      await run((frame) => {
        const target = frame % 2 ? 'ping' : 'pong'
        return { [target]: 1, [`${target}>scene`]: 4, output: 1 }
      }),
    )
    expect(report.scopes.map(({ presence }) => presence)).toEqual([1, 0.5, 0.5, 0.5, 0.5, 1])
    expect(report.scopes[2]).toMatchObject({ calls: 1, gpuMs: { mean: 4 }, average: { gpuMs: 2 } })
    expect(tableOf(report)).toMatchInlineSnapshot(`
     [
       "Scope                  calls  GPU ms   p95   max   share  CPU ms  ~latency  in frames",
       "frame                      1    6.00  6.00  6.00  100.0%   <tick     <tick",
       "  ping                   0.5    2.50  5.00  5.00   41.7%   <tick     <tick        50%",
       "    scene                0.5    2.00  4.00  4.00   33.3%   <tick      1.00        50%",
       "    (unaccounted for)          0.500  1.00  1.00    8.3%   <tick                  50%",
       "  pong                   0.5    2.50  5.00  5.00   41.7%   <tick     <tick        50%",
       "    scene                0.5    2.00  4.00  4.00   33.3%   <tick      1.00        50%",
       "    (unaccounted for)          0.500  1.00  1.00    8.3%   <tick                  50%",
       "  output                   1    1.00  1.00  1.00   16.7%   <tick      5.00",
     ]
    `)
  })

  test.each([
    ['GPU', 300, 0, 'The worst spike is 300.50 ms, in frame > sky.'],
    ['CPU', 0, 300, 'The worst spike is 300.00 ms on the CPU, in frame > sky.'],
  ])('leaves out a hitch on the %s, and names it', async (_, gpuMs, cpuMs, words) => {
    const report = await record(15, (scope, frame) => {
      scope('sky', 0.5 + (frame % 10 === 3 ? gpuMs : 0), frame % 10 === 3 ? cpuMs : 0)
      scope('water', 3)
    })
    expect(report.hitches).toBe(2)
    expect(report.scopes[1].average).toEqual({ gpuMs: 0.5, gpuSelfMs: 0.5, cpuMs: 0, cpuSelfMs: 0 })
    expect(report.scopes[1].gpuMs.mean).toBeCloseTo(0.5 + (gpuMs * 2) / 15)
    expect(rowsOf(report, 2, { flat: true })[0]).toBe('frame > water | 1 | 3.00')
    expect(tableOf(report)[3]).toMatch(/water .* 85\.7%/)
    expect(formatReport(report)).toContain(
      `leave out 2 frames that took over twice as long as the rest.\n${words}`,
    )
  })

  test('keeps expensive work that recurs', async () => {
    const report = await record(60, (scope, frame) => {
      if (frame % 10 === 0) scope('probe', 50)
      scope('water', 3)
    })
    expect([report.hitches, rowsOf(report, 2, { flat: true })[0]]).toEqual([
      0,
      'frame > probe | 0.1 | 5.00',
    ])
  })

  test('a scope of a hitch alone has no average, rather than a zero', async () => {
    const report = await record(20, (scope, frame) => (scope('a', 1), frame === 5 && scope('b', 9)))
    expect(rowsOf(report, 4)[2]).toBe('b (slow frames only) | 0.05 | - | 9.00 | 9.00')
  })

  test('without frames, totals add up to the profile', async () => {
    const rig = createRig(sim.page)
    rig.profiler.start()
    for (const gpuMs of [1, 1, 7]) rig.scope('a', gpuMs)
    await rig.stopAndSave()
    const report = await rig.profiler.report()
    expect(tableOf(report)[0]).toMatch(/calls +GPU ms +median/)
    expect(rowsOf(report, 3)).toEqual(['profile | 1 | 9.00 | 9.00', 'a | 3 | 9.00 | 1.00'])
  })
})

describe('folding', () => {
  test('small rows become one line, which adds up, and `all` lists them', async () => {
    const times = {
      main: 0.5,
      ...many(45, 'main>a', 0.01),
      'main>water': 9,
      ...many(45, 'main>b', 0.01),
    }
    const [report] = reportsOf(await run(times))
    expect(rowsOf(report, 2)).toEqual([
      'frame | 1 | 10.40',
      'main | 1 | 10.40',
      'water | 1 | 9.00',
      '(90 small scopes) | 0.900 | 8.7%',
      '(unaccounted for) | 0.500 | 0.500',
    ])
    expect(formatReport(report)).toContain('scopes under 0.5%; the option { all: true } shows them')
    expect(rowsOf(report, 0, { all: true })).toHaveLength(94)
    expect(rowsOf(report, 1, { flat: true }).at(-1)).toBe('(91 small scopes) | 0.900')
  })

  test('sixty rows that are equally small make a short table', async () => {
    const [report] = reportsOf(await run(many(60, 'part', 0.1)))
    expect(rowsOf(report, 1)).toEqual(['frame | 1', '(60 small scopes) | 6.00'])
    expect(slowestOf(report)).toHaveLength(6)
  })

  test('a row that is expensive on the CPU, or in one frame, stays', async () => {
    const report = await record(40, (scope, frame) => {
      scope('water', 20)
      scope('script', 0.001, 2)
      scope('spike', frame === 7 ? 30 : 0.001)
      scope('stall', 0.001, frame === 9 ? 30 : 0)
      for (let index = 0; index < 20; index++) scope(`tiny${index}`, 0.001)
    })
    expect(rowsOf(report, 0)).toEqual([
      'frame',
      'water',
      'script',
      'spike',
      'stall',
      '(20 small scopes)',
    ])
  })

  test('a folded line that hides spikes says how large', async () => {
    const report = await record(40, (scope, frame) => {
      scope('water', 5)
      for (let index = 0; index < 20; index++) scope(`m${index}`, frame ? 0.001 : 10 + index)
    })
    expect(rowsOf(report, 2).at(-1)).toBe('(10 small scopes) | 0.010 | ≥19.00')
  })
})

describe('the slowest rows', () => {
  const PASS = 'target of ScreenSpaceReflectionsPass #2'
  const WATER = 'MeshStandardMaterial (TorusKnotGeometry)'
  const TARGET = { width: 1536, height: 1024, formats: ['RGBA16F', 'DEPTH24_STENCIL8'], samples: 4 }
  async function located() {
    const file = await run((frame) => ({
      [PASS]: 1.5,
      [`${PASS}>${WATER}`]: 9,
      ...(frame % 2 && { [`${PASS}>blur`]: 4 }),
      library: 1,
      lit: 3,
    }))
    const library = `node_modules/@deck.gl/core/${'dist/'.repeat(9)}layer.js:81`
    return withPlaces(
      file,
      {
        [PASS]: { stack: stackOf('wrong.js:1') },
        [`${PASS}>${WATER}`]: {
          stack: stackOf('gl.js:5', 'src/main.js:40'),
          shaders: [0],
          target: TARGET,
        },
        [`${PASS}>blur`]: { stack: stackOf('gl.js:5', 'src/main.js:41') },
        library: { stack: stackOf(library) },
        lit: {
          stack: stackOf('app.min.js:1:5120'),
          materials: [...'abcdefghijklmn', '\x1b[2J'].reverse(),
        },
      },
      {
        canvas: { width: 2560, height: 1440, pixelRatio: 2 },
        shaders: [shaderOf('', 'src/water.glsl:1')],
      },
    )
  }

  test('say what and where each is, within 100 columns', async () => {
    const [report] = reportsOf(await located())
    expect(slowestOf(report)).toMatchInlineSnapshot(`
     [
       "Slowest by their own GPU time, in the average frame",
       "  9.00 ms   54.5%  frame > target of ScreenSpaceReflectionsPass #2 >",
       "                   MeshStandardMaterial (TorusKnotGeometry)",
       "                     shader at src/water.glsl:1; first call at gl.js:5; called from src/main.js:40;",
       "                     to 1536×1024 RGBA16F + DEPTH24_STENCIL8, 4 samples",
       "  3.00 ms   18.2%  frame > lit",
       "                     first call at app.min.js:1:5120",
       "                     draws \\u001b[2J, n, m, l, k, j, i, h, g, f, e, d, and 3 more",
       "  2.00 ms   12.1%  frame > target of ScreenSpaceReflectionsPass #2 > blur",
       "                     first call at gl.js:5; called from src/main.js:41; in 50% of frames",
       "  1.50 ms    9.1%  frame > target of ScreenSpaceReflectionsPass #2 > (unaccounted for)",
       "  1.00 ms    6.1%  frame > library",
       "                     first call at @deck.gl/core/…/layer.js:81",
     ]
    `)
    expect(formatReport(report)).toContain('Canvas    2560×1440 pixels, pixel ratio 2')
    const table = tableOf(report)
    expect(table[2]).toMatch(/Pass #2 +1 +12\.50/)
    expect(table[3]).toMatch(/Geometry\) +1 +9\.00/)
    expect(Math.max(...table.map(({ length }) => length))).toBeLessThanOrEqual(100)
    expect(formatReport(report)).toMatch(/Left out: .*p95/)
    expect(tableOf(report, { all: true })[0]).toMatch(/p95.*~latency/)
  })

  test('the line of a row with several draws is given as that of the first', async () => {
    const [report] = reportsOf(await located())
    report.scopes.at(-1).draws = 12
    report.scopes.at(-2).draws = 1
    expect(slowestOf(report).join('\n')).toMatch(/first of 12 draws at app\.min.*drawn at @deck/s)
  })

  test('a scope whose children are not listed answers for them', async () => {
    expect(slowestOf(reportsOf(await located(), 2)[0])[1]).toBe(
      `  12.50 ms   75.8%  frame > ${PASS}`,
    )
  })

  test('are left out where they would only repeat the table', async () => {
    expect(slowestOf(reportsOf(await run({ a: 1, b: 2 }))[0])).toBeUndefined()
    const [large] = reportsOf(await run({ ...many(9, 'a', 1), b: 2 }))
    expect(slowestOf(large)[1]).toBe('  2.00 ms   18.2%  frame > b')
    expect(slowestOf(large, { flat: true })).toBeUndefined()
  })
})
