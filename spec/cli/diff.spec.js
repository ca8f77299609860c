import { useFolder } from '../support/cli.js'
import { evented, fileOf, sampled } from '../support/profiles.js'
import { recordRuns } from '../support/runs.js'
import { SimPage } from '../support/sim-page.js'

const folder = useFolder()
const APP = { shadows: 2, scene: 1, 'scene>opaque': 4, post: 3 }
const SLOWER = { ...APP, 'scene>opaque': 5 }

/** Saves runs in a folder. `key` overrides fields of the saved metadata. */
async function save(name, scopes, { speeds, key, prefix = '' } = {}) {
  const page = new SimPage()
  const files = await recordRuns(page, scopes, speeds).finally(() => page.restore())
  files.forEach((file, index) => {
    for (const profile of file.profiles) Object.assign(profile.webglProfiler, key)
    folder.write(`${name}/${prefix}${index}.speedscope.json`, file)
  })
}
const diff = (...args) => folder.run(['diff', 'base', 'head', ...args])

test('a regression is at the top of the table, and exits 1', async () => {
  await save('base', APP)
  await save('head', SLOWER)
  const { status, stdout, stderr } = diff()
  expect([status, stderr]).toEqual([1, ''])
  expect(stdout).toMatch(
    /^Head is slower in frame > scene > opaque: 4.00 to 5.00 ms a frame, \+25.0%/m,
  )
  expect(stdout.split('\n\n')[1].split('\n')[1]).toMatch(
    /^frame > scene > opaque +4\.00 +5\.00 +\+25\.0% +\+\d+% to \+\d+% +slower$/,
  )
  expect(stdout).toMatch(/3 runs of base, 3 of head[^]*Slower: 1 scope regressed by over 10%\.\n$/)
  expect(diff('--threshold', '40%').status).toBe(0)
  expect(diff('--floor', '2').status).toBe(0)
  expect(folder.run(['diff', 'head', 'base']).stdout).toContain('Faster')
})

test('--json is the same for a folder, a glob, a merged file and a joined one', async () => {
  await save('base', APP)
  await save('head', { ...SLOWER, fog: 0.5 })
  const result = JSON.parse(diff('--json').stdout)
  expect(result).toMatchObject({ version: 1, verdict: 'slower' })
  expect(result.scopes.slice(0, 2)).toMatchObject([
    { path: ['frame', 'scene', 'opaque'], verdict: 'slower', change: expect.closeTo(0.25, 3) },
    { path: ['frame', 'fog'], verdict: 'added', baseMs: null, change: null, interval: null },
  ])
  folder.run(['merge', 'head', '-o', 'merged.json'])
  folder.run(['merge', 'head', '--concat', '-o', 'joined.json'])
  for (const head of ['head/*.json', 'merged.json', 'joined.json'])
    expect(JSON.parse(folder.run(['diff', 'base', head, '--json']).stdout)).toEqual(result)
})

test('an inconclusive result exits 0 and says what would settle it; copies are no runs', async () => {
  await save('base', APP, { speeds: [1] })
  await save('head', { ...APP, post: 3.4 }, { speeds: [1] })
  folder.write('head/copy.json', folder.read('head/0.speedscope.json'))
  const { status, stdout, stderr } = diff()
  expect(status).toBe(0)
  expect(stdout).toMatch(/1 run of base, 1 of head[^]*at least 3 runs a side[^]*Inconclusive/)
  expect(stderr).toContain('left out 1 duplicate recording')
})

test("a budget holds a scope's time with its children, and must name a scope", async () => {
  await save('base', APP)
  await save('head', APP)
  expect(diff('--budget', 'frame>scene=5', '--budget', 'frame=10.5ms').status).toBe(0)
  const broken = diff('--budget', 'frame > scene=4.9', '--budget', 'frame=20')
  expect(broken.status).toBe(1)
  expect(broken.stdout).toContain('Over budget: frame > scene takes 5.00 ms of 4.9 ms.')
  const mistyped = diff('--budget', 'opaque=1')
  expect([mistyped.status, mistyped.stdout]).toEqual([2, ''])
  expect(mistyped.stderr).toContain("no scope 'opaque'. Its paths include 'frame>scene>opaque'")
})

