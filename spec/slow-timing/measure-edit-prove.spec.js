// From a slow page to a proven edit, as an agent and as a script.
import { existsSync, readFileSync } from 'node:fs'
import { validate } from '../../lib/files/speedscope/validate.js'
import { until, useFolder } from '../support/cli.js'
import { browsersIn, copyLayers, heavy, useServer } from '../support/mcp.js'
import { runProgram } from '../support/run-program.js'

const folder = useFolder()
const start = useServer(folder)

test('the MCP server finds a fix, explains its scope, and proves the edit', async () => {
  const { ask, refused } = await start()
  const base = copyLayers(folder, 'base', heavy)
  await ask('profile_page', { page: base })
  const scope = await ask('explain_scope', { scope: 'clouds' })
  expect(scope).toMatchObject({ scope: 'canvas > Clouds', cause: 'shader' })
  expect(scope.functions[0].what).toMatch(/main, at layers\.js:/)
  expect((await ask('try_change', { leaveOut: 'Clouds' })).interval[0]).toBeGreaterThan(0)
  const shader = readFileSync(scope.files.fragmentShader, 'utf8')
  const cheaper = await ask('try_change', {
    scope: scope.scope,
    fragmentShader: shader.replace('< 300', '< 3'),
  })
  expect(cheaper.interval[0]).toBeGreaterThan(0)
  for (const [change, error] of [
    [{ scope: 'Clouds', fragmentShader: shader.replace('sin(', 'sine(') }, /sine/],
    [{ scope: 'Clouds', replace: [{ from: 'cos(', to: '(' }] }, /lacks the `from` of edit 1/],
    [{ scope: 'Clouds' }, /give one of/],
    [{ scope: 'canvas', fragmentShader: shader }, /2 fragment shaders/],
    [{ leaveOut: 'Clouds', context: 2 }, /the page has 1/],
  ])
    expect((await refused('try_change', change)).error).toMatch(error)

  const { plan, fixes, text } = await ask('find_fixes')
  expect(plan.picture).toBe('same')
  expect(fixes[0]).toMatchObject({
    fix: plan.fixes[0],
    kind: 'hidden-draws',
    file: 'layers.js',
    picture: 'same',
  })
  expect(fixes[0].interval[0]).toBeGreaterThan(0)
  expect(text.length).toBeLessThan(8500)
  expect((await ask('try_change', { fixes: plan.fixes })).picture).toBe('same')
  expect((await refused('try_change', { fixes: [99] })).error).toMatch(/no fix 99/)

  const head = copyLayers(folder, 'head', (text) =>
    heavy(text).replace('of materials)', 'of materials.slice(1))'),
  )
  const proof = await ask('compare_pages', { base, head, seconds: 10 })
  expect(proof).toMatchObject({ verdict: 'faster', picture: 'same', images: [expect.anything()] })
  expect(proof.gpu[0].change).toBeLessThan(-0.5)
  expect(
    Object.values(proof.files).every(
      (path) => path.startsWith(folder.path('tmp')) && existsSync(path),
    ),
  ).toBe(true)
  expect(await until(() => browsersIn(folder.path('tmp')) === 0)).toBe(true)
})

test('why() gives a plan, and compare() proves it', () => {
  copyLayers(folder, 'base', heavy)
  copyLayers(folder, 'head', (text) =>
    heavy(text).replace('of materials)', 'of materials.slice(1))'),
  )
  const { plan, result } = runProgram(folder, async ({ why, compare }) => ({
    plan: (await why('base', { top: 1, copies: false, experimentSeconds: 4 })).reports[0].why.plan,
    result: await compare('base', 'head', { seconds: 10, budget: 'frame:draws=1', output: 'runs' }),
  }))
  expect(plan.steps[0]).toMatchObject({ kind: 'hidden-draws', subject: 'Clouds' })
  expect(result).toMatchObject({
    version: 1,
    verdict: 'faster',
    live: { picture: { verdict: 'same' } },
    amountBudgets: [{ isBroken: false }],
  })
  expect(validate(folder.readJson('runs/head.speedscope.json'))).toEqual([])
})
