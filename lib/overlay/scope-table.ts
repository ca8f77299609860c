import { html, setAttribute, setText } from './dom.js'
import type { Reading } from './reading.js'

/** These two match the style sheet: a row's height, and the most rows that can be partly in view. */
const ROW_PX = 20
const ROWS = 17
const INDENT_PX = 10
const MAX_INDENTS = 12

/** @internal */
export interface ScopeTable {
  element: HTMLElement
  show(reading: Reading): void
}

/**
 * The scope tree, with a bar for each scope's share of the frame's GPU time. Only the rows in view
 * exist, so a thousand scopes cost no more to lay out than twenty.
 */
export function createScopeTable(): ScopeTable {
  const createRow = (role: string, ...texts: string[]) =>
    html('div', { role: 'row' }, ...texts.map((text) => html('span', { role }, text)))
  const header = createRow('columnheader', 'Scope', '', 'CPU ms')
  const rows = Array.from({ length: ROWS }, () => createRow('cell', '', '', ''))
  const list = html('div', {}, ...rows)
  const element = html('div', { role: 'table', 'aria-label': 'Scopes', tabindex: 0 }, header, list)
  let first = 0

  function show(reading: Reading): void {
    const { scopes, clock, gpuText, cpuText } = reading
    element.onscroll = () => {
      first = Math.max(0, Math.floor(element.scrollTop / ROW_PX))
      show(reading)
    }
    first = Math.min(first, Math.max(0, scopes.length - ROWS))
    element.hidden = scopes.length === 0
    list.style.height = `${scopes.length * ROW_PX}px`
    list.style.paddingTop = `${first * ROW_PX}px`
    setText(header.children[1], `${clock} ms`)
    rows.forEach((row, index) => {
      const scope = scopes[first + index]
      row.hidden = !scope
      if (!scope) return
      const { path, gpuMs, cpuMs } = scope
      const name = path.at(-1) || '""'
      const texts = [name, gpuText(gpuMs), cpuText(cpuMs)]
      texts.forEach((text, column) => setText(row.children[column], text))
      setAttribute(row, 'title', name)
      row.style.paddingLeft = `${Math.min(path.length - 1, MAX_INDENTS) * INDENT_PX + 4}px`
      row.style.backgroundSize = `${Math.round((gpuMs / scopes[0].gpuMs) * 100) || 0}%`
    })
  }
  return { element, show }
}
