// A thread's JavaScript profile, put together from the pieces of it that a trace holds.

import type { Protocol } from 'puppeteer-core'
import { SAMPLE_MS } from './samples.js'

export const PROFILE_CATEGORIES = ['disabled-by-default-v8.cpu_profiler', 'blink.user_timing']

interface TracedNode {
  id: number
  parent?: number
  callFrame: Partial<Protocol.Runtime.CallFrame>
}

export interface ProfileEvent {
  name: string
  pid: number
  tid: number
  id?: string
  args?: {
    data?: {
      startTime?: number
      cpuProfile?: { nodes?: TracedNode[]; samples?: number[] }
      timeDeltas?: number[]
    }
  }
}

/** Of the thread that made the `performance.mark` of that name. Thinned to the usual rate of samples. */
export function tracedProfile(
  events: ProfileEvent[],
  mark: string,
): Protocol.Profiler.Profile | undefined {
  const marked = events.find(({ name }) => name === mark)
  const head = events.findLast(
    ({ name, pid, tid }) => name === 'Profile' && pid === marked?.pid && tid === marked.tid,
  )
  if (!head) return undefined
  const nodes = new Map<number, Protocol.Profiler.ProfileNode>()
  const [samples, timeDeltas]: number[][] = [[], []]
  let [sinceKeptUs, sinceDueUs] = [0, 0]
  for (const { name, pid, id, args } of events) {
    if (name !== 'ProfileChunk' || pid !== head.pid || id !== head.id) continue
    const { cpuProfile = {}, timeDeltas: deltasUs = [] } = args!.data!
    for (const { id, parent, callFrame } of cpuProfile.nodes ?? []) {
      const {
        functionName = '',
        scriptId,
        url = '',
        lineNumber = -1,
        columnNumber = -1,
      } = callFrame
      nodes.set(id, {
        id,
        callFrame: { functionName, scriptId: String(scriptId), url, lineNumber, columnNumber },
        children: [],
      })
      nodes.get(parent!)?.children!.push(id)
    }
    cpuProfile.samples?.forEach((node, at) => {
      sinceKeptUs += deltasUs[at]
      if ((sinceDueUs += deltasUs[at]) < SAMPLE_MS * 1000) return
      samples.push(node)
      timeDeltas.push(sinceKeptUs)
      ;[sinceKeptUs, sinceDueUs] = [0, sinceDueUs % (SAMPLE_MS * 1000)]
    })
  }
  const startTime = head.args!.data!.startTime!
  const endTime = timeDeltas.reduce((atUs, deltaUs) => atUs + deltaUs, startTime)
  return nodes.size > 0
    ? { nodes: [...nodes.values()], samples, timeDeltas, startTime, endTime }
    : undefined
}
