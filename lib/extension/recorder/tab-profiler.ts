// Does what one tab's panel asks, one thing at a time, and keeps the state that the panel shows.

import type { SpeedscopeFile } from '../../files/speedscope/file.js'
import { asSentence } from '../../session/messages.js'
import type { UsedPage } from '../../session/used-page.js'
import { unlessAborted, waitAtMost } from '../../session/wait-at-most.js'
import type { FrozenScene, ScenePart, Tried } from '../../session/why/frozen-scene.js'
import { shown } from '../../ui/html/views/words.js'
import { IDLE, type Request, type TabState, type Trial } from '../messages.js'
import { saveReport } from '../saved-reports.js'
import { AttachedTab } from './attached-tab.js'
import { resultView, sceneView, triedView } from './tab-views.js'

const CANCELLED = 'it was cancelled'
const SKIPPED = 'the rest was skipped'
const PANEL_CLOSED = 'the panel was closed'
/** With no panel, nobody is there to skip the wait for a page that doesn't answer. */
const UNWATCHED_MS = 30_000

interface Frozen {
  page: UsedPage
  scene: FrozenScene
  parts: ScenePart[]
}

export class TabProfiler {
  state: TabState = IDLE
  readonly #tabId: number
  readonly #onChange: () => void
  #tab: AttachedTab | undefined
  #frozen: Frozen | undefined
  /** Never rejects. */
  #working: Promise<void> = Promise.resolve()
  /** Ends the recording or the search, and keeps what it has. */
  #stop = new AbortController()

  constructor(tabId: number, onChange: () => void) {
    this.#tabId = tabId
    this.#onChange = onChange
  }

  /** One that doesn't fit the stage, as after a double click, is ignored. */
  request(request: Request): void {
    const { stage } = this.state
    if (request.type === 'cancel') this.#tab?.end(stage === 'finishing' ? SKIPPED : CANCELLED)
    else if (request.type === 'stop') this.#stop.abort()
    else if (stage === 'idle' && request.type === 'record')
      this.#begin((page) => this.#record(page, request.reloads))
    else if (stage === 'idle' && request.type === 'findFixes')
      this.#begin((page) => this.#findFixes(page))
    else if (stage !== 'frozen') return
    else if (request.type === 'try') this.#next('trying', () => this.#try(request.trial))
    else if (request.type === 'readShader')
      this.#next('trying', () => this.#readShader(request.part))
    else if (request.type === 'resume') this.#next('finishing', () => this.#resume())
  }

  /** A recording is finished as if Stop had been pressed. Then the tab is let go. */
  async onPanelClosed(): Promise<void> {
    const tab = this.#tab
    this.#stop.abort()
    if (this.state.stage !== 'starting') await waitAtMost(UNWATCHED_MS, this.#working)
    tab?.end(PANEL_CLOSED)
  }

  #set(part: Partial<TabState>): void {
    this.state = { ...this.state, ...part }
    this.#onChange()
  }

  #begin(work: (page: UsedPage) => Promise<void>): void {
    this.#stop = new AbortController()
    this.#set({ result: null })
    this.#next('starting', async () => {
      const tab = (this.#tab ??= this.#attach())
      const page = await tab
        .open((progress) => this.#set({ progress }))
        .catch((error: Error) => {
          tab.end(error.message)
          throw error
        })
      this.#set({ isAttached: true })
      await work(page)
    })
  }

  #next(stage: TabState['stage'], work: () => Promise<void>): void {
    this.#set({ stage, problem: null })
    this.#working = this.#working
      .then(work)
      .catch((error: Error) => this.#set({ problem: shown(asSentence(error.message)) }))
      .then(() => this.#set({ stage: this.#frozen ? 'frozen' : 'idle', progress: '' }))
  }

  #attach(): AttachedTab {
    const tab = new AttachedTab(this.#tabId)
    tab.over.signal.addEventListener('abort', () => {
      const { message } = tab.over.signal.reason as Error
      const wasAtWork = this.state.stage !== 'idle'
      // Behind the work under way, which ends at once, and saves what it has.
      this.#working = this.#working.then(async () => {
        this.#set({ stage: 'finishing', progress: 'Letting go of the tab' })
        await tab.close()
        this.#tab = this.#frozen = undefined
        const problem =
          wasAtWork && ![CANCELLED, SKIPPED, PANEL_CLOSED].includes(message)
            ? shown(asSentence(message))
            : null
        this.#set({ ...IDLE, result: this.state.result, problem })
      })
    })
    return tab
  }

  async #record(page: UsedPage, reloads: boolean): Promise<void> {
    const untilStopped = async () => {
      this.#set({ stage: 'recording' })
      await unlessAborted(this.#stop.signal, new Promise(() => {})).catch(() => {})
      if (this.state.stage === 'recording') this.#set({ stage: 'finishing' })
    }
    const reload = reloads ? () => this.#tab!.reload() : undefined
    await this.#keep(await page.record(untilStopped, reload).finally(() => this.#stop.abort()))
  }

  async #findFixes(page: UsedPage): Promise<void> {
    const scene = await page.freeze()
    const frozen = (this.#frozen = { page, scene, parts: [] as ScenePart[] })
    const stop = AbortSignal.any([this.#stop.signal, this.#tab!.over.signal])
    this.#set({ stage: 'searching' })
    const failure = await scene
      .explain(
        true,
        (work) => unlessAborted(stop, work),
        (progress) => this.#set({ progress }),
      )
      .catch((error: Error) => !stop.aborted && error)
    await this.#keep(page.fileOf(scene.page.contexts))
    frozen.parts = await page.wait(scene.parts())
    this.#set({ scene: sceneView(scene, frozen.parts) })
    if (failure) throw failure
  }

  async #keep(file: SpeedscopeFile): Promise<void> {
    if (this.#tab!.over.signal.reason?.message === CANCELLED) return
    this.#set({ progress: 'Making the report' })
    this.#set({ result: resultView(file, await saveReport(file)) })
  }

  async #try(trial: Trial): Promise<void> {
    this.#set({ tried: { trial, outcome: null } })
    const outcome = await this.#make(trial).then(triedView, (error: Error) => ({
      headline: "It can't be tried",
      detail: asSentence(error.message),
      tone: 'bad' as const,
    }))
    this.#set({ tried: { trial, outcome } })
  }

  #make(trial: Trial): Promise<Tried> {
    const { scene, parts, page } = this.#frozen!
    if (trial.kind === 'fix') return scene.tryFix(scene.fixes()[trial.fix], page.wait)
    return trial.kind === 'without'
      ? scene.tryWithout(parts[trial.part], page.wait)
      : scene.tryShader(parts[trial.part], trial.text, page.wait)
  }

  async #readShader(part: number): Promise<void> {
    const { scene, parts, page } = this.#frozen!
    const { source: text } = await page.wait(scene.fragmentShaderOf(parts[part]))
    this.#set({ shader: { part, text }, tried: null })
  }

  async #resume(): Promise<void> {
    const { page } = this.#frozen!
    this.#frozen = undefined
    this.#set({ scene: null, shader: null, tried: null })
    await page.resume()
  }
}
