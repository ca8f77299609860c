import { picturesAfter, resizing } from '../pictures/after-run.js'
import { recordAndExperiment } from '../why/why.js'
import { inBrowser } from './in-browser.js'
import type { Interrupts, Listener, RecordOptions } from './options.js'
import { PageRecording } from './record-page.js'
import type { ContextResult } from './results.js'
import { softwareWarnings } from './software-warnings.js'
import { openTab } from './tab.js'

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
    for (let run = 1; run <= options.runs; run++) {
      const prefix = options.runs > 1 ? `Run ${run} of ${options.runs}. ` : ''
      const ofRun = { ...listener, progress: (text: string) => listener.progress(prefix + text) }
      const { page, close } = await openTab(browser, options)
      const recording = new PageRecording(page, options, ofRun, interrupts)
      const takePictures = picturesAfter(recording, { nudge: resizing(page) })
      const isAskingWhy = options.why && run === options.runs
      const { contexts, error } = await (isAskingWhy
        ? recordAndExperiment(recording, settings)
        : recording.run(settings, run === options.runs ? takePictures : undefined))
      if (contexts.length > 0) runs.push(contexts)
      await close()
      if (error) throw error
    }
  })
  for (const warning of softwareWarnings(runs)) listener.warn(warning)
  return { runs, error }
}
