// The browser's JavaScript profile, as a tree of the page's functions and the times at which each ran.

import type { Protocol } from 'puppeteer-core'
import { AGENT_URL } from '../../model/code-files.js'
import type { Caller } from '../../model/stack.js'

/** Each sample wakes the thread, even an idle one. This still times a 50 ms stall to a tenth. */
export const SAMPLE_MS = 4
/** The start of a collection, and parts of it, are sampled as the browser's own work. */
const MAX_GARBAGE_LEAD_MS = 50

/** Calls that the agent doesn't wrap, and that wait only when the GPU's process has fallen behind. */
const GRAPHICS_CALL =
  /^(uniform|bind[A-Z]|vertexAttrib|(en|dis)able|blend|depth|stencil|viewport$|scissor$|activeTexture|tex[A-Z]|pixelStore|cullFace|frontFace|colorMask|clear(Color|Depth|Stencil)|flush$|set(BindGroup|VertexBuffer|IndexBuffer)$|draw(Indexed)?$)/

/** One function, as called along one path. */
export interface CallNode {
  parent: CallNode | null
  name: string
  /** Null for a function of the browser's. */
  caller: Caller | null
  /** It is the callback of a timer or an animation frame. */
  isCallback: boolean
}

export interface Sample {
  /** On the page's clock. It stands for the time until the next. */
  atMs: number
  ms: number
  /** `graphics` is time in WebGL, WebGPU and the agent. `browser` is layout, parsing and the like. */
  kind: 'script' | 'graphics' | 'garbage' | 'browser' | 'idle'
  /** The innermost function. For garbage, the one that was running when it began to be collected. */
  node: CallNode | null
}

export interface Samples {
  /** In order. */
  all: Sample[]
  /** One for each function. */
  callers: Caller[]
  /** The address of each script that was sampled, by its id. */
  urls: Map<string, string>
}

const KINDS: Record<string, Sample['kind']> = {
  '(root)': 'idle',
  '(idle)': 'idle',
  '(program)': 'browser',
  '(garbage collector)': 'garbage',
}

export function readSamples(profile: Protocol.Profiler.Profile, originMs: number): Samples {
  const urls = urlsIn(profile.nodes)
  const { found, callers } = readTree(profile.nodes, urls)
  const { samples = [], timeDeltas = [] } = profile
  let atMs = profile.startTime / 1000 - originMs
  const all = samples
    .map((id, index): Sample => ({
      atMs: (atMs += timeDeltas[index] / 1000),
      ms: 0,
      ...found.get(id)!,
    }))
    .sort((a, b) => a.atMs - b.atMs)
  let running: Sample | undefined
  all.forEach((sample, index) => {
    sample.ms = (all[index + 1] ?? sample).atMs - sample.atMs
    const isUnbroken = running && sample.atMs - running.atMs - running.ms < MAX_GARBAGE_LEAD_MS
    if (sample.kind === 'garbage' && isUnbroken) sample.node = running!.node
    if (sample.kind !== 'browser') running = sample
  })
  return { all, callers, urls }
}

/** What the page's script allocated, and was still live at the end. */
export interface Allocations {
  sites: { node: CallNode; bytes: number }[]
  callers: Caller[]
}

/** This profile has no `sourceURL` at all. Unless `urls` tell which script is the agent, any such one may be. */
export function readAllocations(
  { head }: Protocol.HeapProfiler.SamplingHeapProfile,
  urls: Samples['urls'],
): Allocations {
  const nodes = [head]
  for (const { children } of nodes) nodes.push(...children)
  const isAgentKnown = [...urls.values()].includes(AGENT_URL)
  const unnamed = nodes.filter(
    ({ callFrame: { url, lineNumber } }) => !url && lineNumber >= 0 && !isAgentKnown,
  )
  const { found, callers } = readTree(
    nodes.map(({ id, callFrame, children }) => ({
      id,
      callFrame,
      children: children.map((child) => child.id),
    })),
    new Map([
      ...unnamed.map(({ callFrame }): [string, string] => [callFrame.scriptId, AGENT_URL]),
      ...urls,
    ]),
  )
  const sites = nodes.flatMap(({ id, selfSize }) => {
    const { kind, node } = found.get(id)!
    return kind === 'script' && node && selfSize > 0 ? { node, bytes: selfSize } : []
  })
  return { sites, callers }
}

/** An inlined function lacks its script's `sourceURL`. */
function urlsIn(nodes: Protocol.Profiler.ProfileNode[]): Samples['urls'] {
  return new Map(
    nodes.flatMap(({ callFrame: { scriptId, url } }) => (url ? [[scriptId, url]] : [])),
  )
}

/** The agent's wrappers are left out, so what they call hangs from what called them. */
function readTree(nodes: Protocol.Profiler.ProfileNode[], urls: Samples['urls']) {
  const byId = new Map(nodes.map((node) => [node.id, node]))
  const found = new Map<number, Pick<Sample, 'kind' | 'node'>>()
  const callers = new Map<string, Caller>()
  const children = new Map<CallNode | null, Map<string, CallNode>>()

  function childOf(
    parent: CallNode | null,
    callFrame: Protocol.Runtime.CallFrame,
    isCallback: boolean,
  ): CallNode {
    const { functionName: name, scriptId, lineNumber, columnNumber } = callFrame
    const key = `${name} ${scriptId}:${lineNumber}:${columnNumber}`
    if (lineNumber >= 0 && !callers.has(key)) callers.set(key, callerOf(callFrame))
    const siblings = children.get(parent) ?? new Map<string, CallNode>()
    children.set(parent, siblings)
    if (!siblings.has(key))
      siblings.set(key, { parent, name, caller: callers.get(key) ?? null, isCallback })
    return siblings.get(key)!
  }

  const queue = [{ id: nodes[0].id, parent: null as CallNode | null, isUnderAgent: false }]
  for (const { id, parent, isUnderAgent } of queue) {
    const { callFrame: given, children: childIds = [] } = byId.get(id)!
    const callFrame = { ...given, url: given.url || (urls.get(given.scriptId) ?? '') }
    const { functionName, url, lineNumber } = callFrame
    const isNative = lineNumber < 0
    const isAgent = url === AGENT_URL
    const special = isNative && Object.hasOwn(KINDS, functionName) && KINDS[functionName]
    const isGraphics = isAgent || (isNative && (isUnderAgent || GRAPHICS_CALL.test(functionName)))
    const node = special || isAgent ? parent : childOf(parent, callFrame, isUnderAgent && !parent)
    found.set(id, { kind: special || (isGraphics ? 'graphics' : 'script'), node })
    for (const child of childIds) {
      queue.push({ id: child, parent: node, isUnderAgent: isAgent || (isNative && isUnderAgent) })
    }
  }
  return { found, callers: [...callers.values()] }
}

function callerOf({
  functionName,
  url,
  lineNumber,
  columnNumber,
}: Protocol.Runtime.CallFrame): Caller {
  const position = { line: lineNumber + 1, column: columnNumber + 1 }
  const isWasm = /^wasm:|\.wasm(\?|$)/.test(url)
  return {
    // Scripts with no address can't be distinguished.
    script: url ? { url } : { scriptHash: 'unknown' },
    ...position,
    isWasm,
    functionName: functionName || null,
    functionStart: position,
    isFunctionHead: true,
  }
}
