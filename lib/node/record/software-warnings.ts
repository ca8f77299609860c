import { isSoftwareRenderer } from '../../model/renderer.js'
import { contextLabels, type ContextResult } from '../../session/results.js'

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
