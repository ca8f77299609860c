import { execFile } from 'node:child_process'
import { devNull } from 'node:os'
import { promisify } from 'node:util'
import { ROOT } from '../scripts/set-up.mjs'

export const PLANTED_FOLDER = 'spec/why'
export const PLANTED_PAGES = ['raw', 'three', 'babylon', 'pixi', 'maplibre']

export const why = (...args) => runCommand('why', ...args)

/** On a page of this project, with the command's defaults. */
export async function runCommand(command, page, options = [], env = process.env) {
  const args = [command, ROOT + page, '--root', ROOT, '--json', '-o', devNull, ...options]
  const startMs = performance.now()
  const { stdout, stderr } = await promisify(execFile)(
    process.execPath,
    [`${ROOT}bin/webgl-profiler.js`, ...args],
    { env, maxBuffer: 1e9 },
  )
  const reports = JSON.parse(stdout).recordings
  const studied = reports.flatMap(({ scopes }) => scopes.filter((scope) => scope.why))
  const [slowest] = studied.sort((a, b) => b.why.savedMs - a.why.savedMs)
  return { reports, slowest, stderr, seconds: (performance.now() - startMs) / 1000 }
}
