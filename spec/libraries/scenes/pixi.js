// One scene for PixiJS 7 and 8. `?slow=` is sprites, blur, filter or mesh.
import coinUrl from '../assets/coin.png'
import smokeUrl from '../assets/smoke.png'

const query = new URLSearchParams(location.search)
export const slow = query.get('slow') ?? 'sprites'
export const size = { width: 96, height: 54 }

/** The body of a fragment shader that is expensive if `name` is. */
export const ripples = (name, uniform) => `
  precision highp float;
  uniform float ${uniform};
  void main() {
    float sum = 0.0;
    for (int i = 0; i < ${slow === name ? 1500 : 1}; i++) sum += sin(gl_FragCoord.x * float(i) + sum + ${uniform});
    gl_FragColor = vec4(0.0, 0.0, sum, 1.0) * 0.1;
  }`

export async function populate(PIXI, app, { graphics, mesh, filter, blur }) {
  const [coin, smoke] = await Promise.all([coinUrl, smokeUrl].map((url) => PIXI.Assets.load(url)))
  const add = (texture, options) =>
    app.stage.addChild(Object.assign(new PIXI.Sprite(texture), options))
  // These are one batch, most of whose sprites are coins.
  for (let index = 0; index < 100; index++) add(coin, { x: index, width: 2, height: 2 })
  for (let index = 0; index < (slow === 'sprites' ? 60 : 1); index++) add(smoke, size)
  app.stage.addChild(graphics)

  add(coin, { filters: [blur(1)] })
  add(coin, { ...size, filters: [blur(slow === 'blur' ? 32 : 1)] })
  add(smoke, { ...size, filters: [new PIXI.ColorMatrixFilter(), filter] })
  app.stage.addChild(mesh)
  const hud = app.stage.addChild(new PIXI.Container())
  hud.addChild(new PIXI.Sprite(coin))
  if (query.has('labels')) hud['label' in hud ? 'label' : 'name'] = 'hud'
  // Each of these is a draw of its own, by one program.
  for (let index = 0; index < Number(query.get('many')); index++) {
    add(index % 2 ? coin : smoke, {
      width: 1,
      height: 1,
      blendMode: PIXI.BLEND_MODES ? index % 2 : ['normal', 'add'][index % 2],
    })
  }
  app.start()
  Object.assign(window, { engine: app, gl: app.renderer.gl })
}
