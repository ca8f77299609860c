// Turns the scenes of spec/engines and spec/libraries into pages, for tests and benchmarks.
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  writeFileSync,
} from 'node:fs'
import { dirname, join } from 'node:path'
import { buildSync } from 'esbuild'
import { fingerprint, readStamp } from '../../scripts/fingerprint.mjs'

export const ENGINE_FOLDER = 'spec/engines/build'
/** What every bundle depends on. The lock file stands for all of node_modules. */
const COMMON_SOURCES = ['package-lock.json', 'spec/support/engine-pages.mjs']

const DEVELOPMENT = { jsxDev: true, define: { 'process.env.NODE_ENV': '"development"' } }

/**
 * Bundles and minifies scenes, as their users would, each with a page of its name. A scene is
 * bundled again only when its sources change. Test files may call this at the same time.
 */
export function buildEnginePages(root, names, folder = 'spec/engines') {
  mkdirSync(join(root, folder, 'build'), { recursive: true })
  for (const name of names) {
    const stampPath = join(root, folder, 'build', `${name}.stamp.json`)
    const stamp = JSON.parse(readStamp(stampPath))
    if (stamp && stamp.hash === fingerprint(root, stamp.sources)) continue
    const sources = [...COMMON_SOURCES, ...buildPage(root, name, folder)]
    writeWhole(stampPath, JSON.stringify({ sources, hash: fingerprint(root, sources) }))
  }
}

/** Returns the project's own files that went into it. */
function buildPage(root, name, folder) {
  const extension = existsSync(join(root, folder, `${name}.jsx`)) ? 'jsx' : 'js'
  const entryPoints = { [name]: `${folder}/${name}.${extension}` }
  if (name.includes('maplibre'))
    entryPoints['maplibre-worker'] = 'maplibre-gl/dist/maplibre-gl-worker.mjs'
  const { outputFiles, metafile } = buildSync({
    absWorkingDir: root,
    entryPoints,
    outdir: `${folder}/build`,
    bundle: true,
    splitting: true,
    minify: true,
    sourcemap: true,
    jsx: 'automatic',
    ...(name.endsWith('-dev') && DEVELOPMENT),
    // Ours would make JSX Preact's.
    tsconfigRaw: {},
    loader: { '.glsl': 'text', '.png': 'file', '.gltf': 'file', '.tileset': 'file' },
    assetNames: '[name]',
    format: 'esm',
    external: ['node:*'],
    logLevel: 'error',
    write: false,
    metafile: true,
  })
  for (const { path, contents } of outputFiles) writeWhole(path, contents)
  if (name.startsWith('cesium')) copyCesiumFiles(root, join(root, folder, 'build', 'cesium'))
  if (name === 'three-basis') copyTranscoder(root, join(root, folder, 'build', 'basis'))
  const page = `<!doctype html><link rel="icon" href="data:,"><canvas width="480" height="270"></canvas><script type="module" src="${name}.js"></script>`
  writeWhole(join(root, folder, 'build', `${name}.html`), page)
  return Object.keys(metafile.inputs).filter((path) => !path.includes('node_modules/'))
}

/** node_modules may be a link out of the project, which the server doesn't follow. */
function copyTranscoder(root, target) {
  const source = join(root, 'node_modules/three/examples/jsm/libs/basis')
  mkdirSync(target, { recursive: true })
  for (const file of ['basis_transcoder.js', 'basis_transcoder.wasm'])
    writeWhole(join(target, file), readFileSync(join(source, file)))
}

/** What CesiumJS fetches as it runs. */
function copyCesiumFiles(root, target) {
  const engine = join(root, 'node_modules/@cesium/engine')
  const inFolder = (from, folder) =>
    readdirSync(join(engine, from, folder)).map((file) => [from, join(folder, file)])
  for (const [from, file] of [
    ...inFolder('Build', 'Workers'),
    ...inFolder('Source', 'Assets/IAU2006_XYS'),
    ...inFolder('Source', 'Assets/Textures/SkyBox'),
    ['Source', 'Assets/Textures/moonSmall.jpg'],
    ['Source', 'Assets/Images/ion-credit.png'],
    ['Source', 'Assets/approximateTerrainHeights.json'],
  ]) {
    mkdirSync(dirname(join(target, file)), { recursive: true })
    writeWhole(join(target, file), readFileSync(join(engine, from, file)))
  }
}

/** Another test's browser may be reading the file. */
function writeWhole(path, contents) {
  writeFileSync(`${path}.${process.pid}`, contents)
  renameSync(`${path}.${process.pid}`, path)
}
