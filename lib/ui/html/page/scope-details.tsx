// All that is known of one scope.

import type { JSX } from 'preact'
import { useLayoutEffect, useRef, useState } from 'preact/hooks'
import { printable } from '../../../views/terminal-text.js'
import type { RecordingView, ScopeView } from '../view-types.js'
import { Savings } from './findings.js'
import { Facts, namesAbove, Picture } from './parts.js'

const PICTURE_TITLES = {
  pixels: 'What it draws',
  pass: 'Its target, as it ended',
  overdraw: 'Overdraw',
}
const MAIN = /\bvoid\s+main\s*\(|^\s*@(fragment|compute)\b/
/** Lines of code need the whole width. */
const isCode = ([label]: [string, unknown]) => label === 'Shader' || label === 'First call'
const QUIET_LINE = /^\s*(#|\/\/)/

export function ScopeDetails({
  view,
  scope,
}: {
  view: RecordingView
  scope: ScopeView
}): JSX.Element {
  const { name, pictures, facts, times, why } = scope
  const [titles, ...rows] = times
  const stages = scope.shaders.flatMap((index, order) => {
    const { stages, isCut } = view.shaders[index]
    const of = scope.shaders.length > 1 ? ` ${order + 1} of ${scope.shaders.length}` : ''
    return stages.map(({ stage, source }) => ({
      title: `Shader${of}, ${printable(stage)}${isCut ? ' (only a part is kept)' : ''}`,
      source,
    }))
  })
  return (
    <div class="details">
      <p class="path">{[...namesAbove(view.scopes, scope), name].join(' › ')}</p>
      <div class="columns">
        {pictures.map(({ kind, image, caption }) => (
          <figure>
            <span class="mount">
              <Picture image={image} alt={PICTURE_TITLES[kind]} />
            </span>
            <figcaption>{PICTURE_TITLES[kind] + (caption ? `: ${caption}` : '')}</figcaption>
          </figure>
        ))}
        <Facts facts={facts.filter((fact) => !isCode(fact))} />
        {titles && (
          <table class="times">
            <tr>
              {titles.map((title) => (
                <th>{title}</th>
              ))}
            </tr>
            {rows.map((cells) => (
              <tr>
                {cells.map((cell) => (
                  <td>{cell}</td>
                ))}
              </tr>
            ))}
          </table>
        )}
      </div>
      <div class="code">
        <Facts facts={facts.filter(isCode)} />
      </div>
      {why && (
        <div class="why">
          <h4>Experiments: the time saved in a frame, with 95% intervals</h4>
          <Savings savings={why.savings} />
          {why.sentences.map((sentence) => (
            <p>{sentence}</p>
          ))}
        </div>
      )}
      {stages
        .filter(({ source }) => source !== '')
        .map((stage, index, all) => (
          <Source {...stage} startsOpen={index === all.length - 1} />
        ))}
    </div>
  )
}

interface SourceProps {
  title: string
  source: string
  startsOpen: boolean
}

function Source({ title, source, startsOpen }: SourceProps): JSX.Element {
  const [isOpen, setOpen] = useState(startsOpen)
  const listing = useRef<HTMLOListElement>(null)
  const lines = source.trimEnd().split(/\r?\n/)
  // An engine puts hundreds of its own lines ahead of the user's.
  useLayoutEffect(() => {
    const main = listing.current?.children[lines.findIndex((line) => MAIN.test(line))]
    if (main) listing.current!.scrollTop = (main as HTMLElement).offsetTop - 60
  }, [isOpen])
  return (
    <details open={isOpen} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        {title} <small>{lines.length === 1 ? '1 line' : `${lines.length} lines`}</small>
      </summary>
      {isOpen && (
        <ol class="source" tabIndex={0} ref={listing}>
          {lines.map((line) => (
            <li class={QUIET_LINE.test(line) ? 'quiet' : undefined}>
              {printable(line.replaceAll('\t', '  '))}
            </li>
          ))}
        </ol>
      )}
    </details>
  )
}
