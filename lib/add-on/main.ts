// The script that the overlay loads for Find fixes and Report.

import { version } from '../../package.json'
import { AGENT, type Agent } from '../page/agent/protocol.js'
import { ADD_ON, type AddOnCode, type FixesOrder } from '../page/auto/add-on.js'
import { asSentence } from '../session/messages.js'
import { UsedPage } from '../session/used-page.js'
import { ownPageDriver } from './own-page.js'
import { showSheet } from './sheet.js'

/** The build puts it in. */
declare const AGENT_SOURCE: string

const OFFER_MS = 30
const REMEDIES = {
  stretch: 'in half a minute',
  earlier: 'put the script tag ahead of your own',
  lines: 'Use webgl-profiler record',
}

async function findFixes({ engines, checked, signal, progress }: FixesOrder): Promise<void> {
  const driver = ownPageDriver({ agentSource: () => AGENT_SOURCE })
  const page = new UsedPage(driver, {
    owner: 'overlay',
    checked,
    notes: [],
    remedies: REMEDIES,
    over: signal,
    progress,
  })
  // The agent can take one only once it has seen its context draw.
  const offering = setInterval(() => {
    for (const engine of engines)
      (Reflect.get(globalThis, AGENT) as Agent | undefined)?.offerEngine(engine)
  }, OFFER_MS)
  try {
    const scene = await page.freeze().finally(() => clearInterval(offering))
    const failure = await scene
      .explain(true, page.wait, progress)
      .catch((error: Error) => !signal.aborted && error)
    await showSheet(page.fileOf(scene.page.contexts), 'fixes')
    if (failure) throw failure
  } catch (error) {
    throw new Error(asSentence((error as Error).message), { cause: error })
  } finally {
    await page.leave()
  }
}

const code: AddOnCode = { version, findFixes, report: (text) => showSheet(JSON.parse(text)) }
Object.defineProperty(globalThis, ADD_ON, { value: code, configurable: true })
