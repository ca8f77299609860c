// Names for WebGPU passes, and pipelines, from whatever labels and entry points the page has given.

import { spell } from '../../model/made-up-names.js'
import type { GpuResources, PipelineFacts } from './resources.js'

const MAX_PIPELINES_NAMED = 3
/** Babylon.js labels a pipeline by its formats. */
export const FORMAT_LABEL = /^RenderPipeline_\S+_samples\d/
/** An entry point that is called only this could do anything. */
const PLAIN_ENTRY_POINT =
  /^(?:main|entry|[vfpc]s?|vert(?:ex)?|frag(?:ment)?|comp(?:ute)?|shader|_){1,5}$/i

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

export function informativeName({ label, stages }: PipelineFacts): string | undefined {
  if (label) return plainLabel(label)
  return stages
    .slice(0, 1)
    .map(({ stage, module, entryPoint }) => entryPoint ?? module.onlyEntryPoint(stage))
    .find((name) => name && !PLAIN_ENTRY_POINT.test(name))
}

/** The best that can be had as it is made. */
export function pipelineName(pipeline: PipelineFacts, label: string): string {
  const module = pipeline.stages[0]?.module
  const given = FORMAT_LABEL.test(label) ? undefined : label
  const informative = informativeName({ ...pipeline, label: given || module?.label })
  return informative ?? spell({ base: 'pipeline', traits: module?.bindings() ?? [] })
}
