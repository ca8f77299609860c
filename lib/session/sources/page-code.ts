// Reads a page's scripts and source maps, once its recording is over.

import { isInLibraryFolder } from '../../model/code-files.js'
import { UNMAPPED_CODE, type Caller, type CodeLookup } from '../../model/stack.js'
import type { ProtocolSession, Realm } from '../driver.js'
import { waitAtMost } from '../wait-at-most.js'
import { lookupIn } from './lookup.js'
import { PageScript, type ParsedScript } from './page-script.js'
import { Resources } from './resources.js'
import { loadShaderFiles } from './shader-files.js'
import type { SourceFile } from './source-file.js'

export const MAX_READING_MS = 10_000
/** Beside those on a stack. They are read only for their shaders. */
const MAX_OTHER_SCRIPTS = 2000
const LOADS_AT_ONCE = 32
const NOT_READ = "The page's scripts could not be read, so stacks go through no source map."

/** Frames of one process share a debugger, so they take turns with it. */
const turns = new WeakMap<ProtocolSession, Promise<unknown>>()
/** What a session's earlier contexts have read. */
const loaded = new WeakMap<ProtocolSession, Map<string, PageScript>>()

/** Filled in as it comes, so that all that came in time is used. */
interface Found {
  scripts: PageScript[] | null
  shaderFiles: SourceFile[]
}

/** Ready to be asked about `callers`, and about any shader. It never rejects. */
export async function readPageCode(
  realm: Realm,
  callers: Caller[],
  limitMs: number = MAX_READING_MS,
): Promise<CodeLookup> {
  const session = realm.session()
  const found: Found = { scripts: null, shaderFiles: [] }
  const timeUp = new AbortController()
  const isMyTurn = turns.get(session) ?? Promise.resolve()
  const reading = isMyTurn.then(() => read(realm, callers, found, timeUp.signal))
  const turn = waitAtMost(limitMs, reading).then(() => {
    timeUp.abort()
    // Not awaited, since a blocked page would never answer. Commands keep their order.
    session.send('Debugger.disable').catch(ignore)
  })
  turns.set(session, turn)
  await turn
  if (!found.scripts) return { ...UNMAPPED_CODE, notes: () => [NOT_READ] }
  return lookupIn(found.scripts, found.shaderFiles)
}

async function read(
  realm: Realm,
  callers: Caller[],
  found: Found,
  signal: AbortSignal,
): Promise<void> {
  signal.throwIfAborted()
  const session = realm.session()
  const known = loaded.get(session) ?? new Map<string, PageScript>()
  loaded.set(session, known)
  const keyOf = ({ scriptId, hash }: ParsedScript) => `${scriptId} ${hash}`
  const all = (await listScripts(session)).map(
    (parsed) => known.get(keyOf(parsed)) ?? new PageScript(parsed),
  )
  const scripts = (found.scripts = worthReading(all, callers))
  const resources = new Resources(realm, signal)
  const queue = scripts.filter(({ parsed }) => !known.has(keyOf(parsed))).values()
  const loading = Array.from({ length: LOADS_AT_ONCE }, async () => {
    for (const script of queue) {
      if (signal.aborted) return
      // Beforehand, so that a map that never comes is waited for only once.
      known.set(keyOf(script.parsed), script)
      await script.load(session, resources, realm.url())
    }
  })
  const frameId = scripts[0]?.frameId
  const shaders = loadShaderFiles(realm, resources, frameId, (file) => found.shaderFiles.push(file))
  await Promise.allSettled([...loading, shaders])
}

/** Newest first. The debugger tells of them all as it is turned on, and is left on. */
async function listScripts(session: ProtocolSession): Promise<ParsedScript[]> {
  const scripts: ParsedScript[] = []
  const onScript = (script: ParsedScript) => void scripts.push(script)
  session.on('Debugger.scriptParsed', onScript)
  try {
    await Promise.all([
      session.send('Debugger.disable'),
      // First, so that no `debugger` statement of the page's can stop it.
      session.send('Debugger.setSkipAllPauses', { skip: true }).catch(ignore),
      session.send('Debugger.enable'),
    ])
  } finally {
    session.off('Debugger.scriptParsed', onScript)
  }
  return scripts.sort((a, b) => Number(b.scriptId) - Number(a.scriptId))
}

/** Those on a stack, and then the user's others in the same documents. */
function worthReading(all: PageScript[], callers: Caller[]): PageScript[] {
  const distinct = new Map(callers.map((caller) => [JSON.stringify(caller), caller])).values()
  const onStack = new Set([...distinct].flatMap((at) => all.find((each) => each.holds(at)) ?? []))
  const documents = new Set([...onStack].map(({ parsed }) => parsed.executionContextId))
  const others = all.filter((script) => {
    const { url, executionContextId, sourceMapURL } = script.parsed
    const hasSource = !script.name.startsWith('(') || Boolean(sourceMapURL)
    const isOwn = hasSource && documents.has(executionContextId) && !isInLibraryFolder(url)
    return isOwn && !onStack.has(script)
  })
  return [...onStack, ...others.slice(0, MAX_OTHER_SCRIPTS)]
}

/** A frame or worker may go away at any moment. */
function ignore(): void {}
