// A finding for canvases that were taken off the page, and go on drawing.

import { formatBytes } from '../../model/bytes.js'
import { sum } from '../../model/statistics.js'
import type { Finding, Report } from '../report-types.js'
import { forEngine, PLAIN_FINDING, type Setting } from './rules/rule.js'

const END_IT = {
  'three.js':
    'renderer.setAnimationLoop(null) or cancelAnimationFrame(), then renderer.dispose() and forceContextLoss()',
  'Babylon.js': 'engine.dispose()',
  PixiJS: 'app.destroy()',
  PlayCanvas: 'app.destroy()',
  Phaser: 'game.destroy(true)',
  'MapLibre GL': 'map.remove()',
  'Mapbox GL': 'map.remove()',
  'deck.gl': 'deck.finalize()',
  CesiumJS: 'viewer.destroy()',
}

/** `reports` are of contexts that were made at one line. */
export function abandonedFinding(reports: Report[], setting: Setting): Finding {
  const scopes = reports.flatMap(({ scopes }) => scopes).filter(({ path }) => path[0] === 'frame')
  // A frame's own CPU time is that of the whole tick, which all contexts share.
  const ms = sum(
    scopes.map(
      ({ path, average }) =>
        (path.length === 1 ? average.gpuMs : path.length === 2 ? average.cpuMs : 0) ?? 0,
    ),
  )
  const bytes = sum(reports.map(({ memory }) => memory?.bytes ?? 0))
  const firstDraw = setting.scene?.places[0]?.stack
  const stack = setting.scene?.contextAt ?? firstDraw ?? []
  const maker = setting.scene?.contextAt?.[0]?.function
  const words =
    reports.length > 1
      ? `${reports.length} canvases were taken off the page, but still draw in every frame and hold`
      : 'a canvas was taken off the page, but still draws in every frame and holds'
  const raw = `cancelAnimationFrame(), then ${setting.isWebGPU ? 'device.destroy()' : 'loseContext() of WEBGL_lose_context'}`
  return {
    ...PLAIN_FINDING,
    kind: 'abandoned-context',
    subject: maker ?? 'canvas',
    message: `${words} ${formatBytes(bytes)}${maker ? `: what ${maker} starts is never ended` : ''}`,
    advice: `Unless its pixels are still read, end it as its canvas is removed: call ${forEngine(setting, END_IT) ?? raw}.`,
    when: 'every frame',
    // Their timers overlap on a GPU that they fill.
    ms: Math.min(ms, ...reports.map(({ pace }) => pace?.intervalMs ?? Infinity)),
    bytes: bytes || null,
    stack,
  }
}
