// Answers questions about a page's code from the scripts that were read, and says what was amiss.

import {
  UNMAPPED_CODE,
  type Caller,
  type CodeFrame,
  type CodeLookup,
  type Snippet,
} from '../../model/stack.js'
import type { PageScript } from './page-script.js'
import { ShaderSearch } from './shader-search.js'
import type { SourceFile } from './source-file.js'

const MAX_NOTES = 3
const WEBPACK_LINES =
  "Lines may be a little off, since webpack's `eval` mode has no source maps. Set `devtool: 'eval-source-map'` for exact ones."

export function lookupIn(scripts: PageScript[], shaderFiles: SourceFile[]): CodeLookup {
  const frames = new Map<string, [CodeFrame, note?: string]>()
  const notes = new Set<string>()
  const snippets = new Map<string, CodeFrame | undefined>()
  let ownFiles: SourceFile[] | undefined
  const filesOfApp = () => (ownFiles ??= scripts.flatMap((each) => each.ownFiles()))
  let search: ShaderSearch | undefined
  const shaders = () => (search ??= new ShaderSearch([...shaderFiles, ...filesOfApp()]))

  function findFrame(caller: Caller): [CodeFrame, note?: string] {
    const script = scripts.find((each) => each.holds(caller))
    if (!script) return [UNMAPPED_CODE.frameOf(caller)]
    try {
      const frame = script.frameOf(caller)
      return [frame, noteOn(script, frame)]
    } catch {
      // Mappings are decoded only when first used.
      return [UNMAPPED_CODE.frameOf(caller), unreadMap(script, 'it is not a source map')]
    }
  }

  function onlyFrameOf(snippet: Snippet): CodeFrame | undefined {
    try {
      const found = scripts.flatMap((script) => script.framesOf(snippet))
      return found.length === 1 ? found[0] : undefined
    } catch {
      // As above.
      return undefined
    }
  }

  return {
    frameOf(caller, isUnnoted) {
      const key = JSON.stringify(caller)
      if (!frames.has(key)) frames.set(key, findFrame(caller))
      const [frame, note] = frames.get(key)!
      if (note && !isUnnoted) notes.add(note)
      return frame
    },
    findShader: (sources, all) => shaders().find(sources, all),
    findShaderLines: (source) => shaders().lines.find(source),
    findSnippet(snippet) {
      if (!snippets.has(snippet.text)) snippets.set(snippet.text, onlyFrameOf(snippet))
      return snippets.get(snippet.text)
    },
    makingAt: (line) =>
      filesOfApp()
        .flatMap((file) => (file.name === line.file && file.makingAt(line)) || [])
        .at(0),
    notes: () => [...notes].slice(0, MAX_NOTES),
  }
}

function noteOn(script: PageScript, frame: CodeFrame): string | undefined {
  if (frame.isLibrary || script.isMapped) return undefined
  if (script.mapFault) return unreadMap(script, script.mapFault)
  if (script.isWebpackModule) return WEBPACK_LINES
  if (!script.isMinified) return undefined
  return `${script.name} is minified. Build with source maps to see your own files, lines and function names.`
}

function unreadMap({ name }: PageScript, cause: string): string {
  return `The source map of ${name} was not used (${cause}), so its lines are those of the built file.`
}
