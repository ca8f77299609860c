// What a panel shows: one profiler, or under `data-auto` any of the page's contexts.

import { internalsOf } from '../../api/internals.js'
import { readFindings, type Found } from '../../api/live-findings.js'
import type { Profiler } from '../../api/profiler.js'
import type { Recording } from '../../model/recording.js'

/** @internal */
export interface Source {
  /** The one on show, if there is any. */
  profiler(): Profiler | undefined
  status(): Status
  findings(): Found | null
  /** It may turn to another profiler now. Never called while the panel is paused. */
  advance?(): void
  /** What goes in the file, if that is more than the recording on show. */
  toSave?(onShow: Recording): Promise<Recording[]>
  /** `act` ends any pause, does something, and redraws the panel. */
  createControls?(act: (action: () => void) => void): Controls
}

/** @internal A source's own part of the panel. */
export interface Controls {
  element: HTMLElement
  update(): void
}

/** @internal What the recording itself can't tell. */
export interface Status {
  /** Takes the place of the recording's own. */
  headline?: string
  warning?: string
  /** There are no times worth showing. */
  isBlank?: boolean
  /** The findings are of an earlier recording, so their frames can't be shown. */
  areFindingsOlder?: boolean
}

/** @internal */
export function sourceOf(profiler: Profiler): Source {
  const inside = internalsOf(profiler, 'showOverlay()')
  return {
    profiler: () => profiler,
    status: () =>
      inside.startFailure ? { headline: 'Could not start', warning: inside.startFailure } : {},
    findings: () => readFindings(profiler),
  }
}
