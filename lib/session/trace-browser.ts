// Where neither the GPU nor script explains a slow page, takes the browser's trace of a few more frames.

import { mayBeHeldByBrowser } from '../analysis/findings/browser.js'
import { reportOnSaved } from '../analysis/report-file.js'
import { sum } from '../model/statistics.js'
import type { BrowserTask, BrowserWork } from '../model/thread.js'
import { browserWorkIn, TRACE_CATEGORIES, type TraceEvent } from '../process/browser-work.js'
import { topOf, type ProtocolSession, type Realm } from './driver.js'
import type { Recorded } from './pictures/take-pictures.js'
import { isQuiet } from './progress.js'
import { startTrace } from './trace.js'
import { waitAtMost } from './wait-at-most.js'

const TRACE_MS = 800
const LIMIT_MS = 10_000

type Watched = Pick<BrowserWork, 'intervalMs' | 'beside'> & { frames: number }

/** Call it while the page still runs. It never rejects, and does nothing if someone else is tracing. */
export async function traceBrowser(
  results: Recorded[],
  page: { realms(): Realm[] },
): Promise<void> {
  const drawing = results.filter(({ context }) => !isQuiet(context))
  const reports = drawing.map(({ recording }) => reportOnSaved(recording, 1))
  const held = drawing.find((_, at) => mayBeHeldByBrowser(reports[at]))
  const top = topOf(page)
  const watch = () => top.evaluate(`(${watchPage})(${TRACE_MS})`) as Promise<Watched>
  const traced = held && (await waitAtMost(LIMIT_MS, trace(top.session(), watch)))
  if (!traced || !traced.result.frames) return
  const { frames, ...watched } = traced.result
  const ownGpuMs = frames * sum(reports.map(({ pace }) => pace?.gpuMs ?? 0))
  const { images, videos, animations } = watched.beside
  const isAnimated = videos + animations > 0
  const { tasks, callers } = browserWorkIn(traced.events, { frames, ownGpuMs, isAnimated })
  const stack = await held.context.stackOf(callers)
  // A frame counter changes the page too, and is not why its images are painted.
  const isByScript = (task: BrowserTask) =>
    task === 'layout' || (task === 'painting' && !isAnimated && images === 0)
  held.recording.facts!.browser = {
    ...watched,
    tasks: tasks.map(([task, ms]) => ({
      task,
      ms: ms / frames,
      stack: isByScript(task) ? stack : [],
    })),
  }
}

async function trace<Result>(
  session: ProtocolSession,
  work: () => Promise<Result>,
): Promise<{ result: Result; events: TraceEvent[] }> {
  const end = await startTrace<TraceEvent>(session, TRACE_CATEGORIES)
  const result = await work().finally(end)
  return { result, events: await end() }
}

/** Runs in the page. */
function watchPage(forMs: number): Promise<Watched> {
  const isInView = (element: Element) => {
    const { top, bottom, left, right } = element.getBoundingClientRect()
    return (
      bottom > Math.max(top, 0) &&
      top < innerHeight &&
      right > Math.max(left, 0) &&
      left < innerWidth
    )
  }
  return new Promise((resolve) => {
    const startMs = performance.now()
    let frames = 0
    let id = requestAnimationFrame(function count() {
      frames++
      id = requestAnimationFrame(count)
    })
    setTimeout(() => {
      cancelAnimationFrame(id)
      const beside = {
        images: [...document.images].filter(isInView).length,
        videos: [...document.querySelectorAll('video')].filter(
          (video) => !video.paused && isInView(video),
        ).length,
        animations: document.getAnimations().filter(({ playState }) => playState === 'running')
          .length,
      }
      resolve({ frames, intervalMs: (performance.now() - startMs) / frames, beside })
    }, forMs)
  })
}
