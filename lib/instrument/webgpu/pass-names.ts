// Names for WebGPU passes, from whatever labels the page has given. The first release had only these.

import type { GpuResources } from './resources.js'

const MAX_PIPELINES_NAMED = 3

export type PassDescriptor = Partial<GPURenderPassDescriptor>

/** The pass's own label, or else that of the texture that it draws to. */
export function givenName(
  descriptor: PassDescriptor | undefined,
  resources: GpuResources,
): string | undefined {
  // Babylon.js starts its labels with the number of the frame.
  const label = String(descriptor?.label ?? '').replace(/^\[\d+\|\d+\] - /, '')
  return label || resources.view(targetView(descriptor))?.textureLabel || undefined
}

/** The one that holds the result. Its label is the last resort, being such as `colorAttachment_0`. */
export function targetView(descriptor: PassDescriptor | undefined): { label?: string } | undefined {
  const [colour] = colourAttachments(descriptor)
  return colour?.resolveTarget ?? colour?.view ?? descriptor?.depthStencilAttachment?.view
}

export function colourAttachments(
  descriptor: PassDescriptor | undefined,
): GPURenderPassColorAttachment[] {
  const colours = descriptor?.colorAttachments
  // Any other iterable might be used up by reading it.
  return Array.isArray(colours) ? colours.filter(Boolean) : []
}

/** three.js adds a prefix, and a number that differs between runs. */
export function plainLabel(pipelineLabel: string): string {
  return pipelineLabel.replace(/^(?:render|compute)Pipeline_(.+)_\d+$/, '$1')
}

/** Names a pass for the first few of its pipelines. */
export function listed(names: string[]): string {
  const different = [...new Set(names)]
  const named = different.slice(0, MAX_PIPELINES_NAMED).sort().join(', ')
  return different.length > MAX_PIPELINES_NAMED ? `${named}, …` : named
}
