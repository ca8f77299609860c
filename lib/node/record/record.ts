import { runBytes, runsWithRoom } from '../../session/file-size.js'
import { inBrowser } from './in-browser.js'
import type { Interrupts, Listener, RecordOptions } from './options.js'
import { PageRecording } from './record-page.js'
import type { ContextResult } from '../../session/results.js'
import { noteSoftwareFallback, softwareWarnings } from './software-warnings.js'
import { openTab } from './tab.js'
import { afterRun } from './after-run.js'
import { resizing } from './nudges.js'

export interface Outcome {
  /** The contexts of each run that captured something. */
  runs: ContextResult[][]
  error?: Error
}

/** Records a page. Whatever goes wrong, it returns what was captured and leaves no browser behind. */
export async function record(
  options: RecordOptions,
  listener: Listener,
  interrupts: Interrupts,
): Promise<Outcome> {
  const runs: Outcome['runs'] = []
  const error = await inBrowser(options, listener, interrupts, async (browser, settings) => {
    const bytesOfRuns: number[] = []
    let lastRun = options.runs
    for (let run = 1; run <= lastRun; run++) {
      const prefix = options.runs > 1 ? `Run ${run} of ${lastRun}. ` : ''
      const ofRun = { ...listener, progress: (text: string) => listener.progress(prefix + text) }
      const { page, close } = await openTab(browser, options)
      const recording = new PageRecording(page, options, ofRun, interrupts)
      const afterwards = afterRun(recording, settings, {
        isLast: run === lastRun,
        nudge: resizing(page),
      })
      const { contexts, error } = await recording.run(settings, afterwards)
      if (contexts.length > 0) runs.push(contexts)
      await noteSoftwareFallback(contexts, browser, options)
      await close()
      if (error) throw error
      if (run === lastRun) break
      bytesOfRuns.push(runBytes(contexts))
      const room = runsWithRoom(bytesOfRuns)
      if (room >= lastRun) continue
      const megabytes = Math.round(bytesOfRuns.at(-1)! / 1e6)
      listener.warn(`a run takes ${megabytes} MB, so the file has room for only ${room}`)
      lastRun = room
    }
    if (lastRun < options.runs) {
      throw new Error(
        `only ${lastRun} of ${options.runs} runs fit in one file. Make shorter ones, or save each under its own name`,
      )
    }
  })
  for (const warning of softwareWarnings(runs)) listener.warn(warning)
  return { runs, error }
}
