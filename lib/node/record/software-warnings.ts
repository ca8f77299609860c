// What is said when a page was drawn in software.

import type { Browser } from 'puppeteer-core'
import { isSoftwareRenderer } from '../../model/renderer.js'
import { contextLabels, type ContextResult } from '../../session/results.js'
import { waitAtMost } from '../../session/wait-at-most.js'
import type { RecordOptions } from './options.js'

const ANSWER_MS = 3000
const API_NAMES = { webgl: 'WebGL', webgpu: 'WebGPU' }

/** One line for each API and software renderer, which names its contexts if the page has several. */
export function softwareWarnings(runs: ContextResult[][]): string[] {
  const groups = new Map<string, { api: string; renderer: string; labels: Set<string> }>()
  for (const contexts of runs) {
    const labels = contextLabels(contexts)
    for (const [index, { recording, status }] of contexts.entries()) {
      const { renderer } = recording.facts!
      if (!isSoftwareRenderer(renderer)) continue
      const api = API_NAMES[status.api]
      const group = groups.get(api + renderer) ?? { api, renderer, labels: new Set() }
      groups.set(api + renderer, group)
      if (labels[index]) group.labels.add(labels[index])
    }
  }
  return [...groups.values()].map(({ api, renderer, labels }) => {
    const subject = labels.size > 0 ? `${api} (${[...labels].join('; ')})` : api
    return `${subject} ran on a software renderer, so scopes may rank differently on hardware: ${renderer}`
  })
}

/** Marks the recordings that were made in software, unless a flag of the user's asked for that. */
export async function noteSoftwareFallback(
  contexts: ContextResult[],
  browser: Browser,
  options: RecordOptions,
): Promise<void> {
  const inSoftware = contexts.filter(({ recording }) =>
    isSoftwareRenderer(recording.facts!.renderer),
  )
  if (inSoftware.length === 0 || options.software) return
  const flags = options.connect
    ? await waitAtMost(ANSWER_MS, commandLineOf(browser))
    : options.browserArg?.join(' ')
  if (/--use-[\w-]+=(swiftshader|[\w-]*warp)/.test(flags ?? '')) return
  for (const { recording } of inSoftware) recording.facts!.isSoftwareFallback = true
}

async function commandLineOf(browser: Browser): Promise<string> {
  const session = await browser.target().createCDPSession()
  const { commandLine } = await session.send('SystemInfo.getInfo').finally(() => session.detach())
  return commandLine
}
