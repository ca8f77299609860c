// The page as a whole: several contexts, and the browser's own part.
import { browserWorkIn } from '../../lib/process/browser-work.js'
import { useFolder } from '../support/cli.js'
import { plannedProfile } from '../support/planned-profile.js'

const folder = useFolder()
const AT_VIEWER = [{ file: 'viewer.js', line: 5, column: 1, function: 'openViewer' }]

/** A context for each set of facts. */
function pageWith(...allFacts) {
  const files = allFacts.map((facts, index) => {
    const file = plannedProfile({ id: `canvas ${index}`, name: 'SwiftShader' })
    for (const profile of file.profiles) {
      const key = profile.webglProfiler
      if (allFacts.length > 1) Object.assign(key, { context: `canvas ${index}` })
      if (key.scene) key.scene.contextAt = AT_VIEWER
      Object.assign(key, facts)
    }
    return file
  })
  const name = folder.write('in.json', {
    ...files[0],
    profiles: files.flatMap(({ profiles }) => profiles),
  })
  const print = (...options) => folder.run(['report', name, ...options]).stdout
  return { print, findings: () => JSON.parse(print('--json')).page.findings }
}
const kindsOf = (findings) => findings.map(({ kind }) => kind)

test("contexts get one verdict and one list, in which their thread's findings stand once", () => {
  const page = pageWith({}, {})
  expect(kindsOf(page.findings())).toEqual(['script', 'compile', 'compile'])
  const text = page.print()
  expect([text.match(/^Verdict/gm).length, text.match(/planRoutes/g).length]).toEqual([1, 1])
  expect(text).toMatch(/canvas 0: compiling "Boss"[^]*canvas 1: compiling "Boss"/)
})

test('abandoned canvases are one finding, and get no tables', () => {
  const page = pageWith(...Array(6).fill({ isAbandoned: true }), {})
  const [first, ...others] = page.findings()
  expect(first).toMatchObject({
    kind: 'abandoned-context',
    subject: 'openViewer',
    bytes: 30 * 2 ** 20,
    stack: AT_VIEWER,
  })
  expect([first.message, kindsOf(others)]).toEqual([
    expect.stringMatching(/^6 canvases/),
    ['script', 'compile'],
  ])
  expect([page.print(), page.print('--all')].map((text) => text.match(/^Scope /gm).length)).toEqual(
    [1, 7],
  )
  expect(JSON.parse(page.print('--brief', '--json'))).toMatchObject({
    page: { findings: [{ kind: 'abandoned-context' }] },
    recordings: [{}],
  })
})

test('a fallback to software is said first, and not of a browser that was asked for it', () => {
  const page = pageWith({ isSoftwareFallback: true })
  expect(page.findings()[0]).toMatchObject({
    kind: 'browser',
    advice: expect.stringContaining('hardware acceleration'),
  })
  for (const options of [[], ['--brief']])
    expect(page.print(...options)).toMatch(/^Change this first.\n +the browser draws in software/)
  expect(kindsOf(pageWith({}).findings())).not.toContain('browser')
})

test.each([
  [40, 30, ['painting']],
  [33, 9, []],
  [16.7, 9, []],
])('in a frame of %d ms, %d ms of painting gives %j', (intervalMs, ms, subjects) => {
  const browser = {
    intervalMs,
    tasks: [{ task: 'painting', ms, stack: [] }],
    beside: { images: 24, videos: 0, animations: 0 },
  }
  const found = pageWith({ browser })
    .findings()
    .filter(({ kind }) => kind === 'browser')
  expect(found.map(({ subject }) => subject)).toEqual(subjects)
})

test.each([{ heap: { bytes: 7 } }, { habits: [{ kind: 'constructor' }] }, { browser: null }])(
  'damage to %j costs only that',
  (facts) => {
    expect(pageWith(facts).print()).toMatch(/planRoutes[^]*page as a whole were damaged/)
  },
)

test("a trace gives the page's own work, less its draws, and the line that most often caused it", () => {
  const call = (functionName) => ({
    data: {
      stackTrace: [{ functionName, url: 'http://a.test/a.js', lineNumber: 3, columnNumber: 1 }],
    },
  })
  const events = [
    { name: 'TracingStartedInBrowser', pid: 1, args: { data: { frames: [{ processId: 2 }] } } },
    ...['placeLabels', 'once', 'placeLabels'].map((name) => ({
      name: 'InvalidateLayout',
      pid: 2,
      args: call(name),
    })),
    { name: 'Layout', pid: 2, dur: 5000 },
    { name: 'Layout', pid: 9, dur: 70_000 },
    { name: 'RasterTask', pid: 2, dur: 2000 },
    { name: 'SkiaOutputSurfaceImplOnGpu::SwapBuffers', pid: 3, dur: 10_000 },
  ]
  expect(browserWorkIn(events, { frames: 3, ownGpuMs: 4, isAnimated: false })).toMatchObject({
    tasks: [
      ['layout', 5],
      ['painting', 8],
      ['decoding', 0],
    ],
    callers: [{ functionName: 'placeLabels', line: 3 }],
  })
})
