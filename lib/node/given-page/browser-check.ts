// Runs the timer's self-check once for each browser that a test has started, and words what it found.

import type { AgentSettings } from '../../page/agent/protocol.js'
import { asSentence } from '../../session/messages.js'
import { checkedOf, NoWebGL, type Diagnosis } from '../../session/timer-check.js'
import { HARDWARE_FLAGS, SOFTWARE_FLAGS } from '../browser/flags.js'
import { timerWarnings, type TimerOption } from '../../session/check-warnings.js'

const AS_OPTION: TimerOption = (kind) => (kind ? `timer: '${kind}'` : 'the timer option')
const FLAGS_ADVICE = `start the browser with ${HARDWARE_FLAGS.join(' ')} on a machine with a GPU, or with ${SOFTWARE_FLAGS.join(' ')} on one without`

interface Known {
  diagnosis: Diagnosis | NoWebGL | null
  warned: Set<string>
}

const byBrowser = new WeakMap<object, Known>()

export interface BrowserCheck {
  checked: AgentSettings['checked']
  /** For the reports of WebGL. */
  notes: string[]
}

/** Each note is also printed, once for a browser, as a test that passes shows no report. */
export async function checkBrowser(
  browser: object,
  examine: () => Promise<Diagnosis | null>,
): Promise<BrowserCheck> {
  // Only an answer is shared. A check that is under way would fail when its own page closed.
  if (!byBrowser.get(browser)?.diagnosis) {
    const diagnosis = await examine().catch((error: Error) => {
      if (error instanceof NoWebGL) return error
      throw error
    })
    byBrowser.set(browser, { warned: new Set(), ...byBrowser.get(browser), diagnosis })
  }
  const { diagnosis, warned } = byBrowser.get(browser)!
  const hasWebGL = !(diagnosis instanceof NoWebGL)
  const warnings = hasWebGL
    ? timerWarnings(diagnosis, 'auto', AS_OPTION)
    : [`this browser has no WebGL. For that, ${FLAGS_ADVICE}`]
  if (hasWebGL && diagnosis?.verdict === 'unavailable') {
    warnings[0] += `. For timer queries, ${FLAGS_ADVICE}`
  }
  for (const warning of warnings.filter((each) => !warned.has(each))) {
    warned.add(warning)
    console.warn(`webgl-profiler: ${warning}.`)
  }
  return {
    checked: hasWebGL && diagnosis ? checkedOf(diagnosis) : null,
    notes: warnings.map(asSentence),
  }
}
