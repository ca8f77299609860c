// The findings of the recording on show: a line each, which opens to say where and what to do.

import type { Finding } from '../../analysis/report-types.js'
import type { Found } from '../../api/live-findings.js'
import { html, setHidden, setLine, setText } from './dom.js'
import { findingView } from '../../views/findings.js'

const MAX_LISTED = 20

/** @internal */
export interface FindingsList {
  element: HTMLElement
  /** `hasFrames` says that the findings' frames are those on show. */
  show(found: Found | null, hasFrames: boolean): void
}

type Item = ReturnType<typeof createItem>

export function createFindingsList(pickFrame: (number: number) => void): FindingsList {
  const summary = html('p')
  const list = html('div', { tabindex: -1 })
  const element = html('div', { class: 'findings', role: 'group', 'aria-label': 'Findings' })
  element.append(summary, list)
  /** Kept from one search to the next, so that an open one stays open and a focused one focused. */
  let items = new Map<string, Item>()

  function show(found: Found | null, hasFrames: boolean): void {
    setHidden(element, !found || (!found.slowFrames && found.findings.length === 0))
    if (!found) return
    setText(summary, summaryOf(found))
    const shown = new Map<string, Item>()
    // A report has its leaks last, where so small a list would hide them.
    const leaks = found.findings.filter(({ kind }) => kind === 'leak')
    for (const finding of [...new Set([...leaks, ...found.findings])].slice(0, MAX_LISTED)) {
      let key = `${finding.kind} ${finding.when} ${finding.subject}`
      while (shown.has(key)) key += '+'
      const item = items.get(key) ?? createItem(pickFrame)
      item.show(finding, hasFrames)
      shown.set(key, item)
    }
    for (const [key, { element }] of items) if (!shown.has(key)) element.remove()
    items = shown
    ;[...shown.values()].forEach(({ element }, index) => {
      if (list.children[index] !== element) list.insertBefore(element, list.children[index] ?? null)
    })
  }
  return { element, show }
}

function summaryOf({ slowFrames, frames, findings }: Found): string {
  if (!slowFrames?.count)
    return findings.length > 0 ? 'Findings' : `No stutter or leak in ${frames} frames`
  const { count, worst } = slowFrames
  return `${count} of ${frames} frames slow, the worst ${Math.round(worst[0].ms)} ms`
}

function createItem(pickFrame: (number: number) => void) {
  const [amount, message, place, advice] = [html('b'), html('span'), html('p'), html('p')]
  const goTo = html('button')
  const title = html('summary', {}, amount, message)
  const element = html('details', {}, title, place, advice, goTo)

  function show(finding: Finding, hasFrames: boolean): void {
    const { frames } = finding
    const words = findingView(finding)
    setText(amount, words.amount || finding.kind)
    setText(message, finding.when === 'loading' ? `while loading: ${words.message}` : words.message)
    setLine(place, words.places.length > 0 ? `at ${words.places[0]}` : '')
    setText(advice, words.advice)
    setLine(goTo, hasFrames && frames.length > 0 ? `Show frame ${frames[0]}` : '')
    goTo.onclick = () => pickFrame(frames[0])
  }
  return { element, show }
}
