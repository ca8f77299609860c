// What to change: the plan, and the fixes beside it.

import type { JSX } from 'preact'
import type { ChangePictures } from '../../../model/pictures.js'
import type { FixGroupView } from '../view-types.js'
import { Kind, Notes, Picture, Section } from './parts.js'

const PICTURE_TITLES = {
  before: 'Before, where it shows most',
  after: 'After',
  difference: 'The difference, in red',
} as const

interface Props {
  groups: FixGroupView[]
  showScope(scope: number): void
}

export function Fixes({ groups, showScope }: Props): JSX.Element {
  return (
    <>
      {groups.map(({ title, remarks, fixes }, index) => (
        <Section id={index === 0 ? 'fixes' : 'more-fixes'} title={title}>
          <ol class="card findings fixes">
            {fixes.map(
              ({ kind, amount, remark, picture, message, advice, places, scope, pictures }) => (
                <li>
                  <div class="cost">
                    <b>{amount}</b>
                    <small>{remark}</small>
                    <Kind kind={kind} />
                  </div>
                  <div>
                    <p class="message">{message}</p>
                    <p>{advice}</p>
                    <p class="links">
                      <span class="badge" data-tone={pictures ? 'doubt' : 'good'}>
                        {picture}
                      </span>
                      {places.map((place, at) => (
                        <span>
                          {at > 0 && 'from '}
                          <code>{place}</code>
                        </span>
                      ))}
                      {scope !== null && (
                        <button class="link" onClick={() => showScope(scope)}>
                          Show the scope
                        </button>
                      )}
                    </p>
                    {pictures && <ChangeFigures pictures={pictures} />}
                  </div>
                </li>
              ),
            )}
          </ol>
          {remarks.length > 0 && <Notes notes={remarks} />}
        </Section>
      ))}
    </>
  )
}

export function ChangeFigures({ pictures }: { pictures: ChangePictures }): JSX.Element {
  return (
    <div class="change-pictures">
      {Object.entries(PICTURE_TITLES).map(([name, caption]) => (
        <figure>
          <Picture image={pictures[name as keyof typeof PICTURE_TITLES]} alt={caption} />
          <figcaption>{caption}</figcaption>
        </figure>
      ))}
    </div>
  )
}
