// Installs this package as its users do, for spec/slow/install-*.
import { spawnSync } from 'node:child_process'
import { cpSync, existsSync } from 'node:fs'
import { join } from 'node:path'
import { runInNewContext } from 'node:vm'
import { ROOT } from './cli.js'
import { fileOf } from './profiles.js'

// The variables that "npm test" sets would point a nested npm at this project.
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^npm_(package|lifecycle|config_local_prefix)/.test(name),
  ),
)

export const INSTALL_TIMEOUT_MS = 600_000

/** Returns the command's output, or throws with it. */
export function run(cwd, command, ...args) {
  const { status, stdout, stderr } = spawnSync(command, args, { cwd, env, encoding: 'utf8' })
  if (status !== 0) throw new Error(`${command} ${args.join(' ')} failed:\n${stdout}${stderr}`)
  return stdout.trim()
}

/** A copy of the sources as a clone would have them, so that nothing here rebuilds the real dist/. */
export function copySources(folder) {
  const copy = folder.path('source')
  for (const name of run(
    ROOT,
    'git',
    'ls-files',
    '--cached',
    '--others',
    '--exclude-standard',
  ).split('\n')) {
    if (existsSync(join(ROOT, name))) cpSync(join(ROOT, name), join(copy, name))
  }
  return copy
}

/** Installs into a new app, checks each way of loading the package, and returns the app's folder. */
export function installAndUse(folder, source) {
  const app = folder.path('app')
  folder.write('app/package.json', { private: true })
  run(app, 'npm', 'install', '--no-audit', '--no-fund', '--prefer-offline', source)

  const required =
    "const P = require('webgl-profiler'); console.log(typeof P.prototype.start, P.WebGLProfiler === P, typeof WebGLProfiler)"
  expect(run(app, 'node', '-e', required)).toBe('function true undefined')
  const imported =
    "import P, { WebGLProfiler as Q } from 'webgl-profiler'; console.log(typeof P.isSupported, P === Q)"
  expect(run(app, 'node', '--input-type=module', '-e', imported)).toBe('function true')
  const page = {}
  runInNewContext(folder.read('app/node_modules/webgl-profiler/dist/webgl-profiler.js'), page)
  expect(page.WebGLProfiler.isSupported(null)).toBe(false)
  folder.write('app/a.json', fileOf())
  run(app, 'npx', '--no', 'webgl-profiler', 'merge', 'a.json', '-o', 'b.json')
  expect(run(app, 'npx', '--no', 'webgl-profiler', 'validate', 'b.json')).toBe('b.json: ok')
  const names = "console.log(Object.keys(await import('webgl-profiler/node')).join())"
  expect(run(app, 'node', '--input-type=module', '-e', names)).toBe('attach,compare,record,why')
  const refused =
    "require('webgl-profiler/node').record('none.html').catch((e) => console.log(e.message))"
  expect(run(app, 'node', '-e', refused)).toMatch(/^record\(\): .*none\.html: no such file/)
  // It ends with its input.
  expect(run(app, 'npx', '--no', 'webgl-profiler', 'mcp')).toBe('')
  return app
}
