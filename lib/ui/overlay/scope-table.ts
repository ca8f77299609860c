import type { LiveScope } from '../../api/live-view.js'
import { formatCount } from '../../views/numbers.js'
import { createName, html, setAttribute, setHidden, setLine, setName, setText } from './dom.js'
import { slowestFirst, ownMs, type Reading } from './reading.js'

/** These two match the style sheet: a row's height, and the most rows that can be partly in view. */
const ROW_PX = 20
const ROWS = 17
const INDENT_PX = 8
const MAX_INDENTS = 8
/** A table this short shows its slowest row at a glance. */
const MAX_OBVIOUS_SCOPES = 8

/** @internal */
export interface ScopeTable {
  element: HTMLElement
  /** `isFlat` lists the scopes by their own time, slowest first. */
  show(reading: Reading, isFlat: boolean): void
}

/**
 * The scope tree, with a bar for each scope's share of the frame's time. Only the rows in view
 * exist, so a thousand scopes cost no more to lay out than twenty.
 */
export function createScopeTable(): ScopeTable {
  const createRow = (role: string, name: HTMLElement) =>
    html('div', { role: 'row' }, name, html('span', { role }), html('span', { role }))
  const header = createRow('columnheader', html('span', { role: 'columnheader' }))
  const rows = Array.from({ length: ROWS }, () => createRow('cell', createName({ role: 'cell' })))
  const list = html('div', {}, ...rows)
  const table = html('div', { role: 'table', 'aria-label': 'Scopes', tabindex: 0 }, header, list)
  const [slowestPlace, slowestTime, slowestName] = [html('small'), html('b'), createName()]
  const slowestTitle = html('p', {}, html('b', {}, 'Most expensive'), slowestPlace, slowestTime)
  const slowest = html('div', { class: 'top-scope' }, slowestTitle, slowestName)
  // A finger can't hover for a title.
  const fullPath = html('p', { class: 'note', hidden: '' })
  const element = html('div', { class: 'scopes' }, slowest, table, fullPath)
  let listed: LiveScope[] = []
  let wasFlat = false
  /** Where the user has scrolled to, which a frame with fewer scopes or none must not lose. */
  let wantedTopPx = 0
  let topPx = 0
  let drawRows = () => {}

  table.onscroll = () => {
    if (table.scrollTop === topPx || !table.offsetParent) return
    wantedTopPx = topPx = table.scrollTop
    drawRows()
  }

  function show(reading: Reading, isFlat: boolean): void {
    const { scopes, clock, hasGpuTimes, gpuText, cpuText } = reading
    const sorted = slowestFirst(scopes)
    const countBefore = listed.length
    listed = isFlat ? sorted : scopes
    setHidden(element, scopes.length === 0)
    if (isFlat !== wasFlat) wantedTopPx = 0
    if (listed.length !== countBefore || isFlat !== wasFlat || table.scrollTop !== topPx) {
      list.style.height = `${listed.length * ROW_PX}px`
      // Or the old padding would hold the list open.
      list.style.paddingTop = '0'
      // The browser has a position of its own, which it may clamp, forget or bring back unasked.
      if (listed.length === countBefore && table.scrollTop > 0 && isFlat === wasFlat) {
        wantedTopPx = table.scrollTop
      }
      table.scrollTop = wantedTopPx
      topPx = table.scrollTop
    }
    wasFlat = isFlat

    const titles = [
      isFlat ? 'By own time' : 'Scope',
      hasGpuTimes ? `${clock} ms` : 'Draws',
      'CPU ms',
    ]
    titles.forEach((title, column) => setText(header.children[column], title))
    setAttribute(element, 'data-clock', hasGpuTimes ? 'gpu' : 'cpu')
    setHidden(slowest, isFlat || scopes.length <= MAX_OBVIOUS_SCOPES)
    if (!slowest.hidden) {
      const parents = sorted[0].path.slice(1, -1)
      setName(slowestName, ownName(sorted[0]))
      setText(slowestPlace, parents.length > 0 ? `in ${parents.join(' › ')}` : '')
      setText(slowestTime, `${(hasGpuTimes ? gpuText : cpuText)(ownMs(sorted[0]))} ms`)
    }

    drawRows = () => {
      const first = Math.max(0, Math.min(Math.floor(topPx / ROW_PX), listed.length - ROWS))
      list.style.paddingTop = `${first * ROW_PX}px`
      rows.forEach((row, index) => {
        const scope = listed[first + index]
        setHidden(row, !scope)
        if (!scope) return
        const { path, counts } = scope
        const [gpuMs, cpuMs] = isFlat
          ? [scope.gpuSelfMs, scope.cpuSelfMs]
          : [scope.gpuMs, scope.cpuMs]
        const draws = counts.draws === null ? '?' : formatCount(counts.draws)
        setName(row.children[0], isFlat ? flatName(scope, scopes) : path.at(-1) || '""')
        setText(row.children[1], hasGpuTimes ? gpuText(gpuMs) : draws)
        setText(row.children[2], cpuText(cpuMs))
        const share = hasGpuTimes ? gpuMs / scopes[0].gpuMs : cpuMs / scopes[0].cpuMs
        const indents = isFlat ? 0 : Math.min(path.length - 1, MAX_INDENTS)
        row.style.paddingLeft = `${indents * INDENT_PX + 4}px`
        row.style.backgroundSize = `${Math.round(share * 100) || 0}%`
        row.onclick = () => {
          const text = path.join(' › ')
          setLine(fullPath, fullPath.textContent === text ? '' : text)
        }
      })
    }
    drawRows()
  }
  return { element, show }
}

function ownName({ path, hasChildren }: LiveScope): string {
  return `${path.at(-1) || '""'}${hasChildren ? ' itself' : ''}`
}

/** Out of the tree, a name that is in several passes needs its parent. */
function flatName(scope: LiveScope, all: LiveScope[]): string {
  const { path } = scope
  const isShared = all.some((other) => other !== scope && other.path.at(-1) === path.at(-1))
  return isShared && path.length > 2 ? `${path.at(-2)} › ${ownName(scope)}` : ownName(scope)
}
