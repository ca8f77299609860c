// What the overlay shows under `data-auto`: one of the page's contexts, with a way to choose
// another, and a way to ask for GPU times where they can't be had for free.

import { readFindings, type Found } from '../../api/live-findings.js'
import { readLiveView, type LiveView } from '../../api/live-view.js'
import type { Profiler } from '../../api/profiler.js'
import { cleanName } from '../../model/addresses.js'
import type { Recording } from '../../model/recording.js'
import { button, html, setAttribute, setHidden, setLine, setText } from '../../ui/overlay/dom.js'
import type { Controls, Source, Status } from '../../ui/overlay/source.js'
import type { AddOn } from './add-on.js'
import type { AutoContext } from './auto-context.js'
import type { AutoPage } from './auto-page.js'
import { GpuSample } from './gpu-sample.js'

/** A context that has not drawn for this long gives way to one that is drawing. */
const RESTING_MS = 3000
const DOUBLE_TAP_MS = 600
const NOTHING_DRAWN =
  'Nothing has drawn with WebGL or WebGPU. A worker is not seen, and an iframe needs the script too.'
const AT_REST =
  'The page draws only on demand. Move or tap the scene, so that there is something to measure.'

export class AutoSource implements Source {
  readonly #page: AutoPage
  readonly #addOn: AddOn
  readonly #samples = new WeakMap<AutoContext, GpuSample>()
  #shown: WeakRef<AutoContext> | undefined
  #isChosenByUser = false

  constructor(page: AutoPage, addOn: AddOn) {
    this.#page = page
    this.#addOn = addOn
  }

