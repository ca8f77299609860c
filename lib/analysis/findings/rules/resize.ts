import { forEngine, type Rule } from './rule.js'

const CALLS = {
  'three.js': 'Call renderer.setSize() and setPixelRatio()',
  'Babylon.js': 'Call engine.resize() and setHardwareScalingLevel()',
  PixiJS: 'Call renderer.resize()',
  PlayCanvas: 'Call app.resizeCanvas()',
}

export const resize: Rule = ({ causes: [{ width, height }] }, when, setting) => {
  const start = forEngine(setting, CALLS) ?? "Set the canvas's width and height"
  return {
    what: `resizing the canvas to ${width}×${height}`,
    advice:
      when === 'loading'
        ? `${start} once, before anything is drawn.`
        : `${start} only when the size has changed and settled. To vary the resolution, draw to a smaller target.`,
  }
}
