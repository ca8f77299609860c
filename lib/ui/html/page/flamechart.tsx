// One frame's scopes, a lane for each clock. Each lane has its own scale, as a frame's CPU time may
// be a sliver of its GPU time.

import type { JSX } from 'preact'
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks'
import type { CauseKind, Clock, FrameView, RecordingView, ScopeView } from '../view-types.js'
import { formatAmount, largest, namesAbove, percent } from './parts.js'

const MAX_ZOOM = 256
/** Of the visible width. A thinner box couldn't be seen. */
const LEAST_SHOWN_SHARE = 0.0005
const TICKS = 5

interface Box {
  /** Null for a stall. */
  scope: number | null
  kind?: CauseKind
  name: string
  row: number
  start: number
  length: number
}

interface Props {
  view: RecordingView
  frame: FrameView
  showScope(scope: number): void
}

export function Flamechart({ view: { clocks, scopes }, frame, showScope }: Props): JSX.Element {
  const [zoom, setZoom] = useState(1)
  const [picked, pick] = useState<{ box: Box; clock: Clock; frame: FrameView } | null>(null)
  const lanes = useMemo(
    () => clocks.map((_, clock) => boxesOf(frame, scopes, clocks, clock)),
    [frame],
  )
  const { box, clock } = picked?.frame === frame ? picked : { box: null, clock: null }
  return (
    <div class="flamechart">
      {clocks.map((clock, index) => (
        <div class="lane" data-tone={clock.track}>
          <h4>
            <span class="swatch">{clock.label}</span>
            <b>{formatAmount(frame.amounts[index], clock)}</b>
          </h4>
          <Lane
            {...{ clock, scopes, zoom }}
            boxes={lanes[index]}
            picked={box}
            onPick={(box) => pick({ box, clock, frame })}
          />
        </div>
      ))}
      <div class="flame-foot">
        <p aria-live="polite">
          {box ? (
            <span>
              <b>{formatAmount(box.length, clock)}</b> {clock.label}:{' '}
              {[
                ...(box.scope === null ? [] : namesAbove(scopes, scopes[box.scope])),
                box.name,
              ].join(' › ')}
            </span>
          ) : (
            'Select a box to see its name and time.'
          )}
          {typeof box?.scope === 'number' && (
            <button class="link" onClick={() => showScope(box.scope!)}>
              Show in the table
            </button>
          )}
        </p>
        <div class="stepper">
          <button aria-label="Zoom out" disabled={zoom === 1} onClick={() => setZoom(zoom / 2)}>
            −
          </button>
          <output>{zoom}×</output>
          <button
            aria-label="Zoom in"
            disabled={zoom === MAX_ZOOM}
            onClick={() => setZoom(zoom * 2)}
          >
            +
          </button>
        </div>
      </div>
    </div>
  )
}

interface LaneProps {
  boxes: Box[]
  clock: Clock
  scopes: ScopeView[]
  zoom: number
  picked: Box | null
  onPick(box: Box): void
}

function Lane({ boxes, clock, scopes, zoom, picked, onPick }: LaneProps): JSX.Element {
  const from = -largest(boxes.map(({ start }) => -start))
  const span = largest(boxes.map(({ start, length }) => start + length)) - from || 1
  const shown = boxes.filter(
    (box) => box === picked || box.length * zoom >= span * LEAST_SHOWN_SHARE,
  )
  const rows = largest(shown.map(({ row }) => row + 1))
  const scroller = useRef<HTMLDivElement>(null)
  /** What is in the middle of the view, as a share of the whole width. */
  const middle = useRef(0.5)
  const noteMiddle = () => {
    const { scrollLeft, clientWidth, scrollWidth } = scroller.current!
    middle.current = (scrollLeft + clientWidth / 2) / scrollWidth
  }
  // Zooming keeps the selected box in the middle, or else what was there.
  useLayoutEffect(() => {
    const { clientWidth, scrollWidth } = scroller.current!
    const share = shown.includes(picked!)
      ? (picked!.start + picked!.length / 2 - from) / span
      : middle.current
    scroller.current!.scrollLeft = share * scrollWidth - clientWidth / 2
  }, [zoom])
  const onKeyDown = (event: KeyboardEvent) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key]
    const next = step && shown[shown.indexOf(picked!) + step]
    if (!next) return
    event.preventDefault()
    onPick(next)
    const boxes = (event.currentTarget as HTMLElement).querySelectorAll('.box')
    boxes[shown.indexOf(next)].scrollIntoView({ block: 'nearest', inline: 'nearest' })
  }
  return (
    <div
      ref={scroller}
      onScroll={noteMiddle}
      class="scroller"
      role="group"
      aria-label={clock.label}
      tabIndex={0}
      onKeyDown={onKeyDown}
    >
      <div class="boxes" style={{ width: percent(zoom), '--rows': rows }}>
        {ticksOf(from, span, zoom).map((at) => (
          <span class="tick" style={{ left: percent((at - from) / span) }}>
            {at} {clock.unit}
          </span>
        ))}
        {shown.map((box) => {
          const { scope, kind, name, row, start, length } = box
          const isRoot = scope !== null && scopes[scope].parent === null
          const amount = formatAmount(length, clock)
          return (
            <div
              class={`box${isRoot ? ' root' : ''}${box === picked ? ' picked' : ''}`}
              data-kind={kind}
              title={`${name}: ${amount}`}
              style={{
                left: percent((start - from) / span),
                width: percent(length / span),
                '--row': row,
                '--hue': scope === null ? 0 : scopes[scope].hue,
              }}
              onClick={() => onPick(box)}
            >
              <span>
                {name} <small>{amount}</small>
              </span>
            </div>
          )
        })}
      </div>
    </div>
  )
}

function boxesOf(frame: FrameView, scopes: ScopeView[], clocks: Clock[], clock: number): Box[] {
  const boxes: Box[] = []
  for (let at = 0; at < frame.boxes.length; at += 1 + 2 * clocks.length) {
    const scope = frame.boxes[at]
    const [start, length] = frame.boxes.slice(at + 1 + 2 * clock, at + 3 + 2 * clock)
    const row = namesAbove(scopes, scopes[scope]).length
    boxes.push({ scope, name: scopes[scope].name, row, start, length })
  }
  if (clocks[clock].track !== 'cpu') return boxes
  const firstRow = largest(boxes.map(({ row }) => row + 1))
  const rowEnds: number[] = []
  for (const { kind, title, atMs, ms } of frame.stalls?.toSorted((a, b) => a.atMs - b.atMs) ?? []) {
    const free = rowEnds.findIndex((endMs) => endMs <= atMs)
    const row = free < 0 ? rowEnds.length : free
    rowEnds[row] = atMs + ms
    boxes.push({ scope: null, kind, name: title, row: firstRow + row, start: atMs, length: ms })
  }
  return boxes
}

/** At round numbers, and none so near the end that its label would be cut. */
function ticksOf(from: number, span: number, zoom: number): number[] {
  const rough = span / zoom / TICKS
  const power = 10 ** Math.floor(Math.log10(rough))
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough)!
  const first = Math.ceil(from / step)
  const count = Math.max(Math.floor((from + span - rough * 0.8) / step) - first + 1, 0)
  return Array.from({ length: count }, (_, index) =>
    Number(((first + index) * step).toPrecision(6)),
  )
}
