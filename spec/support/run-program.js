// Runs `webgl-profiler/node` in a program of its own, which must print nothing and end by itself.
import { spawnSync } from 'node:child_process'
import { mkdirSync, readdirSync } from 'node:fs'
import { pathToFileURL } from 'node:url'
import { ROOT } from './cli.js'
import { browsersIn } from './mcp.js'

/** Returns what `main` does, which is given the module. */
export function runProgram(folder, main) {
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
