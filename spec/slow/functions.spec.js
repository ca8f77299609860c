// `record()`, `why()` and `compare()` as functions.
import { readdirSync } from 'node:fs'
import { validate } from '../../lib/files/speedscope/validate.js'
import { useFolder } from '../support/cli.js'
import { copyLayers } from '../support/mcp.js'
import { runProgram } from '../support/run-program.js'

const folder = useFolder()

test('record() gives a capture, tells of its progress, and writes only what is asked for', () => {
  copyLayers(folder, 'app')
  const { frames, progress, warnings, wasSetUp } = runProgram(folder, async ({ record }) => {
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

test('a signal ends each of them, with its reason', () => {
  copyLayers(folder, 'app')
  const reasons = runProgram(folder, async ({ record, why, compare }) => {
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
  const [waited, thrown, frames] = runProgram(folder, async ({ record }) => {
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
