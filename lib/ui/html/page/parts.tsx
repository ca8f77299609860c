// Small pieces that several sections use.

import type { ComponentChildren, JSX } from 'preact'
import { formatMs } from '../../../views/numbers.js'
import type { Image } from '../../../model/pictures.js'
import type { CauseKind, Clock, ScopeView } from '../view-types.js'

/** A mark has a letter as well as a colour, for those who can't distinguish the colours. */
export const KINDS: Record<CauseKind, [letter: string, label: string]> = {
  compile: ['C', 'Compile'],
  upload: ['U', 'Upload'],
  'blocking-call': ['B', 'Blocking call'],
  resize: ['R', 'Resize'],
  script: ['S', 'Script'],
  'garbage-collection': ['G', 'Garbage collection'],
  'gpu-spike': ['▲', 'GPU spike'],
  leak: ['L', 'Leak'],
  'failed-draws': ['F', 'Failed draws'],
  unbatched: ['D', 'Unbatched draws'],
  scope: ['E', 'Experiment'],
  resolution: ['E', 'Pixel ratio'],
  antialiasing: ['E', 'Antialiasing'],
  'unused-pass': ['W', 'Unused pass'],
  'unchanged-pass': ['W', 'Unchanged'],
  'hidden-draws': ['W', 'Hidden draws'],
  'draw-order': ['W', 'Draw order'],
  'idle-redraw': ['W', 'Idle frames'],
  'oversized-texture': ['W', 'Oversized texture'],
  'unused-resource': ['W', 'Unused texture'],
  'back-faces': ['T', 'Back faces'],
  'target-size': ['T', 'Target size'],
  'shader-function': ['T', 'Shader function'],
  'loop-count': ['T', 'Loop count'],
  'abandoned-context': ['A', 'Abandoned canvas'],
  browser: ['P', 'The browser'],
  machine: ['M', 'The machine'],
  unexplained: ['?', 'Unexplained'],
  'in-scope': ['T', 'In a scope'],
}

export function Kind({ kind }: { kind: CauseKind }): JSX.Element {
  return (
    <span class="kind" data-kind={kind}>
      <i aria-hidden="true">{KINDS[kind][0]}</i>
      {KINDS[kind][1]}
    </span>
  )
}

interface SectionProps {
  id: string
  title: string
  lead?: string[]
  tools?: ComponentChildren
  children?: ComponentChildren
}

export function Section({ id, title, lead = [], tools, children }: SectionProps): JSX.Element {
  return (
    <section id={id} tabIndex={-1} aria-labelledby={`${id}-title`}>
      <div class="section-head">
        <h2 id={`${id}-title`}>{title}</h2>
        {tools && <div class="tools">{tools}</div>}
      </div>
      {lead.length > 0 && <p class="lead">{lead.join(' ')}</p>}
      {children}
    </section>
  )
}

export function Picture({ image, alt }: { image: Image; alt: string }): JSX.Element {
  const { type, base64, width, height } = image
  return <img class="picture" src={`data:${type};base64,${base64}`} {...{ width, height, alt }} />
}

/** What it draws tells more than what its target holds. */
export function Thumbnail({ scope: { pictures } }: { scope: ScopeView }): JSX.Element | null {
  const picture = pictures.find(({ kind }) => kind === 'pixels') ?? pictures[0]
  return picture ? <Picture image={picture.image} alt="" /> : null
}

export function Facts({ facts }: { facts: [string, string | string[]][] }): JSX.Element {
  return (
    <dl class="facts">
      {facts.map(([label, lines]) => (
        <>
          <dt>{label}</dt>
          <dd>
            {[lines].flat().map((line) => (
              <div>{line}</div>
            ))}
          </dd>
        </>
      ))}
    </dl>
  )
}

export function Notes({ notes }: { notes: string[] }): JSX.Element {
  return (
    <ul class="notes">
      {notes.map((note) => (
        <li>{note}</li>
      ))}
    </ul>
  )
}

export function percent(share: number): string {
  return `${(share * 100).toFixed(3)}%`
}

export function formatAmount(amount: number, { unit, resolutionMs }: Clock): string {
  if (unit !== 'ms') return `${amount.toLocaleString('en-US')} ${unit}`
  return `${formatMs(amount, resolutionMs)} ms`
}

export function largest(values: number[]): number {
  return values.reduce((most, value) => Math.max(most, value), 0)
}

/** Its ancestors' names, outermost first. */
export function namesAbove(scopes: ScopeView[], { parent }: ScopeView): string[] {
  return parent === null ? [] : [...namesAbove(scopes, scopes[parent]), scopes[parent].name]
}
