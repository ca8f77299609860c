import { readFileSync } from 'node:fs'
import { gzipSync } from 'node:zlib'
import { build } from 'esbuild'
import { ROOT } from '../scripts/set-up.mjs'

const gzippedKb = (bytes) => gzipSync(bytes, { level: 9 }).length / 1000

async function importKb(contents) {
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: ROOT },
    bundle: true,
    minify: true,
    format: 'esm',
    write: false,
  })
  return gzippedKb(outputFiles[0].contents)
}

export default async function (result) {
  result(
    'import { WebGLProfiler }, minified and gzipped',
    await importKb("export { WebGLProfiler } from './dist/index.mjs'"),
    {
      unit: ' KB',
      detail: `stats-gl: ${(await importKb("export { default } from 'stats-gl'")).toFixed(1)} KB`,
    },
  )
  const scriptKb = (name) => gzippedKb(readFileSync(`${ROOT}dist/${name}`))
  result('dist/webgl-profiler.core.js, gzipped', scriptKb('webgl-profiler.core.js'), {
    unit: ' KB',
    atMost: 14,
  })
  result('dist/webgl-profiler.js, gzipped', scriptKb('webgl-profiler.js'), { unit: ' KB' })
}
