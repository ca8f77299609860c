// Quick questions to a browser that has just started. A broken driver may leave any unanswered.
import type { Browser, Page } from 'puppeteer-core'
import type { WebGLProbe } from './choose-gpu.js'
import { builtFolder } from '../package-files.js'
import { serveFolder } from '../serve-folder.js'
import { waitAtMost } from '../../session/wait-at-most.js'

/** The first question also waits for the GPU process to start. */
const FIRST_ANSWER_LIMIT_MS = 30_000
const ANSWER_LIMIT_MS = 10_000

export function probeWebGL(browser: Browser): Promise<WebGLProbe | null> {
  return ask(browser, FIRST_ANSWER_LIMIT_MS, (page) =>
    page.evaluate(() => {
      const gl = document.createElement('canvas').getContext('webgl')
      const info = gl?.getExtension('WEBGL_debug_renderer_info')
      if (!gl || !info) return null
      return {
        renderer: String(gl.getParameter(info.UNMASKED_RENDERER_WEBGL)),
        hasTimer: gl.getExtension('EXT_disjoint_timer_query') !== null,
      }
    }),
  )
}

export async function drawsFrames(browser: Browser): Promise<boolean> {
  const answer = await ask(browser, ANSWER_LIMIT_MS, (page) =>
    page.evaluate(async () => {
      const gl = document.body.appendChild(document.createElement('canvas')).getContext('webgl')!
      // Enough to fill the compositor's queue, if it can't present them.
      for (let frame = 0; frame < 5; frame++) {
        gl.clear(gl.COLOR_BUFFER_BIT)
        await new Promise(requestAnimationFrame)
      }
      return !gl.isContextLost()
    }),
  )
  return answer === true
}

export async function probeWebGPU(browser: Browser): Promise<string | null> {
  // WebGPU needs a secure context, which a blank page is not.
  const site = await serveFolder(builtFolder(), { '/index.html': '<!doctype html>' })
  return ask(browser, ANSWER_LIMIT_MS, async (page) => {
    await page.goto(site.origin)
    return page.evaluate(async () => {
      const info = (await navigator.gpu?.requestAdapter())?.info
      return info ? `${info.vendor} ${info.architecture} ${info.description}` : null
    })
  }).finally(() => site.close())
}

/** In a page of its own, so that no context is left on the GPU. */
function ask<Answer>(
  browser: Browser,
  limitMs: number,
  question: (page: Page) => Promise<Answer | null>,
): Promise<Answer | null> {
  const answer = browser.newPage().then((page) => question(page).finally(() => page.close()))
  return waitAtMost(limitMs, answer)
}
