import { download } from '../../api/download.js'
import type { Found } from '../../api/live-findings.js'
import { markOwnWork } from '../../core/timers/own-work.js'
import type { LiveFrame } from '../../api/live-view.js'
import { runInSlices } from '../../api/run-in-slices.js'
import { writeSpeedscope } from '../../files/speedscope/write.js'
import {
  button,
  createName,
  html,
  setAttribute,
  setHidden,
  setLine,
  setName,
  setText,
} from './dom.js'
import { createFindingsList } from './findings-list.js'
import { createGraph } from './graph.js'
import { Playhead } from './playhead.js'
import { read, type Reading } from './reading.js'
import { createScopeTable } from './scope-table.js'
import type { Source } from './source.js'

/** The slider's steps while it is not yet known how many frames are kept. */
const LIVE_STEPS = 10_000
const SAVE_ERROR_MS = 8000
/** Stutter is noticed from this share of the frames, or from one that is so much late. */
const NOTICED = { share: 0.02, ms: 50 }

/** @internal */
export interface Panel {
  element: HTMLElement
  /** Redraws the graphs and, unless `graphsOnly`, the numbers. Does nothing while paused. */
  tick(graphsOnly: boolean): void
}

/**
 * The panel's elements, and what its controls do. All that can be pressed comes first and never
 * changes height, and the panel grows away from its corner, so nothing moves under the pointer.
 */
