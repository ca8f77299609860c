// What a script's address says: the name to show for it, and whether it is a library's.

import { cleanSteps, isLocalPath } from './addresses.js'

/** The file of code that was made as the page ran, and that nobody can open. */
export const EVALUATED = '(eval)'
/** What the agent's script is called in stacks and samples. Lying in this folder, it counts as a library. */
export const AGENT_URL = 'webgl-profiler:///node_modules/webgl-profiler/agent.js'
export const SHADER_FILE = /\.(glsl|wgsl|frag|vert|fs|vs|fsh|vsh|fx|shader)$/i
const MAX_FILE_CHARACTERS = 200
const CDN =
  /^https?:\/\/((?:[\w-]+\.)*(?:unpkg\.com|jsdelivr\.net|cdnjs\.cloudflare\.com|esm\.(?:sh|run)|skypack\.dev|jspm\.(?:io|dev)|(?:ajax|maps)\.googleapis\.com|(?:cdn|preview)\.babylonjs\.com|code\.playcanvas\.com|api\.(?:tiles\.)?mapbox\.com|pixijs\.download|js\.arcgis\.com|code\.jquery\.com)|cesium\.com(?=\/downloads)|aframe\.io(?=\/releases)|threejs\.org(?=\/build))\//
/** A `src` that lies here holds all of someone's projects, and is not within one. */
const ALL_PROJECTS =
  /^(?:.*\/)?(?:(?:home|users)\/[^/]+\/|(?:root|usr|go|mnt\/\w|[a-z]:|@fs)\/)src\/|^src\//i
const LIBRARY_FOLDER =
  /(?:^|\/)(?:node_modules|bower_components|jspm_packages|web_modules|vendors?|third[-_]?party|examples\/jsm|\.yarn|\.?vite\/deps)\/|^(?:@vite\/|@react-refresh|webpack\/(?:bootstrap|runtime))/i
/** These libraries' own maps lead out of node_modules, to where their files were built. By scope. */
const STRAY_SOURCES = /* @__PURE__ */ Object.entries({
  '@babylonjs':
    /^(?:.*\/)?(?:dev|lts)\/(core|gui|loaders|materials|serializers|addons|postProcesses|proceduralTextures)\/(?:src|generated)\//,
  '@tensorflow': /^(?:.*\/)?(tfjs-(?:core|layers|converter|data|backend-\w+))\/src\//,
})
const VENDOR_CHUNK = /(?:^|\/)(?:chunk-)?vendors?(?:[-.~][^/]*)?\.m?js$/i
const LIBRARY_NAME =
  /(?:^|\/)(three|babylon(?:js)?|pixi(?:-filters)?|phaser|playcanvas|cesium|maplibre-gl|mapbox-gl|deck\.gl|luma\.gl|regl|ogl|twgl|p5|sigma|aframe|postprocessing|react(?:-dom)?|gsap|jquery|spector|webgl-(?:profiler|memory|debug|lint))(?:[-.@](?:module|core|webgpu|tsl|full|legacy|stable|master|max|dev|development|production|bundle|esm|umd|cjs|min|[rv]?\d+|x))*\.[cm]?js$/i

/**
 * The path that a user would know a script by, with no origin, parameters, keys or local folders.
 * `isLocal` says that the path is known to be a disk's.
 */
export function fileName(address: string, isLocal: boolean = false): string {
  if (/^(blob|data|wasm):/.test(address)) return `(${address.slice(0, 4)})`
  if (/^(eval|<anonymous>|pptr:.*|debugger eval code|)$/.test(address)) return EVALUATED
  const isServed = /^https?:/.test(address)
  let path = decoded(address.replace(/[?#;].*/s, '').replace(/^[\w+.-]+:\/\/[^/]*/, ''))
    .replaceAll('\\', '/')
    // Bundlers' own prefixes, such as Next.js's layer.
    .replace(/^\/(?:\([\w-]+\)\/(?=\.)|\[project\])/, '')
  const isAbsolute = /^(file:|[\\/])/.test(address) || /(^|\/)(@fs|file:|[a-z]:)\//i.test(path)
  const climbs = /(^|\/)\.\.\//.test(path)
  const isInProject = /^\/?(\.\/(?!\.)|src\/)/.test(path)
  path = path.replace(/^(?:\.{0,2}\/)+/, '')
  // webpack begins with `./` all that is within the project.
  const isOutside =
    !isServed && !isInProject && (climbs || address.startsWith('webpack:') || isLocalPath(path))
  const packagesAt = path.lastIndexOf('node_modules/')
  if (packagesAt >= 0) path = path.slice(packagesAt)
  else if (isLocal || isAbsolute || isOutside) path = withoutLocalFolders(path)
  if (path === '' || path.endsWith('/')) path += 'index.html'
  const host = packagesAt < 0 && CDN.exec(address)?.[1]
  return (host ? `${host}/${path}` : cleanSteps(path)).slice(-MAX_FILE_CHARACTERS)
}

/** Nothing says where on a disk a project begins, but for a `src` just above the file. */
function withoutLocalFolders(path: string): string {
  const below = path.replace(ALL_PROJECTS, '')
  return /\/(src\/(?:[^/]+\/)?[^/]+)$/.exec(below)?.[1] ?? baseName(path)
}

/** The path from its package's name on, without any `@`. */
export function packagePath(source: string): string | undefined {
  return /.*node_modules[\\/]@?(.*)/.exec(inItsPackage(source))?.[1]
}

/** Where a library's source would be, had its map stayed within the package. */
export function inItsPackage(source: string): string {
  const [scope, path] = STRAY_SOURCES.find(([, each]) => each.test(source)) ?? []
  return path ? source.replace(path, `node_modules/${scope}/$1/`) : source
}

/** Such as `@pixi/core`. */
export function packageOf(address: string): string | undefined {
  return /.*node_modules\/(?!\.)((?:@[^/]+\/)?[^/]+)\//.exec(address)?.[1]
}

export function isOnCdn(address: string): boolean {
  return CDN.test(address)
}

/** By where it lies, which is certain. */
export function isInLibraryFolder(address: string): boolean {
  const path = address.replace(/[?#].*/s, '').replace(/^[\w+.-]+:\/\/[^/]*\/+/, '')
  const plain = decoded(path).replaceAll('\\', '/')
  return isOnCdn(address) || LIBRARY_FOLDER.test(plain)
}

/** `three` for `three.module.js`. Users name their own files so too, though seldom outside `src`. */
export function libraryNamedBy(file: string): string | undefined {
  return /(^|\/)src\//.test(file) ? undefined : LIBRARY_NAME.exec(file)?.[1].toLowerCase()
}

/** All that can be known from an address alone. */
export function isLibraryAddress(address: string): boolean {
  const file = fileName(address)
  return isInLibraryFolder(address) || Boolean(libraryNamedBy(file)) || isNamedAsVendored(file)
}

export function isNamedAsVendored(file: string): boolean {
  return /[.-]min\.[cm]?js$/.test(file) || VENDOR_CHUNK.test(file)
}

function baseName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1)
}

function decoded(path: string): string {
  try {
    return decodeURIComponent(path)
  } catch {
    return path
  }
}
