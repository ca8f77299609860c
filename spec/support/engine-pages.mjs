import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { buildSync } from 'esbuild'

export const ENGINE_FOLDER = 'spec/engines/build'

/** Bundles and minifies scenes of spec/engines, as their users would, each with a page of its name. */
export function buildEnginePages(root, names) {
  const outdir = join(root, ENGINE_FOLDER)
  mkdirSync(outdir, { recursive: true })
  const entryPoints = Object.fromEntries(names.map((name) => [name, `spec/engines/${name}.js`]))
  if (names.includes('maplibre'))
    entryPoints['maplibre-worker'] = 'maplibre-gl/dist/maplibre-gl-worker.mjs'
  buildSync({
    absWorkingDir: root,
    entryPoints,
    outdir,
    bundle: true,
    splitting: true,
    minify: true,
    format: 'esm',
    external: ['node:*'],
    logLevel: 'error',
  })
  for (const name of names) {
    const page = `<!doctype html><link rel="icon" href="data:,"><canvas width="480" height="270"></canvas><script type="module" src="${name}.js"></script>`
    writeFileSync(join(outdir, `${name}.html`), page)
  }
}
