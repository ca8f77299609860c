// `<script src="webgl-profiler.js" data-auto>`: profiles every context of the page, with no code.

import { mirrorPageProfilers } from '../discover/page-profilers.js'
import { ownCallback } from '../../core/timers/own-work.js'
import type { RecordedScope } from '../../api/profiler.js'
import { DETAILS, type Detail } from '../scopes/work.js'
import { watchLongScripts } from '../frames/long-scripts.js'
import {
  HOST_TAG,
  resolveOptions,
  showPanel,
  type OverlayOptions,
} from '../../ui/overlay/show-overlay.js'
import { warn } from '../../core/recorder/warnings.js'
import { AddOn } from './add-on.js'
import { AutoProfiler } from './auto-context.js'
import { AutoPage } from './auto-page.js'
import { AutoSource } from './auto-source.js'
import { profileWebGL } from './auto-webgl.js'
import { profileWebGPU } from './auto-webgpu.js'

const ADOPT: keyof RecordedScope = '__webglProfilerAdopt'
/** On a screen narrower than this, the open panel would cover the app. */
const LEAST_ROOMY_PX = 600

/** Does nothing unless this script's tag has `data-auto`. */
export function startIfAsked(): void {
  if (typeof document === 'undefined') return
  // A module has no `currentScript`.
  const tag = document.currentScript ?? document.querySelector('script[type=module][data-auto]')
  if (!tag?.hasAttribute('data-auto') || tag.getAttribute('data-auto') === 'false') return
  if (ADOPT in globalThis) {
    return warn('data-auto is off, as this page is being profiled already, by a tag or a command.')
  }
  const isLate = document.readyState !== 'loading' || document.scripts[0] !== tag
  start(tag, isLate)
}

function start(tag: Element, isLate: boolean): void {
  const page = new AutoPage(() => setTimeout(ownCallback(show)))
  const source = new AutoSource(page, new AddOn(page, tag as HTMLScriptElement))
  profileWebGL(page, detailOf(tag), isLate)
  profileWebGPU(page)
  watchLongScripts()

  // The scopes and frames of a profiler that the page makes appear in ours.
  const pageProfilers = mirrorPageProfilers()
  const adopt: RecordedScope[typeof ADOPT] = (profiler, target) => {
    const context = profiler instanceof AutoProfiler ? undefined : page.registry.find(target)
    if (!context) return
    // Ours must have the GPU timer first, to be able to answer the page's queries.
    context.startIfDue()
    pageProfilers.watch(profiler, context.recorder)
  }
  Object.defineProperty(globalThis, ADOPT, { value: adopt, configurable: true })

  let isShown = false
  function show(): void {
    if (isShown) return
    isShown = true
    source.advance()
    showPanel(source, overlayOptionsOf(tag))
  }
  // Not sooner, or the panel would come between the head and the body.
  if (document.readyState === 'loading') document.addEventListener('DOMContentLoaded', show)
  else setTimeout(ownCallback(show))
}

// A slip in an attribute must not cost the recording, on a phone where no console can be seen.

function detailOf(tag: Element): Detail {
  const detail = (tag.getAttribute('data-detail') ?? 'material') as Detail
  if (DETAILS.includes(detail)) return detail
  warn(`data-detail must be pass, material or draw, not ${detail}. Using material.`)
  return 'material'
}

function overlayOptionsOf(tag: Element): Required<OverlayOptions> {
  // A phone may lay a page out far wider than its screen.
  const isTouched = matchMedia('(pointer: coarse)').matches
  const budget = tag.getAttribute('data-budget-ms')
  const usual: OverlayOptions = {
    // The page's own overlay is probably in the usual corner.
    corner: document.querySelector(HOST_TAG) ? 'top-left' : 'top-right',
    collapsed:
      Math.min(innerWidth, isTouched ? Math.min(screen.width, screen.height) : Infinity) <
      LEAST_ROOMY_PX,
  }
  try {
    return resolveOptions({
      ...usual,
      corner: (tag.getAttribute('data-corner') as OverlayOptions['corner']) ?? usual.corner,
      budgetMs: budget === null ? undefined : Number(budget),
    })
  } catch (error) {
    warn(`Ignoring data-corner and data-budget-ms: ${(error as Error).message}`)
    return resolveOptions(usual)
  }
}
