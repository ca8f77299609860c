// Finds what to change in an example, in a headless browser, and opens its report.
import { spawnSync } from 'node:child_process'
import { parseArgs } from 'node:util'
import { fail, ROOT, setUp } from './set-up.mjs'

const PROFILE = `${ROOT}example.speedscope.json`
const PAGE = `${ROOT}example.html`

function readBrowserFlags() {
  try {
    const options = { 'browser-arg': { type: 'string', multiple: true, default: [] } }
    return parseArgs({ options }).values['browser-arg'].map((flag) => `--browser-arg=${flag}`)
  } catch {
    return fail('Usage: npm start -- [--browser-arg=<flag>]…')
  }
}

const browserFlags = readBrowserFlags()
const { hasDisplay } = await setUp()
const command = [
  ...[`${ROOT}bin/webgl-profiler.js`, 'why', 'examples/courtyard/index.html', '--root', '.'],
  ...[
    '--viewport',
    '496x286',
    '--frames',
    '30',
    '--top',
    '1',
    '--brief',
    '-o',
    PROFILE,
    '--html',
    PAGE,
  ],
  ...browserFlags,
]
const { status } = spawnSync(process.execPath, command, { cwd: ROOT, stdio: 'inherit' })
// npm keeps for itself any option that comes before a "--".
if (status !== 0) fail('To give the browser a flag here, run npm start -- --browser-arg=<flag>')

console.log(`\nThe report, with its flamechart, is ${PAGE}`)
console.log('For speedscope: node bin/webgl-profiler.js view example.speedscope.json')
if (hasDisplay() && process.stdout.isTTY) await (await import('open')).default(PAGE)
