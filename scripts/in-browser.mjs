// Builds what profiles with no Node: the extension, and the overlay's add-on. Both hold the built
// agent and report page.
import { readFile, writeFile } from 'node:fs/promises'
import { build } from 'esbuild'
import './extension.mjs'

const read = (name) => readFile(`dist/${name}`, 'utf8')
const common = {
  bundle: true,
  target: 'es2022',
  logLevel: 'warning',
  format: 'iife',
  // Some functions are sent to the page as text, where a helper of the bundle's would be missing.
  minifyWhitespace: true,
  minifyIdentifiers: true,
  metafile: true,
  define: {
    AGENT_SOURCE: JSON.stringify(await read('agent.js')),
    BUILT_PAGE: await read('report-page.json'),
  },
}
const results = await Promise.all([
  build({
    ...common,
    entryPoints: ['lib/add-on/main.ts'],
    outfile: 'dist/webgl-profiler.fixes.js',
  }),
  build({
    ...common,
    entryPoints: {
      worker: 'lib/extension/worker.ts',
      recorder: 'lib/extension/recorder/main.ts',
      panel: 'lib/extension/panel/main.tsx',
      report: 'lib/extension/report.tsx',
    },
    outdir: 'dist/extension',
  }),
])

const inputs = results.flatMap(({ metafile }) => Object.keys(metafile.inputs))
const folders = new Set(
  inputs.flatMap((path) => path.match(/.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []),
)
const notices = [...folders].sort().map(async (folder) => {
  const { name, license } = JSON.parse(await readFile(`${folder}/package.json`, 'utf8'))
  const text = await readFile(`${folder}/LICENSE`, 'utf8').catch(() => '')
  return `${name}${license ? `, under the ${license} licence` : ''}\n${text}`
})
await writeFile(
  'dist/extension/NOTICE.txt',
  `The extension and webgl-profiler.fixes.js include these packages.\n\n${(await Promise.all(notices)).join('\n')}`,
)
