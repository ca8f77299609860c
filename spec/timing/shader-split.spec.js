// `why` inside a shader, from the command to the report page. spec/slow-timing has the other kinds.
import { readFileSync } from 'node:fs'
import { useBrowser } from '../support/browser.js'
import { ROOT } from '../support/cli.js'
import { openReport } from '../support/report-page.js'
import { useWhy } from '../support/why.js'

const { folder, why } = useWhy()
const session = useBrowser()
const FILE = 'spec/shaders/plants.mjs'
const textAt = ({ line }) => readFileSync(`${ROOT}/${FILE}`, 'utf8').split('\n')[line - 1].trim()

test('a loop that is too long is found, counted, shown and shortened', async () => {
  const page = `${ROOT}/spec/shaders/page.html?language=glsl3&plant=lavish`
  const { scope, report, stdout } = await why(
    page,
    '--root',
    ROOT,
    '--no-copies',
    '--html',
    'page.html',
  )
  const loop = scope.why.functions.find(({ name }) => name === 'loop in clouds')
  expect(loop).toMatchObject({
    runs: { mean: 48, most: 48 },
    bound: { kind: 'constant', name: 'OCTAVES', value: 48 },
  })
  expect(loop.share).toBeGreaterThan(0.3)
  expect([loop.stack[0].file, textAt(loop.stack[0])]).toEqual([
    FILE,
    expect.stringMatching(/^for .*OCTAVES/),
  ])
  expect(stdout).toMatch(/% +\d+% +loop in clouds, at/)

  const fix = report.why.plan.steps.find(({ kind }) => kind === 'loop-count')
  expect(fix).toMatchObject({
    advice: 'Set OCTAVES to 6 instead of 48.',
    picture: { verdict: 'close' },
  })
  expect(textAt(fix.stack[0])).toBe('const int OCTAVES = 48;')

  const { profiles, shared } = JSON.parse(readFileSync(folder.path('out.json'), 'utf8'))
  const { samples } = profiles.find(({ name }) => name.includes('measured by experiment'))
  expect(
    samples.map((stack) => stack.map((at) => shared.frames[at].name).join(' > ')),
  ).toContainEqual(
    expect.stringMatching(
      /^frame > canvas > Planted > main .* > loop in clouds \(by experiment\)$/,
    ),
  )
  expect(folder.run(['validate', 'out.json']).status).toBe(0)

  const shown = await openReport(session, folder.path('page.html'))
  await shown.press('Show the scope')
  await shown.locator('.shader-split .box::-p-text(loop in clouds)').click()
  const marked = await shown.$eval(
    '.shader-split li[aria-current]',
    ({ dataset, offsetTop, parentNode }) => ({
      ...dataset,
      isInView:
        offsetTop > parentNode.scrollTop &&
        offsetTop < parentNode.scrollTop + parentNode.clientHeight,
    }),
  )
  expect(marked).toEqual({
    line: String(loop.stack[0].line),
    share: `${Math.round(loop.share * 100)}%`,
    isInView: true,
  })
  expect(await shown.texts('.details figcaption')).toContainEqual(
    expect.stringContaining('turns of the loop in clouds'),
  )
  expect(shown.logs).toEqual([])

  folder.run(['convert', 'out.json', '--redact', '-o', 'safe.speedscope.json'])
  expect(readFileSync(folder.path('safe.speedscope.json'), 'utf8')).not.toContain('v.yzx')
  expect(folder.run(['report', 'safe.speedscope.json']).stdout).toContain('loop in clouds')
})
