import type { LiveFrame } from '../api/live-view.js'
import { html, setAttribute, setText } from './dom.js'
import { createGraph } from './graph.js'
import type { Playhead } from './playhead.js'
import { read } from './reading.js'
import { createScopeTable } from './scope-table.js'

/** @internal */
export interface Panel {
  element: HTMLElement
  /** Redraws the graphs and, unless `graphsOnly`, the numbers. */
  update(graphsOnly?: boolean): void
}

/** The panel's elements, and what its controls do. */
export function createPanel(playhead: Playhead, budgetMs: number, isCollapsed: boolean): Panel {
  let graphed: LiveFrame[] = []
  /** How many times in a row Slowest has been pressed. */
  let slowRank = 0
  let saveError = ''

  function act(action: () => void, nextSlowRank: number = 0): void {
    action()
    slowRank = nextSlowRank
    saveError = ''
    update()
  }
  function button(onclick: () => void, ...label: (Node | string)[]): HTMLButtonElement {
    return Object.assign(html('button', {}, ...label), { onclick })
  }
  const headline = html('b')
  const rate = html('small')
  const gpuName = html('b')
  const gpuTime = html('b')
  const cpuTime = html('b')
  const memory = html('small', {
    title: 'What the page has asked for since the profiler attached. Drivers add to it.',
  })
  const warning = html('p', { class: 'warning' })

  const toggle = button(() => act(() => (isCollapsed = !isCollapsed)), headline, rate)
  const pause = button(() =>
    act(() => (playhead.held ? (playhead.held = null) : playhead.pick(() => Infinity))),
  )
  const slowest = button(() => act(() => playhead.pickSlowest(slowRank), slowRank + 1))
  const save = button(async () => {
    try {
      await playhead.look()[0]?.download()
    } catch (error) {
      saveError = (error as Error).message
      update()
    }
  }, 'Save')
  const slider = html('input', { type: 'range', 'aria-label': 'Frame' })
  slider.oninput = () => act(() => playhead.pick(() => slider.valueAsNumber))

  // By number, because more frames have arrived since the graphs were drawn.
  const pickBar = (fromRight: number) =>
    act(() => playhead.pickNumber((graphed.at(-1 - fromRight) ?? graphed[0])?.number))
  const budget = html('small', {}, `budget ${+budgetMs.toPrecision(3)} ms`)
  const graphs = [
    createGraph('gpu', budgetMs, [gpuName, gpuTime, budget], pickBar),
    createGraph('cpu', budgetMs, [html('b', {}, 'CPU'), cpuTime, memory], pickBar),
  ]
  const stalls = html('ul', { 'aria-label': 'Stalls' })
  const table = createScopeTable()
  const body = html(
    'div',
    { class: 'body' },
    warning,
    ...graphs.map(({ element }) => element),
    html('p', {}, pause, slowest, save),
    slider,
    stalls,
    table.element,
  )
  const element = html('section', { 'aria-label': 'GPU profiler' }, toggle, body)

  function update(graphsOnly?: boolean): void {
    if (graphsOnly && isCollapsed) return
    const [view, frames, picked] = playhead.look()
    graphed = frames
    if (!isCollapsed) for (const graph of graphs) graph.draw(graphed, picked)
    if (graphsOnly) return

    const reading = read(view, picked)
    const { clock, gpu, cpu } = reading
    body.hidden = isCollapsed
    setAttribute(toggle, 'aria-expanded', !isCollapsed)
    setAttribute(toggle, 'class', reading.isSuspect || view?.dropped ? 'suspect' : '')
    setText(headline, reading.headline)
    setText(rate, isCollapsed ? `${clock} ${gpu}` : reading.rate)
    if (isCollapsed) return

    warning.hidden = !(saveError || reading.warning)
    setText(warning, saveError || reading.warning)
    setText(gpuName, clock)
    setText(gpuTime, gpu)
    setText(cpuTime, cpu)
    setText(memory, reading.memory)
    setText(pause, picked ? 'Resume' : 'Pause')
    setText(slowest, slowRank ? 'Next slowest' : 'Slowest')
    pause.disabled = slowest.disabled = save.disabled = graphed.length === 0
    slider.hidden = !picked
    if (picked) {
      setAttribute(slider, 'max', view!.frames.length - 1)
      setAttribute(slider, 'aria-valuetext', reading.headline)
      slider.valueAsNumber = playhead.index
    }
    stalls.hidden = reading.stalls.length === 0
    if (picked) {
      stalls.replaceChildren(
        ...reading.stalls.map(({ title, ms }) =>
          html('li', { title }, html('span', {}, title), html('span', {}, `${Math.round(ms)} ms`)),
        ),
      )
    }
    table.show(reading)
  }

  return { element, update }
}
