// One recording's sections, and the frame and the scope that are selected in them.

import type { JSX } from 'preact'
import { useEffect, useMemo } from 'preact/hooks'
import type { FrameView, RecordingView } from '../view-types.js'
import { Experiments, Findings } from './findings.js'
import { Frames } from './frames.js'
import { Fixes } from './fixes.js'
import { Effects, Overdraw, Passes, Slowest } from './galleries.js'
import { Memory } from './memory.js'
import { Facts, Notes, Picture, Section } from './parts.js'
import type { Moves, Place } from './place.js'
import { ScopeTable, type Selection } from './scope-table.js'
import { Script } from './script.js'
import { Summary } from './summary.js'

interface Props {
  view: RecordingView
  place: Place
  moves: Moves
  showRecording(index: number): void
}

export function Recording({ view, place, moves, showRecording }: Props): JSX.Element {
  const { summary, picture, frames, scopes, experiments, memory, about, notes } = view
  const { section, scope, isArriving = false } = place
  const frame = useMemo(() => {
    const index = frames.findIndex(({ number }) => number === place.frame)
    return index < 0 ? firstFrame(frames) : index
  }, [place.frame])
  const setFrame = (index: number) =>
    moves.stay({ section: 'frames', frame: frames[index].number! })
  const isForScope = section === 'scopes' && scope !== undefined
  const selection = useMemo(
    () => (scope === undefined ? null : { scope, scrolls: isArriving && isForScope }),
    [place],
  )
  const select = (next: Selection | null) => moves.stay({ section: 'scopes', scope: next?.scope })
  const showScope = (scope: number) => moves.go({ section: 'scopes', scope })
  const showFrame = (frame: number) => moves.go({ section: 'frames', frame })
  useEffect(() => {
    if (isArriving && !isForScope) arriveAt(section)
  }, [place])
  const linkTo = (id: string, title: string) => (
    <a
      href={`#${id}`}
      onClick={(event) => (
        event.preventDefault(),
        moves.go({ section: id, ...(id === 'scopes' && { scope: undefined }) })
      )}
    >
      {title}
    </a>
  )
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
        {sections.map(([id, title, isThere]) => isThere && linkTo(id, title))}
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

/** The keyboard's focus comes along. */
function arriveAt(id: string): void {
  const section = document.getElementById(id)
  section?.scrollIntoView()
  ;(section?.querySelector<HTMLElement>('.timeline') ?? section)?.focus({ preventScroll: true })
}

/** The worst of the slow ones, or else the median. */
function firstFrame(frames: FrameView[]): number {
  const byCost = frames.toSorted(
    (a, b) => (b.slow?.ms ?? 0) - (a.slow?.ms ?? 0) || b.amounts[0] - a.amounts[0],
  )
  return frames.indexOf(byCost[byCost[0]?.slow ? 0 : byCost.length >> 1])
}
