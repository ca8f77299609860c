// All that is known of one scope.

import type { JSX } from 'preact'
import { printable } from '../../../views/terminal-text.js'
import type { RecordingView, ScopeView } from '../view-types.js'
import { Savings } from './findings.js'
import { Facts, namesAbove, Picture } from './parts.js'
import { ShaderSplit, Source } from './shader.js'

const PICTURE_TITLES = {
  pixels: 'What it draws',
  pass: 'Its target, as it ended',
  overdraw: 'Overdraw',
  runs: 'For each pixel',
}
/** Lines of code need the whole width. */
const isCode = ([label]: [string, unknown]) => label === 'Shader' || label === 'First call'

export function ScopeDetails({
  view,
  scope,
}: {
  view: RecordingView
  scope: ScopeView
}): JSX.Element {
  const { name, pictures, facts, times, why, split } = scope
  const [titles, ...rows] = times
  const stages = scope.shaders.flatMap((index, order) => {
    const { stages, isCut } = view.shaders[index]
    const of = scope.shaders.length > 1 ? ` ${order + 1} of ${scope.shaders.length}` : ''
    return stages.map(({ stage, source, written }) => ({
      title: `Shader${of}, ${printable(stage)}${isCut ? ' (only a part is kept)' : ''}`,
      source,
      written,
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
      {split && <ShaderSplit split={split} hue={scope.hue} />}
      {stages
        .filter(({ source }) => source !== '' && source !== split?.source)
        .map((stage, index, all) => (
          <Source {...stage} startsOpen={!split && index === all.length - 1} />
        ))}
    </div>
  )
}
