// The findings, and the savings that experiments measured.

import type { JSX } from 'preact'
import { useState } from 'preact/hooks'
import type { ExperimentsView, FindingsView, Saving } from '../view-types.js'
import { Kind, largest, Notes, percent, Section } from './parts.js'

const FIRST_SHOWN = 6
const MAX_FRAME_LINKS = 5

interface Props {
  view: FindingsView
  showFrame(number: number): void
  showScope(scope: number): void
  showRecording(index: number): void
}

export function Findings({ view, showFrame, showScope, showRecording }: Props): JSX.Element | null {
  const { lead, items } = view
  const [count, setCount] = useState(FIRST_SHOWN)
  const hasAny = items.length > 0
  if (!hasAny && lead.length === 0) return null
  return (
    <Section id="findings" title={hasAny ? 'Findings' : 'No findings'} lead={lead}>
      {items.length > 0 && (
        <ol class="card findings">
          {items
            .slice(0, count)
            .map(
              ({
                kind,
                amount,
                when,
                message,
                advice,
                places,
                placeLink,
                frames,
                scope,
                elsewhere,
              }) => (
                <li>
                  <div class="cost">
                    <b>{amount}</b>
                    <small>{when}</small>
                    <Kind kind={kind} />
                  </div>
                  <div>
                    <p class="message">{message}</p>
                    {advice && <p class="advice">{advice}</p>}
                    <p class="links">
                      {places.map((place, index) => (
                        <span>
                          {index > 0 && `${placeLink} `}
                          <code>{place}</code>
                        </span>
                      ))}
                      {frames.slice(0, MAX_FRAME_LINKS).map((number) => (
                        <button class="link" onClick={() => showFrame(number)}>
                          Frame {number}
                        </button>
                      ))}
                      {elsewhere && (
                        <button
                          class="link elsewhere"
                          onClick={() => showRecording(elsewhere.recording)}
                        >
                          In {elsewhere.name}
                        </button>
                      )}
                      {scope !== null && (
                        <button class="link" onClick={() => showScope(scope)}>
                          Show the scope
                        </button>
                      )}
                    </p>
                  </div>
                </li>
              ),
            )}
        </ol>
      )}
      {items.length > count && (
        <button class="more" onClick={() => setCount(Infinity)}>
          Show {items.length - count} more
        </button>
      )}
    </Section>
  )
}

export function Experiments({
  view: { lead, savings, remarks },
  showScope,
}: Pick<Props, 'showScope'> & { view: ExperimentsView }): JSX.Element {
  return (
    <Section id="experiments" title="Experiments" lead={lead}>
      <div class="card padded">
        <Savings {...{ savings, showScope }} />
        <Notes notes={remarks} />
      </div>
    </Section>
  )
}

export function Savings({
  savings,
  showScope,
}: Partial<Pick<Props, 'showScope'>> & { savings: Saving[] }): JSX.Element {
  const leastMs = -largest(savings.map(({ interval: [low] }) => -low))
  const spanMs = largest(savings.map(({ interval: [, high] }) => high)) - leastMs || 1
  const between = (...ends: number[]) => ({
    left: percent((Math.min(...ends) - leastMs) / spanMs),
    width: percent(Math.abs(ends[1] - ends[0]) / spanMs),
  })
  return (
    <div class="savings">
      {savings.map(({ label, ms, interval, words, scope }) => (
        <div data-tone={interval[0] > 0 ? 'good' : 'plain'}>
          {scope === null ? (
            <span>{label}</span>
          ) : (
            <button class="link" onClick={() => showScope?.(scope)}>
              {label}
            </button>
          )}
          <span class="plot" aria-hidden="true">
            <i class="fill" style={between(0, ms)} />
            <i class="whisker" style={between(...interval)} />
          </span>
          <span class="number">{words}</span>
        </div>
      ))}
    </div>
  )
}
