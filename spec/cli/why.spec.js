// The saved results of `why`, as the other commands show them.
import { readFileSync } from 'node:fs'
import { ROOT, useFolder } from '../support/cli.js'

const folder = useFolder()
const FIXTURE = `${ROOT}/spec/fixtures/v1-why.speedscope.json`
const around = (ms, marginMs = 1) => ({ ms, interval: [ms - marginMs, ms + marginMs] })

function reportAfter(change, ...options) {
  const file = JSON.parse(readFileSync(FIXTURE))
  const { why } = file.profiles[0].webglProfiler
  change(
    why,
    why.scopes.find(({ path }) => path.at(-1) === 'Ocean'),
  )
  const { stdout, status } = folder.run(['report', folder.write('why.json', file), ...options])
  expect(status).toBe(0)
  return options.includes('--json') ? JSON.parse(stdout).recordings[0] : stdout.replace(/\s+/g, ' ')
}

test('a real capture gives each cause, as findings too', () => {
  const { scopes, findings } = reportAfter(() => {}, '--json')
  const causes = scopes.filter(({ why }) => why).map(({ path, why }) => [path.at(-1), why.cause])
  expect(Object.fromEntries(causes)).toMatchObject({
    Ocean: 'shader',
    Mist: 'overdraw',
    Statue: 'geometry',
  })
  expect(findings.map(({ subject }) => subject)).toEqual(
    expect.arrayContaining(['Ocean', 'Mist', 'Statue', 'pixel ratio']),
  )
  const text = reportAfter(() => {})
  expect(text).toMatch(
    /ms without canvas > Mist \(.+ to .+\) overdraw: each of [\d,]+ pixels is drawn/,
  )
  expect(text).toContain('On a GPU, the causes and their order may differ')
})

test('a saving that is far from the scope’s own time says so', () => {
  expect(reportAfter((_, ocean) => (ocean.saved = around(0.1)))).toMatch(
    /without canvas > Ocean .*The timer gave it [\d.]+ ms. Without it, later draws do more/,
  )
  expect(reportAfter((_, ocean) => (ocean.saved = around(500)))).toContain('later draws do less')
})

test('so does one that differs only as much as the whole frame does', () => {
  const halve = (why, ocean) => {
    why.frameMs /= 2
    ocean.saved = around(ocean.saved.ms / 2)
  }
  expect(reportAfter(halve)).toMatch(/The timer gave it [\d.]+ ms of \d+, a like share/)
})

test('and one whose timer ran on while the script worked between draws', () => {
  const overlap = (why, ocean) => {
    why.cpuMs = why.frameMs * 0.8
    why.frameMs /= 5
    ocean.saved = around(0.1)
  }
  expect(reportAfter(overlap)).toMatch(
    /Ocean .*gave it [\d.]+ ms, which includes waiting for the page's script/,
  )
})

test('shares that differ twofold are not alike, however wide the interval', () => {
  const { scopes } = reportAfter(() => {}, '--json')
  const gpuMsOf = (name) => scopes.find(({ path }) => path.at(-1) === name).gpuMs.median
  const withShare = (times, frameScale) => (why, ocean) => {
    why.frameMs = gpuMsOf('frame') * frameScale
    const ms = gpuMsOf('Ocean') * frameScale * times
    ocean.saved = around(ms, ms * 0.4)
  }
  const oceanAfter = (change) =>
    reportAfter(change, '--json').scopes.find(({ path }) => path.at(-1) === 'Ocean').why
  expect(oceanAfter(withShare(0.5, 0.5)).disagreement).toMatch(
    /ms\. Without it, later draws do more/,
  )
  const [, timed, saved] = /which is (\d+)%, and the saving is (\d+)%/.exec(
    oceanAfter(withShare(2, 0.1)).disagreement,
  )
  expect(saved / timed).toBeCloseTo(2, 0)
})

test("Babylon.js's scaling level is the inverse of the pixel ratio", () => {
  const file = JSON.parse(readFileSync(FIXTURE))
  const key = Object.assign(file.profiles[0].webglProfiler, { engines: ['Babylon.js'] })
  Object.assign(key.why.resolution, { from: 1, to: 0.5 })
  const { stdout } = folder.run(['report', folder.write('why.json', file), '--json'])
  const { advice } = JSON.parse(stdout).recordings[0].findings.find(
    ({ kind }) => kind === 'resolution',
  )
  expect(advice).toMatch(/^Raise .*setHardwareScalingLevel\(2\)/)
})

