// Before and after: the verdict, both pictures, and each change with its interval.

import type { JSX } from 'preact'
import { useState } from 'preact/hooks'
import type { ChangeView, ComparisonView, ProfileView } from '../view-types.js'
import { largest, Notes, percent, Picture, Section, Thumbnail } from './parts.js'
import { PictureCheck } from './picture-check.js'
import { Summary } from './summary.js'

const SIDES = ['Base', 'Head']
/** The axis ends here, as one wide interval would flatten all others. */
const MAX_PLOTTED_CHANGE = 1

interface Props {
  view: ComparisonView
  sides: ProfileView[]
  onOpen(inHead: NonNullable<ChangeView['inHead']>): void
}

export function Comparison({ view, sides, onOpen }: Props): JSX.Element {
  const { summary, picture, threshold, totals, scopes, folded, amounts, notes } = view
  const [isUnfolded, unfold] = useState(false)
  const pictures = sides.map(({ recordings }) => recordings.find((each) => each.picture)?.picture)
  const ends = [...totals, ...scopes].flatMap(({ interval }) => interval ?? []).map(Math.abs)
  const reach = Math.max(Math.min(largest(ends), MAX_PLOTTED_CHANGE), threshold * 2, 0.01) * 1.08
  const table = (rows: ChangeView[]) => (
    <Changes {...{ rows, reach, threshold, onOpen }} head={sides[1]} />
  )
  const limit = `${Number((threshold * 100).toPrecision(6))}%`
  const lead = `In a frame. A line is the 95% interval of the change, and the band is the threshold of ${limit} either way.`
  return (
    <main>
      <Summary view={summary}>
        {picture && <PictureCheck view={picture} />}
        {!picture && pictures.some(Boolean) && (
          <div class="both-pictures">
            {pictures.map(
              (image, side) =>
                image && (
                  <figure class="page-picture">
                    <Picture image={image} alt={`The ${SIDES[side].toLowerCase()}'s page`} />
                    <figcaption>{SIDES[side]}</figcaption>
                  </figure>
                ),
            )}
          </div>
        )}
      </Summary>
      <Section id="totals" title="The whole frame" lead={[lead]}>
        {table(totals)}
      </Section>
      <Section id="changes" title="Scopes, by their own GPU time">
        {table(isUnfolded ? [...scopes, ...folded.scopes] : scopes)}
        {folded.scopes.length > 0 && !isUnfolded && (
          <button class="more" onClick={() => unfold(true)}>
            Show {folded.title}
          </button>
        )}
      </Section>
      {amounts.map(({ title, items }, index) => (
        <Section id={`amounts-${index}`} title={title}>
          <ul class="card lines">
            {items.map((item) => (
              <li>{item}</li>
            ))}
          </ul>
        </Section>
      ))}
      <Section id="about" title="How it was compared">
        <div class="card padded">
          <Notes notes={notes} />
        </div>
      </Section>
    </main>
  )
}

interface ChangesProps extends Pick<Props, 'onOpen'> {
  rows: ChangeView[]
  head: ProfileView
  /** The change at each end of the axis. */
  reach: number
  threshold: number
}

function Changes({ rows, head, reach, threshold, onOpen }: ChangesProps): JSX.Element | null {
  if (rows.length === 0) return null
  const mostMs = largest(rows.flatMap(({ baseMs, headMs }) => [baseMs ?? 0, headMs ?? 0])) || 1
  const at = (change: number) => Math.min(Math.max(change / reach + 1, 0), 2) / 2
  const between = (low: number, high: number) => ({
    left: percent(at(low)),
    width: percent(at(high) - at(low)),
  })
  return (
    <ol class="card changes">
      {rows.map(({ label, baseMs, headMs, change, interval, cells, tone, place, inHead }) => (
        <li data-tone={tone}>
          <div class="label">
            {inHead && <Thumbnail scope={head.recordings[inHead.recording].scopes[inHead.scope]} />}
            <div>
              {inHead ? (
                <button class="link" onClick={() => onOpen(inHead)}>
                  {label}
                </button>
              ) : (
                <strong>{label}</strong>
              )}
              <small>{place}</small>
            </div>
          </div>
          <div class="pair">
            {[baseMs, headMs].map((ms, side) => (
              <>
                <small>{SIDES[side]}</small>
                <span class={`meter side-${side}`}>
                  <i style={{ width: percent((ms ?? 0) / mostMs) }} />
                </span>
                <span class="number">{ms === null ? '-' : `${cells[side]} ms`}</span>
              </>
            ))}
          </div>
          <span class="plot" aria-hidden="true">
            <i class="band" style={between(-threshold, threshold)} />
            {interval && (
              <i
                class="whisker"
                style={between(...interval)}
                data-runs-below={interval[0] < -reach}
                data-runs-above={interval[1] > reach}
              />
            )}
            {change !== null && <i class="dot" style={{ left: percent(at(change)) }} />}
          </span>
          <div class="result">
            <b>{cells[2]}</b>
            <small>{cells[3]}</small>
          </div>
          <span class="badge">{cells[4]}</span>
        </li>
      ))}
    </ol>
  )
}
