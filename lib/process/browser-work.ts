// Adds up the browser's own work on a page, from its trace.

import type { Caller } from '../model/stack.js'
import { sum } from '../model/statistics.js'
import { BROWSER_TASKS, type BrowserTask } from '../model/thread.js'

export const TRACE_CATEGORIES = [
  'devtools.timeline',
  'disabled-by-default-devtools.timeline',
  'disabled-by-default-devtools.timeline.stack',
  'viz',
  'gpu',
]

/** In the page's own processes. None holds another of its own task. */
const PAGE_EVENTS: Record<string, BrowserTask> = {
  UpdateLayoutTree: 'layout',
  Layout: 'layout',
  PrePaint: 'painting',
  Paint: 'painting',
  Layerize: 'painting',
  RasterTask: 'painting',
  ImageDecodeTask: 'decoding',
}
/** In the GPU's process. These may wait for the page's own draws. */
const GPU_EVENT =
  /^(RasterDecoderImpl::Do(End)?RasterCHROMIUM|SkiaOutputSurfaceImplOnGpu::(SwapBuffers|FinishPaintRenderPass)|SoftwareRenderer::DoDrawQuad)$/
const INVALIDATION = /^(ScheduleStyleRecalculation|InvalidateLayout)$/

/** Both numbers count from 1. */
interface TracedCall {
  functionName: string
  url: string
  lineNumber: number
  columnNumber: number
}

export interface TraceEvent {
  name: string
  pid: number
  /** In microseconds. */
  dur?: number
  args?: {
    data?: {
      frames?: { processId: number }[]
      stackTrace?: TracedCall[]
    }
  }
}

export interface Traced {
  frames: number
  /** What the page's own draws took in all. */
  ownGpuMs: number
  /** It has a video or a CSS animation running. */
  isAnimated: boolean
}

/** `callers` are those that changed the document in most frames, if any did. */
export function browserWorkIn(
  events: TraceEvent[],
  { frames: frameCount, ownGpuMs, isAnimated }: Traced,
): { tasks: [BrowserTask, ms: number][]; callers: Caller[] } {
  const frames = events.find(({ name }) => name === 'TracingStartedInBrowser')?.args?.data?.frames
  const ofPage = events.filter(({ pid }) => frames?.some(({ processId }) => processId === pid))
  const msOf = (some: TraceEvent[]) => sum(some.map(({ dur = 0 }) => dur)) / 1000
  // The GPU's process works for every window.
  const isPainted = isAnimated || ofPage.some(({ name }) => name === 'RasterTask')
  const onGpuMs = isPainted
    ? Math.max(msOf(events.filter(({ name }) => GPU_EVENT.test(name))) - ownGpuMs, 0)
    : 0
  const tasks = BROWSER_TASKS.map((task): [BrowserTask, number] => [
    task,
    msOf(ofPage.filter(({ name }) => PAGE_EVENTS[name] === task)) +
      (task === 'painting' ? onGpuMs : 0),
  ])

  const counts = new Map<string, number>()
  for (const { name, args } of ofPage) {
    const key =
      INVALIDATION.test(name) && args?.data?.stackTrace && JSON.stringify(args.data.stackTrace)
    if (key) counts.set(key, (counts.get(key) ?? 0) + 1)
  }
  const [[commonest = '[]'] = []] = [...counts]
    .filter(([, count]) => count >= frameCount / 2)
    .sort((a, b) => b[1] - a[1])
  const stack: TracedCall[] = JSON.parse(commonest)
  const callers = stack.map(({ functionName, url, lineNumber, columnNumber }) => ({
    script: { url },
    line: lineNumber,
    column: columnNumber,
    isWasm: false,
    functionName: functionName || null,
  }))
  return { tasks, callers }
}
