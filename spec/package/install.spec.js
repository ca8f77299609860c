import { spawnSync } from 'node:child_process'
import { cpSync, existsSync, mkdirSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { runInNewContext } from 'node:vm'
import { ROOT, useFolder } from '../support/cli.js'
import { fileOf } from '../support/profiles.js'

const TIMEOUT_MS = 600_000
const folder = useFolder()
// The variables that "npm test" sets would point a nested npm at this project.
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^npm_(package|lifecycle|config_local_prefix)/.test(name),
  ),
)
const run = (cwd, command, ...args) => {
  const { status, stdout, stderr } = spawnSync(command, args, { cwd, env, encoding: 'utf8' })
  if (status !== 0) throw new Error(`${command} ${args.join(' ')} failed:\n${stdout}${stderr}`)
  return stdout.trim()
}

/** A copy of the sources as a clone would have them, so that nothing here rebuilds the real dist/. */
function copySources() {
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

function installAndUse(source) {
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
  return app
}

test(
  'the tarball installs, works, and has types that resolve',
  () => {
    const copy = copySources()
    symlinkSync(join(ROOT, 'node_modules'), join(copy, 'node_modules'), 'junction')
    mkdirSync(folder.path('packed'))
    const tarball = folder.path(
      `packed/${run(copy, 'npm', 'pack', '--pack-destination', '../packed').split('\n').at(-1)}`,
    )
    const app = installAndUse(tarball)

    run(ROOT, 'npx', '--no', 'publint', 'run', tarball, '--strict')
    run(ROOT, 'npx', '--no', 'attw', tarball, '--exclude-entrypoints', 'dist/webgl-profiler.js')
    const use = `
    const options: Options = { level: 1 }
    const profiler: WebGLProfiler = new WebGLProfiler({} as WebGL2RenderingContext, options)
    export const five: number = profiler.withContext('a', () => 5)
    // @ts-expect-error A name is a string.
    profiler.pushContext(5)`
    folder.write(
      'app/use.mts',
      `import WebGLProfiler, { type Options } from 'webgl-profiler'\n${use}`,
    )
    folder.write(
      'app/use.cts',
      `import WebGLProfiler = require('webgl-profiler')\nimport type { Options } from 'webgl-profiler'\n${use}`,
    )
    run(
      app,
      'node',
      join(ROOT, 'node_modules/typescript/bin/tsc'),
      '--strict',
      '--noEmit',
      '--module',
      'node16',
      'use.mts',
      'use.cts',
    )
  },
  TIMEOUT_MS,
)

test(
  'a git URL installs and works',
  () => {
    const copy = copySources()
    run(copy, 'git', 'init')
    run(copy, 'git', 'add', '.')
    run(
      copy,
      'git',
      '-c',
      'user.name=test',
      '-c',
      'user.email=test@example.com',
      '-c',
      'commit.gpgsign=false',
      'commit',
      '-m',
      'Test',
    )
    installAndUse(`git+file://${copy}`)
  },
  TIMEOUT_MS,
)
