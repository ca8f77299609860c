// Memory by kind and by resource.

import type { JSX } from 'preact'
import { useState } from 'preact/hooks'
import { formatWhole } from '../../../views/numbers.js'
import { formatBytes } from '../../../model/bytes.js'
import { sum } from '../../../model/statistics.js'
import type { MemoryView } from '../view-types.js'
import { percent, Section } from './parts.js'

const FIRST_SHOWN = 8

export function Memory({ view: { sentences, resources } }: { view: MemoryView }): JSX.Element {
  const [count, setCount] = useState(FIRST_SHOWN)
  const kinds = [...new Set(resources.map(({ kind }) => kind))].map((kind) => ({
    kind,
    bytes: sum(resources.map((each) => (each.kind === kind ? each.bytes : 0))),
  }))
  return (
    <Section id="memory" title="Memory" lead={sentences}>
      {resources.length > 0 && (
        <div class="card padded">
          <div class="stacked" aria-hidden="true">
            {kinds.map(({ kind, bytes }) => (
              <i data-resource={kind} style={{ flexGrow: bytes }} />
            ))}
          </div>
          <div class="legend">
            {kinds.map(({ kind, bytes }) => (
              <span class="swatch" data-resource={kind}>
                {kind === 'canvas' ? kind : `${kind}s`} <b>{formatBytes(bytes)}</b>
              </span>
            ))}
          </div>
          <ol class="resources">
            {resources.slice(0, count).map(({ kind, name, count, bytes, place }) => (
              <li data-resource={kind}>
                <span>
                  {name} <small>{count > 1 ? `${formatWhole(count)} ${kind}s` : kind}</small>
                </span>
                <span>{place && <code>{place}</code>}</span>
                <span class="meter">
                  <i style={{ width: percent(bytes / (resources[0].bytes || 1)) }} />
                </span>
                <b>{formatBytes(bytes)}</b>
              </li>
            ))}
          </ol>
        </div>
      )}
      {resources.length > count && (
        <button class="more" onClick={() => setCount(Infinity)}>
          Show {resources.length - count} more
        </button>
      )}
    </Section>
  )
}
