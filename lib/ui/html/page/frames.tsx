// The timeline, the ways to pick a frame from it, and that frame's flamechart.

import type { JSX } from 'preact'
import { useState } from 'preact/hooks'
import type { FrameView, RecordingView } from '../view-types.js'
import { Flamechart } from './flamechart.js'
import { formatAmount, Kind, Section } from './parts.js'
import { nextSlow, Timeline } from './timeline.js'

interface Props {
  view: RecordingView
  frame: number
  setFrame(index: number): void
  showScope(scope: number): void
}

export function Frames({ view, frame, setFrame, showScope }: Props): JSX.Element {
  const { frames, clocks } = view
  const { number, slow } = frames[frame]
  const flamechart = <Flamechart {...{ view, showScope }} frame={frames[frame]} />
  if (number === null) {
    const lead = ['It has no frames, so this is the sum of the whole profile, slowest first.']
    return (
      <Section id="frames" title="Flamechart" lead={lead}>
        <div class="card padded">{flamechart}</div>
      </Section>
    )
  }
  const kinds = new Set(frames.flatMap(({ slow }) => slow?.kind ?? []))
  return (
    <Section id="frames" title="Frames" tools={<FramePicker {...{ frames, frame, setFrame }} />}>
      <div class="card padded">
        <div class="legend">
          {clocks.map(({ track, label }) => (
            <span class="swatch" data-tone={track}>
              {label}
            </span>
          ))}
          {kinds.size > 0 && <span class="slow-label">Slow, by cause:</span>}
          {[...kinds].map((kind) => (
            <Kind kind={kind} />
          ))}
        </div>
        <Timeline {...{ frames, clocks, frame, setFrame }} />
        <div class="frame-head" aria-live="polite">
          <h3>Frame {number}</h3>
          {slow && (
            <p>
              <Kind kind={slow.kind} />
              <span>
                It took <b>{formatAmount(slow.ms, clocks[0])}</b>: {slow.causes.join('; ')}.
              </span>
            </p>
          )}
        </div>
        {flamechart}
      </div>
    </Section>
  )
}

function FramePicker({
  frames,
  frame,
  setFrame,
}: Pick<Props, 'frame' | 'setFrame'> & { frames: FrameView[] }): JSX.Element {
  /** What is being typed, until another frame is picked some other way. */
  const [typed, setTyped] = useState({ text: '', frame: -1 })
  const text = typed.frame === frame ? typed.text : String(frames[frame].number)
  const find = (text: string) => frames.findIndex(({ number }) => String(number) === text.trim())
  const onInput = ({ currentTarget: { value } }: { currentTarget: HTMLInputElement }) => {
    const index = find(value) < 0 ? frame : find(value)
    setTyped({ text: value, frame: index })
    setFrame(index)
  }
  const isMissing = text.trim() !== '' && find(text) < 0
  const step = (label: string, symbol: string, index: number) => (
    <button aria-label={label} disabled={!frames[index]} onClick={() => setFrame(index)}>
      {symbol}
    </button>
  )
  const slow = nextSlow(frames, frame, 1)
  return (
    <>
      <span class="problem" role="status">
        {isMissing && `Frame ${text} is not in this recording.`}
      </span>
      {slow !== undefined && <button onClick={() => setFrame(slow)}>Next slow frame</button>}
      <div class="stepper">
        {step('Previous frame', '‹', frame - 1)}
        <input aria-label="Frame number" inputMode="numeric" value={text} onInput={onInput} />
        {step('Next frame', '›', frame + 1)}
      </div>
    </>
  )
}
