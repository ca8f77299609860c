// The table of scopes, which sorts, folds and filters. A selected row opens in place.

import { Fragment, type JSX } from 'preact'
import { useEffect, useMemo, useState } from 'preact/hooks'
import type { RecordingView } from '../view-types.js'
import { namesAbove, percent, Section, Thumbnail } from './parts.js'
import { ScopeDetails } from './scope-details.js'
import { arrange, type Arrangement, type Row } from './table-rows.js'

const ROWS_AT_A_TIME = 200
/** In a table of more rows, a branch with less of the time begins folded. */
const FOLDS = { overRows: 25, underShare: 0.05 }
const [WHOLE_COLUMN, OWN_COLUMN] = [0, 1]

export interface Selection {
  scope: number
  /** It was picked elsewhere on the page. */
  scrolls: boolean
}

interface Props {
  view: RecordingView
  selection: Selection | null
  select(selection: Selection | null): void
}

export function ScopeTable({ view, selection, select }: Props): JSX.Element {
  const { scopes, columns } = view
  const [arrangement, setArrangement] = useState(() => firstArrangement(view))
  const [count, setCount] = useState(ROWS_AT_A_TIME)
  const change = (part: Partial<Arrangement>) => setArrangement({ ...arrangement, ...part })
  const { sortBy, isAscending, filter, isFlat, folded } = arrangement
  const rows = useMemo(() => arrange(scopes, arrangement), [arrangement])
  const selected = rows.findIndex(({ scope }) => scope === selection?.scope)

  useEffect(() => {
    if (!selection?.scrolls) return
    if (selected < 0) return change({ filter: '', folded: new Set() })
    const button = document.querySelector<HTMLElement>('.selected .name')!
    button.scrollIntoView()
    button.focus({ preventScroll: true })
    select({ ...selection, scrolls: false })
  }, [selection, selected])

  const header = (title: string, by: number | 'name', hint: string, isMain: boolean) => {
    const startsAscending = by === 'name'
    const isSorted = by === sortBy
    const sort = () =>
      isSorted && isAscending !== startsAscending
        ? change({ sortBy: null })
        : change({ sortBy: by, isAscending: isSorted !== startsAscending })
    return (
      <th
        class={isMain ? undefined : 'spare'}
        aria-sort={isSorted ? (isAscending ? 'ascending' : 'descending') : undefined}
      >
        <button title={hint} onClick={sort}>
          {title}
        </button>
      </th>
    )
  }
  const layout = (label: string, isFlat: boolean, sortBy: number) => (
    <button
      aria-pressed={isFlat === arrangement.isFlat}
      onClick={() => change({ isFlat, sortBy, isAscending: false })}
    >
      {label}
    </button>
  )
  const passes = scopes.flatMap(({ parent }, index) => (parent === null ? [] : index))
  const tools = (
    <>
      <input
        type="search"
        aria-label="Filter the scopes"
        placeholder="Filter by name or file"
        value={filter}
        onInput={({ currentTarget }) => change({ filter: currentTarget.value, folded: new Set() })}
      />
      <button
        disabled={isFlat}
        onClick={() => change({ folded: new Set(folded.size > 0 ? [] : passes) })}
      >
        {folded.size > 0 ? 'Unfold all' : 'Fold all'}
      </button>
      <div class="segments">
        {layout('Tree', false, WHOLE_COLUMN)}
        {layout('Flat', true, OWN_COLUMN)}
      </div>
    </>
  )
  const toggleFold = (scope: number) => {
    const next = new Set(folded)
    if (!next.delete(scope)) next.add(scope)
    change({ folded: next })
  }
  const shown = rows.slice(0, Math.max(count, selected + 1))
  return (
    <Section id="scopes" title="Scopes" tools={tools}>
      <div class="card">
        <table class="scopes">
          <thead>
            <tr>
              {header('Scope', 'name', 'A third click gives the order of execution', true)}
              {columns.map(({ title, hint, isMain }, index) => header(title, index, hint, isMain))}
            </tr>
          </thead>
          <tbody>
            {shown.map((row, index) => (
              <Fragment key={row.scope}>
                <ScopeRow
                  {...{ view, row, isFlat }}
                  isSelected={index === selected}
                  isFolded={folded.has(row.scope)}
                  onFold={() => toggleFold(row.scope)}
                  onSelect={() =>
                    select(index === selected ? null : { scope: row.scope, scrolls: false })
                  }
                />
                {index === selected && (
                  <tr class="opened">
                    <td colSpan={columns.length + 1}>
                      <ScopeDetails view={view} scope={scopes[row.scope]} />
                    </td>
                  </tr>
                )}
              </Fragment>
            ))}
          </tbody>
        </table>
        {rows.length === 0 && <p class="empty">No scope matches.</p>}
      </div>
      {rows.length > shown.length && (
        <button class="more" onClick={() => setCount(shown.length + ROWS_AT_A_TIME)}>
          Show more of the {rows.length} rows
        </button>
      )}
    </Section>
  )
}

function firstArrangement({ scopes }: RecordingView): Arrangement {
  const small = scopes.flatMap(({ parent }) =>
    parent !== null && scopes[parent].share < FOLDS.underShare ? parent : [],
  )
  const folded = new Set(scopes.length > FOLDS.overRows ? small : [])
  return { sortBy: WHOLE_COLUMN, isAscending: false, filter: '', isFlat: false, folded }
}

interface RowProps {
  view: RecordingView
  row: Row
  isFlat: boolean
  isSelected: boolean
  isFolded: boolean
  onFold(): void
  onSelect(): void
}

function ScopeRow(props: RowProps): JSX.Element {
  const { view, row, isFlat, isSelected, isFolded, onFold, onSelect } = props
  const { scopes, columns } = view
  const scope = scopes[row.scope]
  const above = namesAbove(scopes, scope).slice(scope.isOutsideFrames ? 0 : 1)
  const fold = (event: Event) => {
    event.stopPropagation()
    onFold()
  }
  return (
    <tr class={isSelected ? 'selected' : undefined} onClick={onSelect}>
      <th scope="row" style={{ '--depth': row.depth, '--hue': scope.hue }}>
        <div class="label">
          {row.isParent ? (
            <button
              class="fold"
              aria-label="Its children"
              aria-expanded={!isFolded}
              onClick={fold}
            />
          ) : (
            !isFlat && <span class="fold" />
          )}
          <button class="name" aria-expanded={isSelected}>
            {isFlat && <small>{above.join(' › ')}</small>}
            {scope.name}
          </button>
          <Thumbnail scope={scope} />
          <span class="meter">
            <i style={{ width: percent(Math.min(isFlat ? scope.ownShare : scope.share, 1)) }} />
          </span>
        </div>
      </th>
      {scope.cells.map(([, text], column) => (
        <td class={columns[column].isMain ? undefined : 'spare'}>{text}</td>
      ))}
    </tr>
  )
}
