// One recording's sections, and the frame and the scope that are selected in them.

import type { JSX } from 'preact'
import { useState } from 'preact/hooks'
import type { FrameView, RecordingView } from '../view-types.js'
import { Experiments, Findings } from './findings.js'
import { Frames } from './frames.js'
import { Fixes } from './fixes.js'
import { Effects, Overdraw, Passes, Slowest } from './galleries.js'
import { Memory } from './memory.js'
import { Facts, Notes, Picture, Section } from './parts.js'
import { ScopeTable, type Selection } from './scope-table.js'
import { Script } from './script.js'
import { Summary } from './summary.js'

interface Props {
  view: RecordingView
  firstScope: number | null
  showRecording(index: number): void
}

export function Recording({ view, firstScope, showRecording }: Props): JSX.Element {
  const { summary, picture, frames, scopes, experiments, memory, about, notes } = view
  const [frame, setFrame] = useState(() => firstFrame(frames))
  const [selection, select] = useState<Selection | null>(
    firstScope === null ? null : { scope: firstScope, scrolls: true },
  )
  const showScope = (scope: number) => select({ scope, scrolls: true })
  const showFrame = (wanted: number) => {
    const index = frames.findIndex(({ number }) => number === wanted)
    if (index >= 0) setFrame(index)
    document.getElementById('frames')!.scrollIntoView()
  }
  const hasFindings = view.findings.items.length > 0
  const fixes = <Fixes groups={view.fixes} showScope={showScope} />
  const sections: [id: string, title: string, isThere: boolean][] = [
    ['fixes', 'What to change', view.fixes.length > 0],
    ['findings', 'Findings', hasFindings],
    ['script', 'Main thread', view.script.length > 0],
    ['experiments', 'Experiments', experiments !== null],
    ['frames', 'Flamechart', scopes.length > 0],
    ['passes', 'Passes', view.passes.length > 0],
    ['scopes', 'Scopes', scopes.length > 0],
    ['memory', 'Memory', memory !== null],
  ]
  return (
    <main>
      <nav aria-label="Sections">
        {sections.map(([id, title, isThere]) => isThere && <a href={`#${id}`}>{title}</a>)}
      </nav>
      <Summary view={summary}>
        {picture && (
          <figure class="page-picture">
            <Picture image={picture} alt="The page that was recorded" />
          </figure>
        )}
      </Summary>
      {view.leadsWithFix && fixes}
      {(hasFindings || view.fixes.length === 0) && (
        <Findings view={view.findings} {...{ showFrame, showScope, showRecording }} />
      )}
      {!view.leadsWithFix && fixes}
      {view.script.length > 0 && <Script rows={view.script} />}
      <Effects {...{ view, showScope }} />
      {experiments && <Experiments view={experiments} showScope={showScope} />}
      <Slowest {...{ view, showScope }} />
      {scopes.length > 0 && (
        <>
          <Frames {...{ view, frame, setFrame, showScope }} />
          <Passes {...{ view, showScope }} />
          <Overdraw {...{ view, showScope }} />
          <ScopeTable {...{ view, selection, select }} />
        </>
      )}
      {memory && <Memory view={memory} />}
      <Section id="about" title="How it was measured">
        <div class="card about">
          <Facts facts={[['Recording', view.name], ...about.filter(([, text]) => text)]} />
          <Notes notes={notes} />
        </div>
      </Section>
    </main>
  )
}

/** The worst of the slow ones, or else the median. */
function firstFrame(frames: FrameView[]): number {
  const byCost = frames.toSorted(
    (a, b) => (b.slow?.ms ?? 0) - (a.slow?.ms ?? 0) || b.amounts[0] - a.amounts[0],
  )
  return frames.indexOf(byCost[byCost[0]?.slow ? 0 : byCost.length >> 1])
}
