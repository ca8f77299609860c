// "npm test": gets what the tests need, runs jest with the arguments, and says what was left out.
// --full adds the slow tests, and --node-only leaves out all that need a browser.
import { spawnSync } from 'node:child_process'
import { ensureOtherBrowsers } from './other-browsers.mjs'
import { buildIfChanged, ensureChrome, fail, installDependencies, ROOT } from './set-up.mjs'

const SLOW_PROJECTS = ['slow', 'slow-timing']
const BROWSER_PROJECTS = ['browser', 'timing', ...SLOW_PROJECTS]
const IS_CI = !['', '0', 'false'].includes(process.env.CI ?? '')

function runJest(args, leftOutPrograms = []) {
  const { status } = spawnSync(process.execPath, ['node_modules/jest/bin/jest.js', ...args], {
    cwd: ROOT,
    stdio: 'inherit',
    env: { ...process.env, LEFT_OUT_PROGRAMS: leftOutPrograms.join(',') },
  })
  process.exitCode = status ?? 1
}

/** Why Chrome can't be used, or null. One that is there may still lack libraries, or a sandbox. */
async function chromeProblem() {
  const { launch } = await import('../.cache/capture.mjs')
  try {
    await ensureChrome()
    await (await launch([], { executablePath: process.env.CHROME_PATH })).close()
    return null
  } catch (error) {
    return error.message
  }
}

function runWithoutChrome(args, problem) {
  runJest([...args, '--ignoreProjects', ...BROWSER_PROJECTS])
  const folders = BROWSER_PROJECTS.map((project) => `spec/${project}`).join(', ')
  console.error(`\nThe tests in ${folders} need Chrome, and were left out.\n${problem}`)
}

async function runAll(args, isFull) {
  // Root can install a browser, and CHROME_PATH names one, so a failure there is a fault to mend.
  const mustHaveChrome = IS_CI || process.env.CHROME_PATH || process.getuid?.() === 0
  const problem = await chromeProblem()
  if (problem) return mustHaveChrome ? fail(problem) : runWithoutChrome(args, problem)
  if (!isFull) return runJest([...args, '--ignoreProjects', ...SLOW_PROJECTS])
  // Only the slow tests use these.
  const { missing, advice } = await ensureOtherBrowsers()
  if (missing.length > 0 && IS_CI) fail(`${advice}\nCI is set, so no test may be left out.`)
  runJest(args, missing)
  if (missing.length > 0) console.error(advice)
}

installDependencies()
buildIfChanged()
const args = process.argv.slice(2)
if (args[0] === '--node-only') runJest([...args.slice(1), '--selectProjects', 'node'])
else if (args[0] === '--full') await runAll(args.slice(1), true)
else await runAll(args, false)