test("a page's contexts are compared like with like", async () => {
  for (const side of ['base', 'head']) {
    await save(side, { post: 9 }, { key: { context: 'canvas 1', timer: 'timestamp' }, prefix: 'a' })
    await save(side, side === 'base' ? APP : SLOWER, { key: { context: 'canvas 2' } })
  }
  const { scopes, totals } = JSON.parse(diff('--json').stdout)
  expect(scopes.filter(({ verdict }) => verdict !== 'same')).toMatchObject([
    { context: 'canvas 2', path: ['frame', 'scene', 'opaque'], verdict: 'slower' },
  ])
  expect(totals.map(({ baseRuns }) => baseRuns)).toEqual([3, 3])
  expect(diff().stdout).toContain('canvas 2: frame > scene > opaque')
  await save('other', APP)
  expect(folder.run(['diff', 'base', 'other', '--force']).stderr).toContain('no graphics context')
})

test.each([
  [{ renderer: 'Other GPU' }, 'renderers differ: base has "Simulated GPU", head has "Other GPU"'],
  [{ timer: 'sync' }, 'timers differ: base has "query", head has "sync"'],
  [{ verdict: 'unreliable' }, 'head was recorded with a timer that failed its self-check'],
])('%j is refused unless forced', async (key, reason) => {
  await save('base', APP)
  await save('head', APP, { key })
  const refused = diff()
  expect([refused.status, refused.stdout]).toEqual([2, ''])
  expect(refused.stderr).toContain(`${reason}. To compare them anyway, add --force`)
  const forced = diff('--force', '--json')
  expect([forced.status, JSON.parse(forced.stdout).warnings[0]]).toEqual([
    0,
    expect.stringContaining(reason),
  ])
})

test.each([
  [fileOf([evented(undefined, { events: [] })]), /head \(head\) is an empty capture/],
  [fileOf([sampled()]), /holds no GPU times/],
  ['{', /head: .*JSON/],
])('an unusable capture is refused, even with --force: %#', async (content, message) => {
  await save('base', APP)
  folder.write('head', content)
  const { status, stdout, stderr } = diff('--force')
  expect([status, stdout]).toEqual([2, ''])
  expect(stderr).toMatch(message)
})

test.each([
  [['--threshold', '-5'], 'from 0 up'],
  [['--floor', '1s'], 'in ms'],
  [['--budget', 'frame'], "'frame>shadows=2.5'"],
  [['--budget', 'frame='], "'frame>shadows=2.5'"],
  [['--json', '--markdown'], 'cannot be used with'],
])('%j is a usage error', (args, message) => {
  expect(diff(...args)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) })
})

test('names stay text in a terminal and in Markdown', async () => {
  const name = '\x1b[2J<b|`x`\\|\n[a](b) @all *&'
  await save('base', { ...APP, [name]: 1 })
  await save('head', { ...APP, [name]: 2 })
  expect(diff().stdout).toContain('frame > \\u001b[2J<b|`x`\\|\\n[a](b) @all *&')
  const lines = diff('--markdown').stdout.split('\n')
  expect(lines[0]).toBe('### Slower: 1 scope regressed by over 10%')
  expect(lines[4].split(' | ').slice(0, 3)).toEqual([
    String.raw`| <code>frame > \\u001b\[2J&lt;b\|\`x\`\\\|\\n\[a\](b) \@all \*&amp;</code>`,
    '1.00',
    '2.00',
  ])
})

test('Markdown for thousands of scopes still fits in a comment, with its regression', async () => {
  const many = (prefix) =>
    Object.fromEntries(Array.from({ length: 600 }, (_, n) => [`${prefix} ${n}`.repeat(9), 0.01]))
  await save('base', { ...APP, ...many('kept'), ...many('old') })
  await save('head', { ...SLOWER, ...many('kept'), ...many('new') })
  const { stdout } = diff('--markdown')
  expect(stdout.length).toBeLessThan(65_536)
  expect(stdout).toMatch(/opaque.*\*\*slower\*\*[^]*and \d+ more/)
})
