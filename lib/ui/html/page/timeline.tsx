// A bar for each frame: the first clock's upward, and the second's downward, to one scale.

import type { JSX, TargetedPointerEvent } from 'preact'
import { useMemo } from 'preact/hooks'
import type { Clock, FrameView } from '../view-types.js'
import { formatAmount, KINDS, largest, percent } from './parts.js'

/** With more frames, a bar stands for several, and shows the slowest. */
const MAX_BARS = 400
const MAX_MARKS = 60
/** The scale ends here, as one long stall would flatten all else. */
const SCALE = { quantile: 0.9, headroom: 2.5, leastShare: 0.3 }
/** How near a click must be to a slow frame to pick it, where frames are too thin to hit. */
const SNAP_PIXELS = 8

interface Props {
  frames: FrameView[]
  clocks: Clock[]
  frame: number
  setFrame(index: number): void
}

/** It goes round at the ends. */
export function nextSlow(frames: FrameView[], from: number, step: 1 | -1): number | undefined {
  const slow = frames.flatMap(({ slow }, index) => (slow ? index : []))
  return step > 0
    ? (slow.find((index) => index > from) ?? slow[0])
    : (slow.findLast((index) => index < from) ?? slow.at(-1))
}

export function Timeline({ frames, clocks, frame, setFrame }: Props): JSX.Element {
  const chart = useMemo(() => <Chart {...{ frames, clocks }} />, [frames])
  const pick = ({ currentTarget, clientX }: TargetedPointerEvent<HTMLElement>) => {
    const { left, width } = currentTarget.getBoundingClientRect()
    const framesPerPixel = frames.length / width
    const at = Math.min(Math.max((clientX - left) * framesPerPixel, 0), frames.length - 1)
    const around = (pixels: number) => {
      const reach = Math.floor(pixels * framesPerPixel)
      const [from, to] = [Math.floor(at) - reach, Math.floor(at) + reach + 1]
      return frames.slice(Math.max(from, 0), to)
    }
    const slow = around(SNAP_PIXELS).filter(({ slow }) => slow)
    setFrame(frames.indexOf(longestOf(slow.length > 0 ? slow : around(1))))
  }
  const onKeyDown = (event: KeyboardEvent) => {
    const targets: Record<string, number | undefined> = {
      ArrowLeft: frame - 1,
      ArrowRight: frame + 1,
      ArrowUp: nextSlow(frames, frame, -1),
      ArrowDown: nextSlow(frames, frame, 1),
      PageUp: Math.max(frame - 10, 0),
      PageDown: Math.min(frame + 10, frames.length - 1),
      Home: 0,
      End: frames.length - 1,
    }
    const target = targets[event.key]
    if (target === undefined) return
    event.preventDefault()
    if (frames[target]) setFrame(target)
  }
  const [first, last] = [frames[0].number!, frames.at(-1)!.number!]
  return (
    <>
      <div
        class="timeline"
        role="slider"
        tabIndex={0}
        aria-label="Frame"
        aria-valuemin={first}
        aria-valuemax={last}
        aria-valuenow={frames[frame].number!}
        onPointerDown={pick}
        onPointerMove={(event) => event.buttons === 1 && pick(event)}
        onKeyDown={onKeyDown}
      >
        <i
          class="cursor"
          style={{
            left: percent((frame + 0.5) / frames.length),
            width: percent(1 / frames.length),
          }}
        />
        {chart}
      </div>
      <div class="axis">
        <span>frame {first}</span>
        <span class="keys">Click a frame, or use ← →. For the slow ones, ↑ ↓.</span>
        <span>{last}</span>
      </div>
    </>
  )
}

function Chart({ frames, clocks }: Pick<Props, 'frames' | 'clocks'>): JSX.Element {
  const tops = clocks.map((_, clock) => {
    const sorted = frames.map(({ amounts }) => amounts[clock]).sort((a, b) => a - b)
    const usual = sorted[Math.floor((sorted.length - 1) * SCALE.quantile)]
    return { most: sorted.at(-1)!, cap: usual * SCALE.headroom }
  })
  const cap = largest(tops.map((top) => top.cap)) || Infinity
  const tallest = Math.min(largest(tops.map(({ most }) => most)), cap) || 1
  const heights = tops.map(({ most }) => Math.max(Math.min(most, cap), tallest * SCALE.leastShare))
  const [up, down = 0] = heights
  const bars = inGroups(frames, MAX_BARS)
  const gap = bars.length < MAX_BARS / 2 ? 0.1 : 0
  const pathOf = (clock: number) =>
    bars
      .map(({ start, group }) => {
        const amount = Math.min(largest(group.map(({ amounts }) => amounts[clock])), heights[clock])
        const height = (amount / (up + down)) * (clock === 0 ? -100 : 100)
        return `M${start + gap} 0v${height}h${group.length - 2 * gap}V0z`
      })
      .join('')
  return (
    <>
      <svg
        viewBox={`0 ${(-100 * up) / (up + down)} ${frames.length} 100`}
        preserveAspectRatio="none"
      >
        {clocks.map(({ track }, clock) => (
          <path data-tone={track} d={pathOf(clock)} />
        ))}
      </svg>
      {clocks.map((clock, index) => (
        <span class={`scale scale-${index}`}>
          {formatAmount(heights[index], clock) + (tops[index].most > cap ? ' and over' : '')}
        </span>
      ))}
      {inGroups(frames, MAX_MARKS).map(({ start, group }) => {
        const worst = longestOf(group)
        const left = percent((start + group.indexOf(worst) + 0.5) / frames.length)
        return (
          worst.slow && (
            <span class="mark" data-kind={worst.slow.kind} style={{ left }}>
              <i title={`Frame ${worst.number}: ${worst.slow.causes[0]}`}>
                {KINDS[worst.slow.kind][0]}
              </i>
            </span>
          )
        )
      })}
    </>
  )
}

function inGroups(frames: FrameView[], most: number): { start: number; group: FrameView[] }[] {
  const size = Math.ceil(frames.length / most)
  return Array.from({ length: Math.ceil(frames.length / size) }, (_, index) => ({
    start: index * size,
    group: frames.slice(index * size, (index + 1) * size),
  }))
}

function longestOf(frames: FrameView[]): FrameView {
  const isLonger = (a: FrameView, b: FrameView) =>
    ((a.slow?.ms ?? 0) - (b.slow?.ms ?? 0) || largest(a.amounts) - largest(b.amounts)) > 0
  return frames.reduce((longest, frame) => (isLonger(frame, longest) ? frame : longest))
}
