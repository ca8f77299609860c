// One script's source map: from a place in the script to the user's file, line and function.

import {
  AnyMap,
  decodedMappings,
  traceSegment,
  type SourceMapSegment,
  type TraceMap,
} from '@jridgewell/trace-mapping'
import { isLocalPath } from '../../model/addresses.js'
import {
  fileName,
  inItsPackage,
  isInLibraryFolder,
  isNamedAsVendored,
  libraryNamedBy,
  packageOf,
  packagePath,
} from '../../model/code-files.js'
import type { Position } from './script-text.js'
import { SourceFile } from './source-file.js'

/** A user's own `three.js` or `regl.js` is far shorter than the library. */
const LIBRARY_CHARACTERS = 40_000

export interface Original extends Position {
  file: SourceFile
  /** What the identifier that begins just there was called. */
  name: string | undefined
}

/** The library that a file seems to be, by its name and its length. */
export function libraryByName(file: string, text: string | null): string | undefined {
  return text === null || text.length > LIBRARY_CHARACTERS ? libraryNamedBy(file) : undefined
}

export class SourceMap {
  readonly files: SourceFile[]
  readonly #map: TraceMap

  /**
   * Throws if it is no map. `isLibrary` says that its script is a library's, whatever it holds, and
   * `namesake` which library it is named for.
   */
  constructor(json: string, mapUrl: string, isLibrary: boolean, namesake?: string) {
    // A map may open with a line that keeps it from being run as a script.
    const parsed = JSON.parse(json.replace(/^\uFEFF?(\)\]\}'.*)?/, ''))
    if (typeof parsed.mappings !== 'string' && !Array.isArray(parsed.sections)) {
      throw new Error('it has no mappings')
    }
    // With no address of its own, so that sources stay as they were written.
    this.#map = new AnyMap(parsed)
    // An app's bundle may be named for its engine, but then it has that among its packages.
    if (namesake && !hasPackage(this.#map, namesake)) isLibrary = true
    const ignored = new Set(this.#map.ignoreList)
    const packageRoots = new Set(
      this.#map.resolvedSources.map((source) => /^((?:\.\.\/)+)node_modules\//.exec(source)?.[1]),
    )
    this.files = this.#map.resolvedSources.map((resolved, index) => {
      // Resolving drops the `./` by which webpack says that a path is within the project.
      const written = this.#map.sources[index]
      const source = written?.startsWith('webpack:') ? written : resolved
      const content = this.#map.sourcesContent?.[index]
      const text = typeof content === 'string' ? content : null
      const { address, isLocal } = locate(inItsPackage(source), mapUrl, packageRoots)
      const name = fileName(address, isLocal)
      const isTheirs =
        isLibrary ||
        ignored.has(index) ||
        isInLibraryFolder(address) ||
        libraryByName(name, text) !== undefined ||
        (isNamedAsVendored(name) && !/(^|\/)src\//.test(name))
      // A library's own map names its files as if they were the app's.
      const library = isLibrary && !packageOf(name) && (packageOf(mapUrl) ?? namesake)
      return new SourceFile(library ? `${library}/${name}` : name, text, isTheirs)
    })
  }

  /** `position` is within the script. Undefined for code that the bundler added. */
  originalOf({ line, column }: Position): Original | undefined {
    const segment: Readonly<SourceMapSegment> | null | undefined =
      traceSegment(this.#map, line - 1, column - 1) ??
      // A map of whole lines may begin each after its indent.
      decodedMappings(this.#map)[line - 1]?.[0]
    if (!segment || segment.length === 1) return undefined
    const [generatedColumn, source, originalLine, originalColumn, nameIndex] = segment
    const file = this.files[source]
    if (!file || originalLine < 0 || originalColumn < 0) return undefined
    const name = generatedColumn === column - 1 ? this.#map.names[nameIndex ?? -1] : undefined
    return {
      file,
      line: originalLine + 1,
      column: originalColumn + 1,
      name: typeof name === 'string' ? name : undefined,
    }
  }
}

/** By its size, since a library's own build has small packages of its family, such as `@pixi/colord`. */
function hasPackage({ resolvedSources, sourcesContent }: TraceMap, library: string): boolean {
  let characters = 0
  resolvedSources.forEach((source, index) => {
    if (packagePath(source)?.startsWith(library))
      characters += sourcesContent?.[index]?.length ?? Infinity
  })
  return characters > LIBRARY_CHARACTERS
}

/** Where a source is, and whether that is on the disk of whoever built it. */
function locate(
  source: string,
  mapUrl: string,
  packageRoots: Set<string | undefined>,
): { address: string; isLocal: boolean } {
  const path = source.replaceAll('\\', '/')
  const isRelative = !/^(\/|[\w+.-]+:)/.test(path)
  if (!isRelative || !/^(https?|file):/.test(mapUrl) || !URL.canParse(path, mapUrl)) {
    return { address: path, isLocal: false }
  }
  const [climb] = /^(\.\.\/)*/.exec(path)!
  const levelsAboveSite = climb.length / 3 - (new URL(mapUrl).pathname.split('/').length - 2)
  const below = path.slice(climb.length)
  // Above the site, only `src` and the folder that has the packages are known to be the project's.
  const isInProject = (levelsAboveSite <= 2 && below.startsWith('src/')) || packageRoots.has(climb)
  const isLocal =
    (levelsAboveSite > 0 && !isInProject) ||
    /^(home|Users)\/[^/]+\/.+\//.test(below) ||
    (levelsAboveSite >= 0 && climb !== '' && isLocalPath(below))
  return { address: new URL(path, mapUrl).href, isLocal }
}
