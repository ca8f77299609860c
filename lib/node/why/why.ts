// What `why` does after its recording: experiments on the slowest scopes, and then on the page as a whole.

import type { AgentSettings } from '../../page/agent/protocol.js'
import type { FrozenPage } from '../../session/replay/frozen-page.js'
import type { ContextResult } from '../../session/results.js'
import { explainScopes } from '../../session/why/explain-scopes.js'
import { type Guard, HUNG } from '../record/guard.js'
import type { PageRecording } from '../record/record-page.js'
import { PageCopies } from './page-copies.js'
import { studyPage } from './study-page.js'

/** Of the scopes' time, for the page as a whole. */
const PAGE_TIME_SHARE = 0.3

export async function experiment(
  recorded: PageRecording,
  settings: AgentSettings,
  page: FrozenPage<ContextResult>,
  guard: Guard,
): Promise<void> {
  const { options, listener } = recorded
  const found = await explainScopes(
    page.contexts,
    options.why!,
    (work) => guard.wait(work, HUNG),
    listener.progress,
  )
  if (!found) return listener.warn('there is nothing to experiment on: no frame has a draw')
  const { slowest, limitMs, fault } = found
  const why = slowest.recording.facts!.why!
  // Copies take longer still than the scopes that there was no time for.
  if (fault || why.scopes.length === 0 || !options.why!.opensCopies) return
  const copies = new PageCopies(recorded, settings, slowest, guard)
  const studying = studyPage(slowest, copies, limitMs * PAGE_TIME_SHARE, listener.progress)
  const { notes, ...savings } = await studying.finally(() => copies.close())
  Object.assign(why, savings, { notes: [...why.notes, ...notes] })
}
