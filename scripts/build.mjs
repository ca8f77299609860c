import { readdir, rm } from 'node:fs/promises'
import { fileURLToPath } from 'node:url'
import { build } from 'esbuild'

process.chdir(fileURLToPath(new URL('..', import.meta.url)))
await import('./generate.mjs')
for (const name of await readdir('dist').catch(() => [])) {
  if (name !== 'webgl-profiler.js') await rm(`dist/${name}`, { recursive: true })
}

const browser = { bundle: true, target: 'es2022', logLevel: 'warning' }
const node = { ...browser, platform: 'node', format: 'esm', packages: 'external' }
await Promise.all([
  build({ ...browser, entryPoints: ['lib/index.ts'], format: 'esm', outfile: 'dist/index.mjs' }),
  build({
    ...browser,
    entryPoints: ['lib/class-export.ts'],
    format: 'cjs',
    footer: { js: 'module.exports = classExport;' },
    outfile: 'dist/index.cjs',
  }),
  build({
    ...browser,
    entryPoints: ['lib/script.ts'],
    format: 'iife',
    minify: true,
    banner: { js: '/*! webgl-profiler | MIT licence */' },
    outfile: 'dist/webgl-profiler.js',
  }),
  build({
    ...node,
    entryPoints: ['lib/cli/main.ts'],
    splitting: true,
    outdir: 'dist/cli',
    outExtension: { '.js': '.mjs' },
  }),
  build({ ...node, entryPoints: ['lib/capture/index.ts'], outfile: '.cache/capture.mjs' }),
])
await import('./declarations.mjs')
