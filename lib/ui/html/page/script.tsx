// Where the main thread's time goes.

import type { JSX } from 'preact'
import type { ScriptRow } from '../../../views/script-rows.js'
import { percent, Section } from './parts.js'

export function Script({ rows }: { rows: ScriptRow[] }): JSX.Element {
  return (
    <Section
      id="script"
      title="Main thread"
      lead={['In the average frame and the gap before it, from samples.']}
    >
      <div class="card padded">
        <ol class="resources">
          {rows.map(({ name, amount, share, place }) => (
            <li data-tone="cpu">
              <span>{name}</span>
              <span>{place && <code>{place}</code>}</span>
              <span class="meter">
                <i style={{ width: percent(share) }} />
              </span>
              <b>{amount}</b>
            </li>
          ))}
        </ol>
      </div>
    </Section>
  )
}