test('a saving within the noise is no finding', () => {
  const blur = (why) => (why.resolution.saved = around(5, 6))
  expect(reportAfter(blur)).toMatch(
    /No saving shows above the noise: .*pixel ratio .* \(-1.0 to 11.0\)/,
  )
  expect(reportAfter(blur, '--json').findings.map(({ kind }) => kind)).not.toContain('resolution')
})

test('a page that is bound by its CPU is told that first', () => {
  expect(reportAfter((why) => Object.assign(why, { isCpuBound: true, cpuMs: 80 }))).toMatch(
    /bound by its CPU: its script takes 80.0 ms a frame. Saving GPU time will not raise its frame rate. What each/,
  )
})

test('text from the file stays text', () => {
  expect(reportAfter((why) => why.notes.push('\x1b[2Jgone'))).toMatch(/^[^\x1b]*gone[^\x1b]*$/) // eslint-disable-line no-control-regex
})

test.each([
  ['a saving', (_, ocean) => (ocean.saved.interval = [1])],
  ['a cause', (_, ocean) => (ocean.cause = 'gremlins')],
  ['the part behind a cause', (_, ocean) => delete ocean.parts.shader],
  ['the notes', (why) => (why.notes = null)],
])('with damage to %s, the experiments are left out and the times kept', (_, damage) => {
  const { why, scopes, notes } = reportAfter(damage, '--json')
  expect(why).toBeNull()
  expect(scopes.find(({ path }) => path.at(-1) === 'Ocean').gpuMs.mean).toBeGreaterThan(0)
  expect(notes.join()).toContain('experiments were damaged')
})

test.each([[['merge']], [['merge', '--concat']], [['convert', '--slowest', '2']]])(
  '%j keeps them',
  (command) => {
    expect(folder.run([...command, FIXTURE, '-o', 'out.json']).status).toBe(0)
    const [report] = JSON.parse(folder.run(['report', 'out.json', '--json']).stdout).recordings
    expect(report.why).toEqual(reportAfter(() => {}, '--json').why)
  },
)

test.each([
  [['--top', '0'], /--top/],
  [['--top', '51'], /50/],
  [['--experiment-seconds', 'soon'], /--experiment-seconds/],
])('why refuses %j', (options, message) => {
  const { status, stderr } = folder.run(['why', 'page.html', ...options])
  expect([status, stderr]).toEqual([2, expect.stringMatching(message)])
})

describe("a shader's split", () => {
  const site = (kind, name, line, share, selfShare) => ({
    kind,
    name,
    line,
    share,
    selfShare,
    interval: [share, share],
  })
  const split = {
    stage: 'fragment',
    source: 'preamble\nfloat waves() {\nfor (;;) {',
    written: [{ from: 2, count: 2, file: 'sea.frag', line: 10 }],
    sites: [
      site('function', 'main', 1, 0.9, 0.05),
      site('function', 'waves\x1b[2J', 2, 0.85, 0.85),
      {
        ...site('loop', 'waves\x1b[2J', 3, 0.8, 0.8),
        runs: { mean: 40, most: 64 },
        bound: { kind: 'uniform', name: 'uWaves', value: null },
      },
    ],
    tree: [0.9, 0.85, 0.8].map((share, at) => ({
      site: at,
      parent: at > 0 ? at - 1 : null,
      share,
    })),
    features: [],
  }

  test("leads the scope's finding to the loop's line, and its names stay text", () => {
    const { findings } = reportAfter((_, ocean) => (ocean.shader = split), '--json')
    expect(findings.find(({ subject }) => subject === 'Ocean')).toMatchObject({
      advice: 'Lower the uniform uWaves, or do less in each turn of that loop.',
      stack: expect.arrayContaining([expect.objectContaining({ file: 'sea.frag', line: 11 })]),
    })
    const text = reportAfter((_, ocean) => (ocean.shader = split))
    expect(text).toMatch(
      /80% 80% loop in waves.*, at sea.frag:11: 40 turns a pixel, set by the uniform uWaves/,
    )
    expect(text).not.toContain('\x1b')
  })

  test('that is damaged is not shown', () => {
    const tree = [{ site: 9, parent: 0, share: 1 }]
    expect(reportAfter((_, ocean) => (ocean.shader = { ...split, tree }))).not.toContain('uWaves')
  })
})