export function createPanel(source: Source, budgetMs: number, isCollapsed: boolean): Panel {
  const playhead = new Playhead(() => (source.status().isBlank ? undefined : source.profiler()))
  let graphed: LiveFrame[] = []
  /** How many times in a row Slowest has been pressed. */
  let slowRank = 0
  let isFlat = false
  let saveError = { message: '', untilMs: 0 }

  function act(action: () => void, nextSlowRank: number = 0): void {
    markOwnWork()
    action()
    slowRank = nextSlowRank
    saveError.untilMs = 0
    update()
  }
  async function saveFile(): Promise<void> {
    act(() => {}, slowRank)
    try {
      const onShow = await playhead.look()[0]!.record()
      const recordings = (await source.toSave?.(onShow)) ?? [onShow]
      await runInSlices(download(await runInSlices(writeSpeedscope(recordings))))
    } catch (error) {
      saveError = { message: (error as Error).message, untilMs: performance.now() + SAVE_ERROR_MS }
      update()
    }
  }

  const [headline, gpuName, gpuTime, cpuTime] = [html('b'), html('b'), html('b'), html('b')]
  const rate = html('small')
  const budget = html('small', {}, `budget ${+budgetMs.toPrecision(3)} ms`)
  const memory = html('small', {
    title: 'What the page has asked for since the profiler attached. Drivers add to it.',
  })
  const counts = html('p', { class: 'counts' })
  const warning = html('p', { class: 'warning', role: 'status' })

  const toggle = button(() => act(() => (isCollapsed = !isCollapsed)), headline, rate)
  const pause = button(() =>
    act(() => (playhead.held ? (playhead.held = null) : playhead.pick(() => Infinity))),
  )
  const slowest = button(() => act(() => playhead.pickSlowest(slowRank), slowRank + 1))
  const save = button(saveFile, 'Save')
  const order = button(() => act(() => (isFlat = !isFlat), slowRank))
  const slider = html('input', { type: 'range', 'aria-label': 'Frame' })
  slider.oninput = () => {
    const step = slider.valueAsNumber
    const indexAmong = ({ length }: LiveFrame[]) => Math.round((step / LIVE_STEPS) * (length - 1))
    act(() => playhead.pick(playhead.held ? () => step : indexAmong))
  }
  const controls = source.createControls?.((action) =>
    act(() => {
      playhead.held = null
      action()
    }),
  )

  // By number, because more frames have arrived since the graphs were drawn.
  const pickBar = (fromRight: number) =>
    act(() => playhead.pickNumber((graphed.at(-1 - fromRight) ?? graphed[0])?.number))
  const gpuGraph = createGraph(budgetMs, [gpuName, gpuTime, budget], pickBar)
  const cpuGraph = createGraph(budgetMs, [html('b', {}, 'CPU'), cpuTime, memory], pickBar)
  const findings = createFindingsList((number) => act(() => playhead.pickNumber(number)))
  const stalls = html('ul', { 'aria-label': 'Stalls' })
  const table = createScopeTable()
  const body = html(
    'div',
    { class: 'body' },
    html('p', { class: 'buttons' }, pause, slowest, save),
    html('p', { class: 'buttons' }, slider, order),
    html('div', {}, gpuGraph.element, cpuGraph.element),
    controls?.element ?? '',
    counts,
    findings.element,
    warning,
    stalls,
    table.element,
  )
  const element = html('section', { 'aria-label': 'GPU profiler' }, toggle, body)

  function update(graphsOnly?: boolean): void {
    if (graphsOnly && isCollapsed) return
    const [view, frames, picked] = playhead.look()
    graphed = frames
    if (!isCollapsed) {
      gpuGraph.draw(view?.timer === 'none' ? 'interval' : 'gpu', graphed, picked)
      cpuGraph.draw('cpu', graphed, picked)
    }
    if (graphsOnly) return

    const status = source.status()
    const reading = read(view, picked, status)
    const found = source.findings()
    const trouble = troubleWords(found)
    setHidden(body, isCollapsed)
    // First, as it reads its scroll position, which after any change would force a layout.
    if (!isCollapsed) table.show(reading, isFlat)
    setAttribute(toggle, 'aria-expanded', !isCollapsed)
    const isFlagged = reading.isSuspect || view?.dropped || (isCollapsed && trouble)
    setAttribute(toggle, 'class', isFlagged ? 'suspect' : '')
    setText(headline, reading.headline)
    setText(rate, isCollapsed ? badgeText(reading, trouble) : reading.rate)
    if (isCollapsed) return

    setLine(warning, performance.now() < saveError.untilMs ? saveError.message : reading.warning)
    showTimes(reading)
    setText(pause, picked ? 'Resume' : 'Pause')
    setText(slowest, slowRank ? 'Next slowest' : 'Slowest')
    setText(order, isFlat ? 'As a tree' : 'By own time')
    for (const control of [pause, slowest, save, slider, order]) {
      if (control.disabled !== (graphed.length === 0)) control.disabled = graphed.length === 0
    }
    setAttribute(slider, 'max', picked ? view!.frames.length - 1 : LIVE_STEPS)
    setAttribute(slider, 'aria-valuetext', picked ? reading.headline : 'Live')
    const step = picked ? playhead.index : LIVE_STEPS
    if (slider.valueAsNumber !== step) slider.valueAsNumber = step
    controls?.update()
    // Held frames keep the findings that they were paused with.
    if (!picked || status.areFindingsOlder) findings.show(found, !status.areFindingsOlder)
    setHidden(stalls, reading.stalls.length === 0)
    if (picked) stalls.replaceChildren(...reading.stalls.map(stallRow))
  }

  function showTimes(reading: Reading): void {
    const { hasGpuTimes } = reading
    setText(gpuName, hasGpuTimes ? reading.clock : 'Interval')
    setText(gpuTime, hasGpuTimes ? reading.gpu : reading.interval)
    setText(cpuTime, reading.cpu)
    setText(memory, reading.memory)
    setLine(counts, reading.counts)
  }

  update()
  return {
    element,
    tick(graphsOnly) {
      if (playhead.held) return
      if (!graphsOnly) source.advance?.()
      update(graphsOnly)
    },
  }
}

function badgeText({ hasGpuTimes, clock, gpu, cpu }: Reading, trouble: string | null): string {
  const time = hasGpuTimes ? `${clock} ${gpu}` : cpu
  return trouble ? `${time} · ${trouble}` : time
}

/** Stutter shows even if nothing explains it, but for the odd frame that any machine misses. */
function troubleWords(found: Found | null): string | null {
  const count = found?.findings.filter(({ when }) => when !== 'loading').length
  if (count) return `${count} finding${count > 1 ? 's' : ''}`
  const slow = found?.slowFrames
  if (!slow?.count) return null
  const isNoticed =
    slow.count >= Math.max(found!.frames * NOTICED.share, 2) ||
    slow.worst[0].ms - slow.usualMs >= NOTICED.ms
  return isNoticed ? `${slow.count} slow frame${slow.count > 1 ? 's' : ''}` : null
}

function stallRow({ title, ms }: Reading['stalls'][number]): HTMLElement {
  const name = createName()
  setName(name, title)
  return html('li', {}, name, html('span', {}, `${Math.round(ms)} ms`))
}
