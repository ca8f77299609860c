import { createHash } from 'node:crypto'
import { readdir, readFile, rm, writeFile } from 'node:fs/promises'
import { fileURLToPath } from 'node:url'
import { build } from 'esbuild'
import { minify } from 'terser'

process.chdir(fileURLToPath(new URL('..', import.meta.url)))
await import('./generate.mjs')
/** For script tags, by their entry points. They are committed, so that a clone works as it is. */
const SCRIPTS = {
  'webgl-profiler.js': 'lib/script.ts',
  'webgl-profiler.core.js': 'lib/core-script.ts',
}
for (const name of await readdir('dist').catch(() => [])) {
  if (!(name in SCRIPTS)) await rm(`dist/${name}`, { recursive: true })
}

await import('./declarations.mjs')

const licenceOf = async (name) =>
  `/*! Includes ${name}.\n${await readFile(`node_modules/${name}/LICENSE`, 'utf8')}*/`
const common = { bundle: true, target: 'es2022', logLevel: 'warning' }
const browser = { ...common, minifySyntax: true }
const { dependencies } = JSON.parse(await readFile('package.json', 'utf8'))
// The shader parsers and pixelmatch are only ES modules, which Jest can't require, so they are built in.
const node = { ...common, platform: 'node', format: 'esm', external: Object.keys(dependencies) }
await writeFile(
  'dist/NOTICE.txt',
  `dist/cli and dist/node.cjs include these packages:
@shaderfrog/glsl-parser, under the ISC licence: https://github.com/ShaderFrog/glsl-parser
pixelmatch, under the ISC licence: https://github.com/mapbox/pixelmatch
wesl, under the MIT licence: https://github.com/webgpu-tools/wesl-js
`,
)
await Promise.all([
  build({
    ...browser,
    entryPoints: ['lib/index.ts'],
    format: 'esm',
    sourcemap: true,
    outfile: 'dist/index.mjs',
  }),
  build({
    ...browser,
    entryPoints: ['lib/class-export.ts'],
    format: 'cjs',
    footer: { js: 'module.exports = classExport;' },
    outfile: 'dist/index.cjs',
  }),
  ...Object.entries(SCRIPTS).map(([name, entry]) =>
    build({
      ...browser,
      entryPoints: [entry],
      format: 'iife',
      minify: true,
      banner: { js: '/*! webgl-profiler | MIT licence */' },
      outfile: `dist/${name}`,
    }),
  ),
  build({
    ...common,
    entryPoints: ['lib/page/agent/install.ts'],
    format: 'iife',
    inject: ['lib/page/agent/browser-globals.ts'],
    globalName: 'agent',
    banner: { js: await licenceOf('pixelmatch') },
    outfile: 'dist/agent.js',
  }),
  build({
    ...common,
    entryPoints: ['lib/ui/html/page/main.tsx'],
    format: 'iife',
    minify: true,
    banner: { js: await licenceOf('preact') },
    outfile: 'dist/report-page.js',
  }),
  build({
    ...node,
    entryPoints: ['lib/cli/main.ts'],
    splitting: true,
    outdir: 'dist/cli',
    outExtension: { '.js': '.mjs' },
  }),
  build({
    ...common,
    entryPoints: ['examples/three/main.js'],
    // A module can't be loaded from the disk.
    format: 'iife',
    minify: true,
    sourcemap: true,
    outdir: 'examples/three/build',
  }),
  build({
    ...node,
    entryPoints: ['lib/node.ts'],
    format: 'cjs',
    define: { 'import.meta.url': '__filename' },
    outfile: 'dist/node.cjs',
  }),
  // One copy, so that both kinds of module know of the same pages and browsers.
  writeFile('dist/node.mjs', "export { attach, compare, record, why } from './node.cjs'\n"),
  build({ ...node, entryPoints: ['lib/node/index.ts'], outfile: '.cache/capture.mjs' }),
])

const read = (name) => readFile(`dist/${name}`, 'utf8')
const [script, styles] = [await read('report-page.js'), await read('report-page.css')]
const scriptHash = createHash('sha256').update(script).digest('base64')
await writeFile('dist/report-page.json', JSON.stringify({ script, scriptHash, styles }))
for (const name of ['report-page.js', 'report-page.css']) await rm(`dist/${name}`)
await import('./in-browser.mjs')

// A second pass folds constants, which a user's bundler can't do once they are bundled. Inlining is
// kept simple, or it puts closures on hot paths.
const squeeze = { ecma: 2020, compress: { inline: 1, reduce_funcs: false, passes: 2 } }
for (const name of Object.keys(SCRIPTS)) {
  // A page that declares no charset would garble anything but ASCII.
  const { code } = await minify(await read(name), { ...squeeze, format: { ascii_only: true } })
  await writeFile(`dist/${name}`, code)
}
const { code, map } = await minify(await read('index.mjs'), {
  ...squeeze,
  module: true,
  mangle: false,
  format: { beautify: true, preserve_annotations: true },
  sourceMap: { content: await read('index.mjs.map'), url: 'index.mjs.map', includeSources: true },
})
await writeFile('dist/index.mjs', code)
await writeFile('dist/index.mjs.map', map)
