// `record` and `why`, from a page's name to its profile, for every face of the profiler.

import type { SpeedscopeFile } from '../../files/speedscope/file.js'
import { toFile } from '../../session/to-file.js'
import { recordTab } from '../open-tab/record-tab.js'
import { assertFitForTab } from '../open-tab/tab-options.js'
import { checkOutput } from '../output/check-output.js'
import { assertPageWritable, redactIfAsked } from '../output/page-output.js'
import type { Interrupts, Listener } from '../record/options.js'
import { record, type Outcome } from '../record/record.js'
import { type LocatedPage, locatePage } from './locate-page.js'
import { USUAL_FRAMES } from './option-values.js'
import { inputsOf, type RecordSettings, runOptionsOf, type WhySettings } from './settings.js'

export interface RecordJob {
  /** It must be called, once, as the page may already be served. */
  run(listener: Listener, interrupts: Interrupts): Promise<Outcome>
  fileOf(runs: Outcome['runs']): SpeedscopeFile
}

/** Throws for all that can be known to fail without a browser. */
export async function prepareRecord(target: string, settings: RecordSettings): Promise<RecordJob> {
  const { tab, output, oldOutput, seconds = null, usualFrames = USUAL_FRAMES.record } = settings
  if (tab) assertFitForTab(settings)
  const inputs = inputsOf(tab ? [] : [target], settings)
  if (output !== undefined) checkOutput('-o', output, 'profile', inputs)
  if (oldOutput) checkOutput('keeping the last profile as', oldOutput, 'profile', inputs)
  assertPageWritable(settings, [...inputs, output, oldOutput])
  const forRun = await runOptionsOf(settings)
  const page: LocatedPage = tab
    ? { url: target, title: '' }
    : await locatePage(target, settings.root)
  const options = {
    ...settings,
    ...forRun,
    url: page.url,
    rootFor: page.rootFor,
    frames: settings.frames ?? (seconds !== null || forRun.script ? null : usualFrames),
    areFramesUsual: settings.frames === undefined,
    seconds,
  }
  return {
    async run(listener, interrupts) {
      if (!tab) return record(options, listener, interrupts).finally(page.close)
      const { title, ...outcome } = await recordTab(options, listener, interrupts)
      page.title = title
      return outcome
    },
    fileOf: (runs) => redactIfAsked(toFile({ runs }, page.title), settings),
  }
}

/** `why` is `record`, and then experiments on a frozen frame. */
export function withExperiments<Settings extends WhySettings>(settings: Settings): Settings {
  const { top, experimentSeconds, copies, tab } = settings
  const limitMs = experimentSeconds && experimentSeconds * 1000
  return {
    usualFrames: USUAL_FRAMES.why,
    ...settings,
    why: { top, limitMs, opensCopies: copies && !tab },
  }
}
