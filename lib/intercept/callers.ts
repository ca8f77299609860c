// Where the running call came from, as V8 tells it. Other engines give an empty list.

import type { Caller } from '../model/stack.js'

/** The part of V8's `CallSite` that is used. */
interface CallSite {
  getScriptNameOrSourceURL(): string | null | undefined
  getScriptHash(): string
  getFunctionName(): string | null
  getLineNumber(): number | null
  getColumnNumber(): number | null
}

/** Innermost first. Built-in functions are left out, as are the agent's. */
export function findCallers(maxDepth: number): Caller[] {
  const settings = {
    stackTraceLimit: maxDepth,
    prepareStackTrace: (_: Error, sites: CallSite[]) => sites,
  }
  const theirs = Object.getOwnPropertyDescriptors(Error)
  for (const [name, value] of Object.entries(settings)) {
    Reflect.defineProperty(Error, name, { value, writable: true, configurable: true })
  }
  const sites: unknown = new Error().stack
  for (const name of Object.keys(settings)) {
    if (name in theirs) Reflect.defineProperty(Error, name, theirs[name])
    else Reflect.deleteProperty(Error, name)
  }
  if (!Array.isArray(sites)) return []
  const ourHash = (sites[0] as CallSite | undefined)?.getScriptHash()
  return sites.flatMap((site: CallSite) => {
    const [url, line, column] = [
      site.getScriptNameOrSourceURL(),
      site.getLineNumber(),
      site.getColumnNumber(),
    ]
    const isWasm = String(site).includes('wasm-function[')
    if (!line || !column) return []
    // Evaluated scripts have no address, or all have the same one.
    const script =
      isWasm || /^(https?|blob|file):/.test(url ?? '')
        ? { url: url ?? '' }
        : { scriptHash: site.getScriptHash() }
    if (script.scriptHash === ourHash) return []
    return { script, line, column, isWasm, functionName: site.getFunctionName() }
  })
}
