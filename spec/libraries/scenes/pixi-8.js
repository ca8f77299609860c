import { populate, ripples, size } from './pixi.js'

export async function start(PIXI) {
  const app = new PIXI.Application()
  await app.init({
    canvas: document.querySelector('canvas'),
    autoStart: false,
    ...size,
    preference: 'webgl',
  })
  const shaded = (name, uniform) => ({
    gl: {
      vertex:
        'attribute vec2 aPosition; void main() { gl_Position = vec4(aPosition * 2.0 - 1.0, 0.0, 1.0); }',
      fragment: ripples(name, uniform),
    },
    resources: { own: { [uniform]: { value: 1, type: 'f32' } } },
  })
  await populate(PIXI, app, {
    graphics: new PIXI.Graphics().rect(0, 0, 9, 9).fill('red'),
    mesh: new PIXI.Mesh({
      geometry: new PIXI.MeshGeometry({}),
      shader: PIXI.Shader.from(shaded('mesh', 'uTide')),
    }),
    filter: PIXI.Filter.from(shaded('filter', 'uHeat')),
    blur: (quality) => new PIXI.BlurFilter({ quality }),
  })
}
