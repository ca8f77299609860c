// Where the time goes: the slowest effects and scopes, each pass, and the overdraw.

import type { JSX } from 'preact'
import { formatPercent } from '../../../views/numbers.js'
import type { RecordingView, ScopeView } from '../view-types.js'
import { namesAbove, percent, Picture, Section, Thumbnail } from './parts.js'

interface Props {
  view: RecordingView
  showScope(scope: number): void
}

export function Effects({ view: { effects }, showScope }: Props): JSX.Element | null {
  if (effects.length === 0) return null
  return (
    <Section id="effects" title="The slowest passes and effects">
      <ol class="card effects">
        {effects.map(({ name, amount, share, traffic, scope }) => (
          <li>
            <b>{amount}</b>
            <span class="meter" title={formatPercent(share)}>
              <i style={{ width: percent(share) }} />
            </span>
            <span>
              <button class="link" onClick={() => scope !== null && showScope(scope)}>
                {name}
              </button>{' '}
              <small>{traffic}</small>
            </span>
          </li>
        ))}
      </ol>
    </Section>
  )
}

export function Overdraw({ view: { scopes }, showScope }: Props): JSX.Element | null {
  const maps = scopes.flatMap(({ pictures }, index) =>
    pictures.flatMap((picture) => (picture.kind === 'overdraw' ? { index, ...picture } : [])),
  )
  if (maps.length === 0) return null
  return (
    <Section id="overdraw" title="Overdraw" lead={[`The ${maps[0].caption}.`]}>
      <div class="tiles maps">
        {maps.map(({ index, image }) => (
          <button class="card tile" onClick={() => showScope(index)}>
            <span class="mount">
              <Picture image={image} alt="" />
            </span>
            <span class="words">
              <Names scopes={scopes} index={ownScopeFor(scopes, index)} />
            </span>
          </button>
        ))}
      </div>
    </Section>
  )
}

export function Slowest({ view: { slowest, scopes }, showScope }: Props): JSX.Element | null {
  if (slowest.items.length === 0) return null
  const hasPictures = slowest.items.some(({ scope }) => scopes[scope].pictures.length > 0)
  return (
    <Section id="slowest" title="Where the time goes" lead={[`${slowest.title}.`]}>
      <div class="tiles">
        {slowest.items.map(({ scope: index, amount, share, details }) => {
          const scope = scopes[index]
          const isParent = scopes.some(({ parent }) => parent === index)
          return (
            <button class="card tile" onClick={() => showScope(index)}>
              {hasPictures && (
                <span class="mount">
                  <Thumbnail scope={scope} />
                </span>
              )}
              <span class="words">
                <span class="amount">
                  <b>{amount}</b>
                  {formatPercent(share)}
                </span>
                <span class="meter">
                  <i style={{ width: percent(share) }} />
                </span>
                {isParent ? (
                  <Names scopes={scopes} index={index} suffix=", outside its children" />
                ) : (
                  <Names scopes={scopes} index={ownScopeFor(scopes, index)} />
                )}
                {details.map((detail) => (
                  <small>{detail}</small>
                ))}
              </span>
            </button>
          )
        })}
      </div>
    </Section>
  )
}

export function Passes({ view, showScope }: Props): JSX.Element | null {
  const { scopes, clocks } = view
  const passes = view.passes.map((index) => ({
    index,
    picture: scopes[index].pictures.find(({ kind }) => kind === 'pass')!,
  }))
  if (passes.length === 0) return null
  return (
    <Section
      id="passes"
      title="Passes"
      lead={['What each one left in its target, in their order.']}
    >
      <div class="passes">
        {passes.map(({ index, picture: { image, caption } }) => (
          <button class="card tile" title={caption} onClick={() => showScope(index)}>
            <span class="mount">
              <Picture {...{ image }} alt="" />
            </span>
            <span class="words">
              <Names scopes={scopes} index={ownScopeFor(scopes, index)} />
              <small>{`${scopes[index].cells[0][1]} ${clocks[0].unit}`}</small>
            </span>
          </button>
        ))}
      </div>
    </Section>
  )
}

function Names({
  scopes,
  index,
  suffix = '',
}: {
  scopes: ScopeView[]
  index: number
  suffix?: string
}): JSX.Element {
  return (
    <>
      <small>{namesAbove(scopes, scopes[index]).slice(1).join(' › ')}</small>
      <strong>{scopes[index].name + suffix}</strong>
    </>
  )
}

/** The page's own scope that holds nothing but this one, as its name says more. Else this one. */
function ownScopeFor(scopes: ScopeView[], index: number): number {
  let inner = index
  while (scopes[inner].isAutomatic) {
    const { parent } = scopes[inner]
    if (parent === null || scopes[parent].parent === null) return index
    if (scopes.filter((scope) => scope.parent === parent).length > 1) return index
    inner = parent
  }
  return inner
}
