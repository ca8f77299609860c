import type { Browser } from 'puppeteer-core'
import type { WebGPUProfiler } from '../../api/webgpu-profiler.js'
import { isSoftwareRenderer } from '../../model/renderer.js'
import { builtFolder } from '../package-files.js'
import { serveFolder } from '../serve-folder.js'

/** Four times the work must read within a factor of two of four times as long. */
const GROWTH_RANGE = { least: 2, most: 8 }

interface WebGPUFigures {
  adapter: string
  timestamps: boolean
  resolutionNs: number | null
  /** How much longer a pass with four times the work reads. */
  growth: number | null
}

export interface WebGPUDiagnosis extends WebGPUFigures {
  software: boolean
  verdict: 'reliable' | 'unreliable' | 'unavailable'
  /** Why it is not reliable. */
  reasons: string[]
}

/** Null if the browser has no WebGPU. */
export async function examineWebGPU(browser: Browser): Promise<WebGPUDiagnosis | null> {
  // WebGPU needs a secure context, which a blank page is not.
  const site = await serveFolder(builtFolder(), {
    '/index.html': '<script src="webgl-profiler.js"></script>',
  })
  try {
    const page = await browser.newPage()
    await page.goto(site.origin)
    const figures = await page.evaluate(timeKnownPasses)
    return figures && judgeWebGPU(figures)
  } finally {
    site.close()
  }
}

export function judgeWebGPU(figures: WebGPUFigures): WebGPUDiagnosis {
  const { adapter, timestamps, growth } = figures
  const judged = (verdict: WebGPUDiagnosis['verdict'], ...reasons: string[]): WebGPUDiagnosis => ({
    ...figures,
    software: isSoftwareRenderer(adapter),
    verdict,
    reasons,
  })
  if (!timestamps) return judged('unavailable', "WebGPU's adapter has no timestamp-query feature.")
  if (growth === null) return judged('unreliable', 'WebGPU gave no usable time for known passes.')
  if (growth >= GROWTH_RANGE.least && growth <= GROWTH_RANGE.most) return judged('reliable')
  return judged(
    'unreliable',
    `A WebGPU pass with 4 times the work read ${growth.toFixed(2)} times as long.`,
  )
}

/** Runs in the page. */
async function timeKnownPasses(): Promise<WebGPUFigures | null> {
  const adapter = await navigator.gpu?.requestAdapter()
  if (!adapter) return null
  const { vendor, architecture, description } = adapter.info
  const timestamps = adapter.features.has('timestamp-query')
  const found = {
    adapter: description || `${vendor} ${architecture}`,
    timestamps,
    resolutionNs: null,
    growth: null,
  }
  if (!timestamps) return found

  const device = await adapter
    .requestDevice({ requiredFeatures: ['timestamp-query'] })
    .catch(() => null)
  if (!device) return found
  const code = `@group(0) @binding(0) var<storage, read_write> out: f32;
    @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {
      var x = f32(id.x);
      for (var i = 0; i < 2000; i++) { x = sin(x) + x * 0.5; }
      if (x < 0) { out = x; }
    }`
  const pipeline = device.createComputePipeline({
    layout: 'auto',
    compute: { module: device.createShaderModule({ code }) },
  })
  const buffer = device.createBuffer({ size: 4, usage: GPUBufferUsage.STORAGE })
  const bindings = device.createBindGroup({
    layout: pipeline.getBindGroupLayout(0),
    entries: [{ binding: 0, resource: { buffer } }],
  })
  const profiler = new (
    globalThis as unknown as { WebGPUProfiler: typeof WebGPUProfiler }
  ).WebGPUProfiler(device, { warmupFrames: 1 })

  // Grows until the passes are long enough to fill the GPU and to dwarf the timestamps' step.
  for (let groups = 4; ; groups *= 4) {
    profiler.start()
    for (let frame = 0; frame < 6; frame++) {
      profiler.beginFrame()
      const encoder = device.createCommandEncoder()
      for (const work of [1, 4]) {
        const pass = encoder.beginComputePass({ label: String(work) })
        pass.setPipeline(pipeline)
        pass.setBindGroup(0, bindings)
        pass.dispatchWorkgroups(groups, work)
        pass.end()
      }
      device.queue.submit([encoder.finish()])
      profiler.endFrame()
    }
    profiler.stop()
    const report = await profiler.report().catch(() => null)
    if (!report) return found
    const [, light, heavy] = report.scopes.map(({ gpuMs }) => gpuMs!.median)
    if (light < 3 && groups < 16_000) continue
    return {
      ...found,
      resolutionNs: report.resolutionMs && Math.round(report.resolutionMs * 1e6),
      growth: light ? heavy / light : null,
    }
  }
}
