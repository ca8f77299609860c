// A shader's source, and where the time goes inside it.

import type { JSX } from 'preact'
import { useLayoutEffect, useRef, useState } from 'preact/hooks'
import type { WrittenLines } from '../../../model/shader-split.js'
import { numberingWords, shownLine } from '../../../views/shader-listing.js'
import { printable } from '../../../views/terminal-text.js'
import type { SplitView } from '../view-types.js'
import { largest, percent } from './parts.js'

const MAIN = /\bvoid\s+main\s*\(|^\s*@(fragment|compute)\b/
const QUIET_LINE = /^\s*(#|\/\/)/
const MARGIN_ABOVE_PIXELS = 100

const rounded = (share: number) => `${Math.round(share * 100)}%`

export function ShaderSplit({ split, hue }: { split: SplitView; hue: number }): JSX.Element {
  const { title, boxes, rows, stage, source, written, heat, slowestLine } = split
  const [picked, pick] = useState<SplitView['boxes'][number] | null>(null)
  return (
    <div class="shader-split">
      <h4>{title}</h4>
      <div class="boxes" style={{ '--rows': largest(boxes.map(({ row }) => row + 1)) }}>
        {boxes.map((box) => (
          <div
            role="button"
            tabIndex={0}
            onKeyDown={({ key }) => key === 'Enter' && pick(box)}
            class={`box${box === picked ? ' picked' : ''}`}
            title={box.words}
            style={{
              left: percent(box.start),
              width: percent(box.share),
              '--row': box.row,
              '--hue': hue + box.row * 14,
            }}
            onClick={() => pick(box)}
          >
            <span>
              {box.name} <small>{rounded(box.share)}</small>
            </span>
          </div>
        ))}
      </div>
      <p class="flame-foot" aria-live="polite">
        {picked ? `${picked.words}.` : 'Select a function to see its line.'}
      </p>
      <table>
        {rows.map(({ share, own, words }) => (
          <tr>
            <td>{share}</td>
            <td>{own}</td>
            <td>{words}</td>
          </tr>
        ))}
      </table>
      {source !== '' && (
        <Source
          title={`Shader, ${stage}`}
          {...{ source, written, heat }}
          startsOpen
          shownAt={picked?.line ?? slowestLine}
        />
      )}
    </div>
  )
}

interface SourceProps {
  title: string
  source: string
  written: WrittenLines[] | undefined
  startsOpen: boolean
  heat?: SplitView['heat']
  /** The line of the compiled text that is marked, and scrolled to. */
  shownAt?: number
}

export function Source({
  title,
  source,
  written,
  startsOpen,
  heat,
  shownAt,
}: SourceProps): JSX.Element {
  const [isOpen, setOpen] = useState(startsOpen)
  const listing = useRef<HTMLOListElement>(null)
  const lines = source.trimEnd().split(/\r?\n/)
  const heatByLine = new Map(
    heat?.toSorted((a, b) => a.share - b.share).map((each) => [each.line, each]),
  )
  // An engine puts hundreds of its own lines ahead of the user's.
  useLayoutEffect(() => {
    const item =
      listing.current?.children[shownAt ? shownAt - 1 : lines.findIndex((line) => MAIN.test(line))]
    if (item) listing.current!.scrollTop = (item as HTMLElement).offsetTop - MARGIN_ABOVE_PIXELS
  }, [isOpen, shownAt])
  return (
    <details open={isOpen} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        {title + printable(numberingWords(written))}{' '}
        <small>{lines.length === 1 ? '1 line' : `${lines.length} lines`}</small>
      </summary>
      {isOpen && (
        <ol class={heat ? 'source heated' : 'source'} tabIndex={0} ref={listing}>
          {lines.map((line, index) => {
            const hot = heatByLine.get(index + 1)
            return (
              <li
                class={QUIET_LINE.test(line) ? 'quiet' : undefined}
                aria-current={index + 1 === shownAt || undefined}
                data-line={shownLine(written, index + 1)}
                data-share={hot && rounded(hot.share)}
                title={hot?.words}
                style={hot && { '--heat': percent(Math.sqrt(hot.ownShare) * 0.7) }}
              >
                {printable(line.replaceAll('\t', '  '))}
              </li>
            )
          })}
        </ol>
      )}
    </details>
  )
}
