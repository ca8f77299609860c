// `record()`, `why()` and `compare()`, in a program of their own, which must print nothing and end by itself.
import { spawnSync } from 'node:child_process'
import { mkdirSync, readdirSync } from 'node:fs'
import { pathToFileURL } from 'node:url'
import { validate } from '../../lib/files/speedscope/validate.js'
import { ROOT, useFolder } from '../support/cli.js'
import { browsersIn, copyLayers } from '../support/mcp.js'

const folder = useFolder()
const heavy = (text) => text.replace('turns = 40', 'turns = 300')

/** Returns what `main` does, which is given the module. */
function runProgram(main) {
  mkdirSync(folder.path('tmp'))
  const program = `import { writeFileSync } from 'node:fs'
    import * as profiler from '${pathToFileURL(`${ROOT}/dist/node.mjs`)}'
    writeFileSync('result.json', JSON.stringify(await (${main})(profiler)))`
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    ['--input-type=module', '-e', program],
    {
      cwd: folder.root,
      env: { ...process.env, TMPDIR: folder.path('tmp') },
      encoding: 'utf8',
      timeout: 220_000,
    },
  )
  expect({ status, stdout, stderr }).toEqual({ status: 0, stdout: '', stderr: '' })
  expect(readdirSync(folder.path('tmp'))).toEqual([])
  expect(browsersIn(folder.path('tmp'))).toBe(0)
  return folder.readJson('result.json')
}

test('record() gives a capture, tells of its progress, and writes only what is asked for', () => {
  copyLayers(folder, 'app')
  const { frames, progress, warnings, wasSetUp } = runProgram(async ({ record }) => {
    const seen = { progress: [], warnings: [] }
    const capture = await record('app/index.html', {
      frames: 7,
      software: true,
      html: 'report.html',
      setup: async (page) => (seen.wasSetUp = await page.evaluate('Boolean(window.app)')),
      onProgress: (text) => seen.progress.push(text),
      onWarning: (text) => seen.warnings.push(text),
    })
    await capture.save('saved.speedscope.json')
    return { ...seen, frames: capture.reports[0].frames }
  })
  expect([frames, wasSetUp, progress[0]]).toEqual([7, true, 'Starting the browser'])
  expect(warnings).toContainEqual(expect.stringContaining('software renderer'))
  expect(readdirSync(folder.root).sort()).toEqual([
    'app',
    'report.html',
    'result.json',
    'saved.speedscope.json',
    'tmp',
  ])
  expect(validate(folder.readJson('saved.speedscope.json'))).toEqual([])
})

test('why() gives a plan, and compare() proves it', () => {
  copyLayers(folder, 'base', heavy)
  copyLayers(folder, 'head', (text) =>
    heavy(text).replace('of materials)', 'of materials.slice(1))'),
  )
  const { plan, result } = runProgram(async ({ why, compare }) => ({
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

test('a signal ends each of them, with its reason', () => {
  copyLayers(folder, 'app')
  const reasons = runProgram(async ({ record, why, compare }) => {
    const abortedAt = (words) => {
      const controller = new AbortController()
      const onProgress = (text) => words.test(text) && controller.abort(`at ${words.source}`)
      return { signal: controller.signal, onProgress }
    }
    return [
      await record('app', { seconds: 600, ...abortedAt(/Recording/) }).catch(String),
      await why('app', abortedAt(/fixes/)).catch(String),
      await compare('app', 'app', { seconds: 600, ...abortedAt(/turns/) }).catch(String),
    ]
  })
  expect(reasons).toEqual(['at Recording', 'at fixes', 'at turns'])
})

test('an error speaks of options, and has what was recorded before it', () => {
  copyLayers(folder, 'app')
  const [waited, thrown, frames] = runProgram(async ({ record }) => {
    const script = (page) =>
      page.waitForFunction('app.frames > 100').then(() => page.click('#none'))
    const waited = await record('app', { waitFor: '#none', timeout: 4 }).catch(String)
    const error = await record('app', { script }).catch((error) => error)
    return [waited, error.message, error.capture.reports[0].frames]
  })
  expect(waited).toMatch(
    /^Error: record\(\): nothing matched `waitFor` "#none" within 4 s \(see `timeout`\)/,
  )
  expect(thrown).toMatch(/#none/)
  expect(frames).toBeGreaterThan(0)
})