  /** Turns to the largest of the contexts that are drawing. */
  advance(): void {
    this.#sample()?.advance()
    const shown = this.#shown?.deref()
    if (shown && (this.#isChosenByUser || this.#samples.has(shown))) return
    const drawn = this.#drawn()
    const drawing = drawn.filter(({ drawnMs }) => performance.now() - drawnMs < RESTING_MS)
    const largest = drawing.reduce(
      (a, b) => (b.attached.pixels() > a.attached.pixels() ? b : a),
      drawing.includes(shown!) ? shown! : drawing[0],
    )
    const next = largest ?? shown ?? drawn.at(-1)
    if (next && next !== shown) this.#shown = new WeakRef(next)
    this.#isChosenByUser = false
  }

  profiler(): Profiler | undefined {
    return this.#shown?.deref()?.profiler
  }

  status(): Status {
    return { ...this.#ownStatus(), ...this.#addOn.status() }
  }

  #ownStatus(): Status {
    if (!this.profiler()) return { headline: 'No frames yet', warning: NOTHING_DRAWN }
    const sample = this.#sample()
    if (this.#page.runningChecks > 0 || sample?.state === 'checking') {
      return { headline: 'Checking the timer', isBlank: true, areFindingsOlder: true }
    }
    if (!sample) return {}
    if (sample.failure) return { headline: 'Could not measure', warning: sample.failure }
    if (sample.state === 'measuring' && !sample.isUnderWay())
      return { headline: 'Waiting for a frame', warning: AT_REST, areFindingsOlder: true }
    const headline = sample.state === 'done' ? 'GPU sample' : 'Measuring the GPU'
    return { headline, areFindingsOlder: true }
  }

  findings(): Found | null {
    const profiler = this.profiler()
    if (!profiler || this.#page.runningChecks > 0 || this.#addOn.isBusy()) return null
    const sample = this.#sample()
    return sample ? sample.found : readFindings(profiler)
  }

  /** Every context goes in the file, and so do the recordings that a sample or a search interrupted. */
  async toSave(onShow: Recording): Promise<Recording[]> {
    const shown = this.#shown?.deref()
    const drawn = this.#drawn()
    const labels = labelsOf(drawn)
    const saved: Recording[] = []
    for (const context of new Set([...(shown ? [shown] : []), ...drawn])) {
      const sample = this.#samples.get(context)
      const latest = context === shown ? onShow : await recordingOf(readLiveView(context.profiler))
      const views = [sample?.interrupted, this.#addOn.interrupted.get(context)]
      const all = [latest, ...(await Promise.all(views.map((view) => recordingOf(view ?? null))))]
      const label = drawn.length > 1 ? labels[drawn.indexOf(context)] : undefined
      all.forEach((each, at) => {
        const isFirst =
          all.findIndex((other) => other?.facts!.recordingId === each?.facts!.recordingId) === at
        if (each && isFirst) saved.push(label ? labelled(each, label) : each)
      })
    }
    return shown ? saved : [onShow, ...saved]
  }

  createControls(act: (action: () => void) => void): Controls {
    const chooser = html('select', { 'aria-label': 'Context' })
    const [state, reason, request] = [html('b'), html('small'), html('button')]
    const gpuRow = html('p', { class: 'buttons' }, html('span', {}, state, reason), request)
    const addOn = this.#addOn
    const fixes = html('button')
    const report = button(() => act(() => void addOn.report(() => this.#allRecordings())), 'Report')
    const addOnRow = html('p', { class: 'buttons' }, fixes, report)
    const element = html('div', { class: 'controls' }, chooser, gpuRow, addOnRow)
    let listed: WeakRef<AutoContext>[] = []
    chooser.onchange = () =>
      act(() => {
        this.#shown = listed[chooser.selectedIndex]
        this.#isChosenByUser = true
      })
    // Each of these undoes its own last press, so a stray one must not count.
    let pressedMs = -Infinity
    const toggling =
      (toggle: () => void) =>
      ({ timeStamp }: Event) => {
        if (timeStamp - pressedMs < DOUBLE_TAP_MS || this.#sample()?.isUnderWay()) return
        pressedMs = timeStamp
        act(toggle)
      }
    request.onclick = toggling(() => this.#toggleSample())
    fixes.onclick = toggling(() => this.#toggleFixes())

    const update = () => {
      const shown = this.#shown?.deref()
      const drawn = this.#drawn()
      const labels = labelsOf(drawn)
      listed = drawn.map((context) => new WeakRef(context))
      // Changing the list would close it, if the user has it open.
      if (`${labels}` !== `${[...chooser.options].map(({ text }) => text)}`) {
        chooser.replaceChildren(...labels.map((label) => new Option(label)))
      }
      if (chooser.selectedIndex !== drawn.indexOf(shown!))
        chooser.selectedIndex = drawn.indexOf(shown!)
      const sample = this.#sample()
      const why = shown?.whyNoGpuTimes
      setHidden(chooser, drawn.length < 2)
      setHidden(gpuRow, !why || addOn.isBusy())
      setHidden(element, !shown)
      setText(fixes, addOn.stopper() ? 'Stop' : 'Find fixes')
      setAttribute(report, 'aria-disabled', addOn.isBusy())
      if (!why) return
      setText(state, sample ? 'GPU times by waiting' : 'GPU time unknown')
      setText(reason, sample ? "they include the CPU's" : why)
      const label = sample ? 'Back to live' : 'Measure GPU'
      setAttribute(request, 'aria-disabled', sample?.isUnderWay() ?? false)
      setLine(request, shown.attached.waitingBackend ? label : '')
    }
    return { element, update }
  }

  #toggleFixes(): void {
    const [context, stopper] = [this.#shown?.deref(), this.#addOn.stopper()]
    if (stopper) return stopper.abort(new Error('it was stopped'))
    if (!context || this.#addOn.isBusy()) return
    const sample = this.#sample()
    this.#samples.delete(context)
    void this.#addOn.findFixes(context, sample)
  }

  async #allRecordings(): Promise<Recording[]> {
    return this.toSave(await readLiveView(this.profiler()!)!.record())
  }

  #toggleSample(): void {
    const context = this.#shown?.deref()
    const sample = this.#sample()
    if (sample) {
      this.#samples.delete(context!)
      sample.close()
    } else if (context && !context.isHeld) {
      this.#samples.set(context, new GpuSample(context))
    }
  }

  #sample(): GpuSample | undefined {
    return this.#samples.get(this.#shown?.deref() as AutoContext)
  }

  #drawn(): AutoContext[] {
    return this.#page.contexts().filter(({ drawnMs }) => drawnMs >= 0)
  }
}

function labelsOf(contexts: AutoContext[]): string[] {
  return contexts.map(({ attached, logs }, index) =>
    [`${index + 1}: ${cleanName(attached.label())}`, ...logs.engines].join(', '),
  )
}

/** One context that has nothing to save must not keep the others from being saved. */
async function recordingOf(view: LiveView | null): Promise<Recording | undefined> {
  return view?.record().catch(() => undefined)
}

function labelled(recording: Recording, label: string): Recording {
  const facts = { ...recording.facts!, context: label }
  return { ...recording, name: `${recording.name} (${label})`, facts }
}
