// One script of the page: its text and its map, and what they make of a frame in it.

import type { Protocol } from 'puppeteer-core'
import { fileName, isInLibraryFolder, isNamedAsVendored, isOnCdn } from '../../model/code-files.js'
import {
  UNMAPPED_CODE,
  writtenName,
  type Caller,
  type CodeFrame,
  type Snippet,
} from '../../model/stack.js'
import type { ProtocolSession } from '../driver.js'
import { Unreadable, type Resources } from './resources.js'
import { isMinified, LineIndex, type Position } from './script-text.js'
import { SourceFile } from './source-file.js'
import { libraryByName, SourceMap, type Original } from './source-map.js'

export type ParsedScript = Protocol.Debugger.ScriptParsedEvent

/** A longer script with no map is taken for a bundle, in which libraries' shaders lie too. */
const MAX_HANDWRITTEN_CHARACTERS = 300_000
/** What webpack puts above a module's own first line. */
const WEBPACK_HEADER =
  /^\{?(?:(?:__webpack_require__\.[ra]\(|\/\* harmony (?:import|export|reexport)\b|var __webpack_async_dependencies__|\(?\[?\w+__WEBPACK_IMPORTED_MODULE_\w+.*__webpack_async_dependencies__).*\n)*/

export class PageScript {
  readonly parsed: ParsedScript
  readonly name: string
  /** Why a map that it names is not used. */
  mapFault: string | undefined
  isMinified = false
  #text: string | null = null
  #map: SourceMap | undefined
  #lines: LineIndex | undefined
  #addedLines = 0

  constructor(parsed: ParsedScript) {
    this.parsed = parsed
    this.name = fileName(parsed.url)
    if (this.#hasUsefulMap()) this.mapFault = 'it took too long'
  }

  get frameId(): string | undefined {
    return this.parsed.executionContextAuxData?.frameId
  }

  get isMapped(): boolean {
    return this.#map !== undefined
  }

  /** Evaluated by webpack's default development mode, which has names of files but no maps. */
  get isWebpackModule(): boolean {
    return !this.isMapped && /^webpack(-internal)?:/.test(this.parsed.url)
  }

  /** Whether the engine's frame at this place is in it. Inline scripts share their document's address. */
  holds({ script, line, column, isWasm }: Caller): boolean {
    const { url, hash, startLine, startColumn, endLine, endColumn } = this.parsed
    if ('scriptHash' in script) return script.scriptHash === hash
    if (script.url !== url) return false
    if (isWasm || this.parsed.hasSourceURL) return true
    const isFromStart = (line - 1 - startLine || column - 1 - startColumn) >= 0
    return isFromStart && (line - 1 - endLine || column - 1 - endColumn) <= 0
  }

  /** It never rejects. `pageUrl` is what an evaluated script's map is relative to. */
  async load(session: ProtocolSession, resources: Resources, pageUrl: string): Promise<void> {
    await this.#loadText(session, resources).catch(() => {})
    if (!this.#hasUsefulMap()) return
    const { url, sourceMapURL = '' } = this.parsed
    let json: string | undefined
    try {
      const base = /^(https?|file):/.test(url) ? url : pageUrl.replace(/^blob:/, '')
      const isInline = sourceMapURL.startsWith('data:')
      const mapUrl = isInline ? sourceMapURL : new URL(sourceMapURL, base).href
      json = await resources.load(mapUrl, this.frameId)
      const namesake = libraryByName(this.name, this.#text)
      this.#map = new SourceMap(json, isInline ? base : mapUrl, isInLibraryFolder(url), namesake)
      this.mapFault = undefined
    } catch (error) {
      if (error instanceof Unreadable) this.mapFault = error.message
      else if (json !== undefined) this.mapFault = 'it is not a source map'
      else if ((error as Error).name !== 'AbortError') this.mapFault = 'it could not be loaded'
    }
  }

  frameOf(caller: Caller): CodeFrame {
    const original = this.#map?.originalOf(this.#within(caller))
    if (original) {
      const { file, line, column } = original
      const name = this.#originalName(caller, original)
      const { isWasm } = caller
      return { file: file.name, line, column, function: name, isLibrary: file.isLibrary, isWasm }
    }
    const frame = UNMAPPED_CODE.frameOf(caller)
    if (this.#text === null) return frame
    return {
      ...frame,
      line: Math.max(1, frame.line - this.#addedLines),
      function: writtenName(caller, this.isMinified),
      // What a map leaves out is the bundler's own.
      isLibrary: this.isMapped || this.#isLibrary(),
      isInBundle: this.#isBundle(),
    }
  }

  /** The first two places that have it. */
  framesOf({ text, isPattern, isFunctionHead }: Snippet): CodeFrame[] {
    const pattern = new RegExp(isPattern ? text : text.replace(/[^\w\s]/g, '\\$&'), 'g')
    const [first, second] = this.#text?.matchAll(pattern) ?? []
    const start = this.#start()
    return [first, second]
      .flatMap((match) => match?.index ?? [])
      .map((offset) => {
        const { line, column } = (this.#lines ??= new LineIndex(this.#text!)).positionOf(offset)
        return this.frameOf({
          script: { url: this.parsed.url },
          line: line + start.line - 1,
          column: line === 1 ? column + start.column - 1 : column,
          isWasm: false,
          functionName: null,
          isFunctionHead,
        })
      })
  }

  /** Those in which the user may have written a shader. */
  ownFiles(): SourceFile[] {
    const mapped = this.#map?.files.filter(({ isLibrary }) => !isLibrary)
    if (mapped) return mapped
    const text = this.#text
    if (text === null || this.#isBundle() || this.#isLibrary() || this.name.startsWith('('))
      return []
    const { line, column } = this.#start()
    return [new SourceFile(this.name, text, false, { line: line - this.#addedLines, column })]
  }

  #isBundle(): boolean {
    return this.isMinified || this.#text!.length > MAX_HANDWRITTEN_CHARACTERS
  }

  #isLibrary(): boolean {
    const { name } = this
    return (
      isInLibraryFolder(this.parsed.url) ||
      isNamedAsVendored(name) ||
      libraryByName(name, this.#text) !== undefined
    )
  }

  /** A CDN's map would only put other names to frames that are left out. */
  #hasUsefulMap(): boolean {
    return Boolean(this.parsed.sourceMapURL) && !isOnCdn(this.parsed.url)
  }

  async #loadText(session: ProtocolSession, resources: Resources): Promise<void> {
    const { scriptId, scriptLanguage, length = 0, url } = this.parsed
    if (scriptLanguage === 'WebAssembly' || isInLibraryFolder(url)) return
    resources.spend(length)
    const { scriptSource } = await session.send('Debugger.getScriptSource', { scriptId })
    this.#text = scriptSource
    this.isMinified = isMinified(scriptSource.replace(/\/\/# sourceMappingURL=data:.*/, ''))
    if (this.isWebpackModule) {
      this.#addedLines = WEBPACK_HEADER.exec(scriptSource)![0].split('\n').length - 1
    }
  }

  /** Frames of an inline script count from the top of its document, unless it has named itself. */
  #start(): Position {
    const { startLine, startColumn, hasSourceURL, scriptLanguage } = this.parsed
    if (hasSourceURL || scriptLanguage === 'WebAssembly') return { line: 1, column: 1 }
    return { line: startLine + 1, column: startColumn + 1 }
  }

  #within({ line, column }: Position): Position {
    const start = this.#start()
    return {
      line: line - start.line + 1,
      column: line === start.line ? column - start.column + 1 : column,
    }
  }

  #originalName(caller: Caller, original: Original): string | null {
    const { file } = original
    const isScript = !caller.isWasm && /\.([cm]?[jt]sx?|vue|svelte|astro|html)$/.test(file.name)
    const start = caller.functionStart && this.#within(caller.functionStart)
    const written = !isScript
      ? undefined
      : caller.isFunctionHead
        ? file.functionFrom(original)
        : file.functionAt(original)
    if (written !== undefined) return written
    return (start && this.#nameInMap(start)) ?? writtenName(caller, this.isMinified)
  }

  /** For a map without its sources' text, which may still name the identifier after `function`. */
  #nameInMap({ line, column }: Position): string | undefined {
    const head = this.#text?.split('\n', line)[line - 1]?.slice(column - 1, column + 40) ?? ''
    const keyword = /^(async )?function[ *]+(?=[\w$])/.exec(head)?.[0]
    return keyword && this.#map!.originalOf({ line, column: column + keyword.length })?.name
  }
}
